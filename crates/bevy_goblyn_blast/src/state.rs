//! What the plugin remembers from step to step.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::check_count;

use crate::{Blast, BlastSettings, BlastSpace, Chunk, Resting, burst::Burst, chunk::NEVER};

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
    reported: Option<&'static str>,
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

    /// Higher for older chunks.
    pub(crate) fn age(&self, chunk: &Chunk) -> u32 {
        self.serial.wrapping_sub(chunk.serial)
    }

    /// Forgets every chunk and request.
    pub(crate) fn clear(&mut self) -> Vec<Burst> {
        (self.blasts, self.quiet_until) = (Vec::new(), NEVER);
        core::mem::take(&mut self.bursts)
    }
}

pub(crate) fn begin_step(
    time: Res<Time>,
    settings: Res<BlastSettings>,
    mut state: ResMut<BlastState>,
    mut resting: Query<&mut Transform, With<Resting>>,
) {
    state.clock += time.delta_secs_f64();

    let outcome = settings.validate();
    match &outcome {
        Ok(()) => {
            state.depth_is_stale |= state.settings.depth != settings.depth;
            state.settings = settings.clone();
        }
        Err(error) if state.reported != Some(error.setting) => {
            error!("BlastSettings ignored: {error}")
        }
        Err(_) => {}
    }
    state.reported = outcome.err().map(|error| error.setting);

    if core::mem::take(&mut state.depth_is_stale) && state.settings.space == BlastSpace::TopDown {
        for mut transform in &mut resting {
            if let Some(z) = state.settings.depth_at(transform.translation.y) {
                transform.translation.z = z;
            }
        }
    }
}
