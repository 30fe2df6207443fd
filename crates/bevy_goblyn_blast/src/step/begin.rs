//! Advances the clock, and takes in the game's settings.

use bevy::prelude::*;

use crate::{
    law::BlastSpace,
    model::{BlastSettings, BlastState, Resting},
};

pub(super) fn begin_step(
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
