//! What the plugin remembers from step to step.

use bevy::{ecs::entity::MapEntities, math::DVec3, prelude::*};
use bevy_rubble_core::internal::check_count;

use super::{
    blast::Blast,
    burst::Burst,
    held::{HeldRequest, RequestKind},
    settings::BlastSettings,
};

/// The plugin's clock and waiting blasts. Save it and roll it back with the chunks.
#[derive(Resource, Clone, Debug, Default, PartialEq, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct BlastState {
    /// Seconds for which the simulation has run.
    pub(crate) clock: f64,
    /// How many steps it has run. It wraps around.
    pub(crate) steps: u32,
    /// The last good settings.
    pub(crate) settings: BlastSettings,
    #[entities]
    pub(crate) blasts: Vec<Blast>,
    /// Blasts that observers of other blasts have triggered. They wait for time to pass.
    #[entities]
    pub(crate) links: Vec<Blast>,
    /// What `Shatter` and `ThrowChunks` have asked for.
    #[entities]
    pub(crate) bursts: Vec<Burst>,
    /// What waits for a loaded game's art, in order.
    #[entities]
    pub(crate) held: Vec<HeldRequest>,
    /// The next chunk's serial number.
    pub(crate) serial: u32,
    /// The sum of all origin shifts.
    pub(crate) origin: DVec3,
    /// Whether resting chunks' z no longer follows from their y.
    pub(crate) depth_is_stale: bool,
    /// Whether there is a terrain in this step.
    pub(crate) has_terrain: bool,
    /// Whether that is only boxes, which stand on the floor and do not replace it.
    pub(crate) keeps_floor: bool,
    /// How many boxes and colliders the last step had.
    pub(crate) solid_count: u32,
    /// The hashes of the tiles and the hills that the last step had.
    pub(crate) terrain_hashes: [Option<u64>; 2],
    /// The setting that was last reported as bad, so that it is reported once.
    #[reflect(ignore)]
    pub(crate) reported: Option<&'static str>,
    #[reflect(ignore)]
    reported_full: bool,
    #[reflect(ignore)]
    pub(crate) reported_hits: bool,
}

impl BlastState {
    /// The most blasts, [`Shatter`](crate::Shatter)s and [`ThrowChunks`](crate::ThrowChunks) that
    /// may wait for one step. More are refused, with one error.
    pub const MAX_WAITING: u32 = 250_000;

    /// The most [`BlastHit`](crate::BlastHit)s that one step sends. More are dropped, with one
    /// error.
    pub const MAX_HITS: u32 = 2_000_000;

    /// Whether one more request may wait.
    pub(crate) fn admits(&mut self) -> bool {
        let waiting = self.blasts.len() + self.links.len() + self.bursts.len() + self.held.len();
        let room = check_count(
            "waiting blasts, Shatters and ThrowChunks",
            waiting as u64 + 1,
            Self::MAX_WAITING,
        );
        if let Err(error) = &room
            && !self.reported_full
        {
            error!("Blasts are refused until the plugin next runs: {error}");
        }
        self.reported_full = room.is_err();
        room.is_ok()
    }

    /// Has a request wait for a loaded game's art.
    pub(crate) fn hold(&mut self, victim: Entity, blast: Blast, kind: RequestKind) {
        if self.admits() {
            self.held.push(HeldRequest { victim, blast, kind });
        }
    }

    /// Whether chunks land on the flat floor of side view or 3D.
    pub(crate) fn has_floor(&self) -> bool {
        self.settings.space.has_floor() && (!self.has_terrain || self.keeps_floor)
    }

    /// How many chunks have been launched since the one with `serial`.
    pub(crate) fn age(&self, serial: u32) -> u32 {
        self.serial.wrapping_sub(serial)
    }

    /// Forgets every request, and returns the bursts.
    pub(crate) fn clear(&mut self) -> Vec<Burst> {
        self.blasts.clear();
        self.links.clear();
        self.held.clear();
        core::mem::take(&mut self.bursts)
    }
}
