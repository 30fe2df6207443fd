//! What the mover tells of a step's flights.

use bevy::prelude::*;

use crate::{
    law::{Body, Impact},
    terrain::law::Ending,
};

/// One chunk's flight through a step.
pub(crate) struct Trace {
    /// When the flight began, on the plugin's clock.
    pub began: f64,
    pub start: Body,
    pub impacts: Vec<Impact>,
    pub ending: Ending,
}

impl Trace {
    /// Whether the chunk touched anything, or flies no more.
    pub fn is_eventful(&self) -> bool {
        !self.impacts.is_empty() || self.ending != Ending::Flying
    }

    /// The seconds at the end of the step for which the chunk lay still.
    pub fn seconds_at_rest(&self) -> f32 {
        self.impacts
            .last()
            .filter(|_| self.ending == Ending::Resting)
            .map_or(0., |last| last.seconds_left)
    }
}

/// The traces of the chunks that have touched something or that emit, in no useful order. They are
/// there from when chunks have flown until they are placed.
#[derive(Resource, Default)]
pub(crate) struct Traces(pub Option<Vec<(Entity, Trace)>>);
