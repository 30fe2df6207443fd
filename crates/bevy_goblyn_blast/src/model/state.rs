//! What the plugin remembers from step to step.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::checks::check_count;

use super::{blast::Blast, burst::Burst, settings::BlastSettings};
use crate::law::NEVER;

/// The plugin's clock and waiting blasts. Save it and roll it back with the chunks.
#[derive(Resource, Clone, Debug, Default, PartialEq, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct BlastState {
    /// Seconds for which the simulation has run.
    pub(crate) clock: f64,
    /// The last good settings.
    pub(crate) settings: BlastSettings,
    #[entities]
    pub(crate) blasts: Vec<Blast>,
    /// What `Shatter` and `ThrowChunks` have asked for.
    #[entities]
    pub(crate) bursts: Vec<Burst>,
    /// The next chunk's serial number.
    pub(crate) serial: u32,
    /// No chunk shrinks, fades or expires before this, so until then none need be looked at.
    pub(crate) quiet_until: f64,
    /// Whether resting chunks' z no longer follows from their y.
    pub(crate) depth_is_stale: bool,
    /// The setting that was last reported as bad, so that it is reported once.
    #[reflect(ignore)]
    pub(crate) reported: Option<&'static str>,
    #[reflect(ignore)]
    reported_full: bool,
}

impl BlastState {
    /// The most blasts, [`Shatter`](crate::Shatter)s and [`ThrowChunks`](crate::ThrowChunks) that
    /// may wait for one step. More are refused, with one error.
    pub const MAX_WAITING: u32 = 250_000;

    pub(crate) fn waiting(&self) -> usize {
        self.blasts.len() + self.bursts.len()
    }

    /// Whether one more request may wait.
    pub(crate) fn admits(&mut self) -> bool {
        let room = check_count("waiting blasts", self.waiting() as u64 + 1, Self::MAX_WAITING);
        if let (Err(error), false) = (&room, self.reported_full) {
            error!("Blasts are refused until the plugin next runs: {error}");
        }
        self.reported_full = room.is_err();
        room.is_ok()
    }

    /// How many chunks have been launched since the one with `serial`.
    pub(crate) fn age(&self, serial: u32) -> u32 {
        self.serial.wrapping_sub(serial)
    }

    /// Forgets every chunk and request.
    pub(crate) fn clear(&mut self) -> Vec<Burst> {
        (self.blasts, self.quiet_until) = (Vec::new(), NEVER);
        core::mem::take(&mut self.bursts)
    }
}
