//! What a search gives, and the request to split a rock.

use bevy::prelude::*;

/// The first rock that a [`RockQuery::cast`](crate::RockQuery::cast) touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RockHit {
    /// The rock.
    pub entity: Entity,
    /// How much of its way the ball has gone, from 0 to 1.
    pub fraction: f32,
}

/// Replaces a rock with smaller ones of its kind, which have its area (in 3D, its volume) and its
/// momentum between them.
///
/// They start overlapping inside its outline, and a persistent field remembers them. They are the
/// game's own rocks, which zones leave alone. Your own components are not copied: add them in an
/// observer of `Add<Rock>`, as for any rock.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn crack(commands: &mut Commands, rock: Entity) {
///     commands.trigger(SplitRock::new(rock, 3).with_speed(60.));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SplitRock {
    /// The rock. If it has gone, as when two bullets hit it at once, nothing happens.
    pub entity: Entity,
    /// How many rocks it becomes, from 2 to [`MAX_PARTS`](Self::MAX_PARTS).
    pub parts: u32,
    /// How fast each leaves the rock's middle, in units/s. Default: the rock's radius in a second.
    pub speed: Option<f32>,
}

impl SplitRock {
    /// The most [`parts`](Self::parts). More are refused, with an error.
    pub const MAX_PARTS: u32 = 1000;

    /// Splits `rock` into this many.
    pub fn new(rock: Entity, parts: u32) -> Self {
        Self { entity: rock, parts, speed: None }
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }
}

/// Where a rock's parent was at the last step. A search that read parents' `Transform`s would
/// conflict with every system that moves a bullet.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
pub struct ParentPose(pub(crate) GlobalTransform);
