//! The emitters' part of a step.

mod arcs;
mod runs;
pub(super) mod watch;
mod waves;

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{ShiftOrigin, internal::entities::entities_with};

use super::model::{progress::Progress, settings::ChunkEmitter, state::Emitting};
use crate::model::BlastState;

pub(super) fn emit_if_needed(
    mut commands: Commands,
    (time, state, starts): (Res<Time>, Res<BlastState>, Res<watch::Starts>),
    emitters: Query<(), With<ChunkEmitter>>,
) {
    if !emitters.is_empty() || !starts.is_empty() {
        commands.run_system_cached_with(emit, state.settings.delta_secs(&time));
    }
}

fn emit(In(dt): In<f64>, world: &mut World) {
    let runs = watch::watch(world, dt);
    waves::throw(world, runs);
}

pub(super) fn shift(shift: On<ShiftOrigin>, mut world: DeferredWorld) {
    let follow = |progress: &mut Progress| {
        progress
            .last
            .iter_mut()
            .filter(|_| shift.validate().is_ok())
            .for_each(|last| last.1.position += shift.offset)
    };
    for entity in entities_with::<ChunkEmitter>(&world) {
        world
            .get_mut::<ChunkEmitter>(entity)
            .into_iter()
            .for_each(|mut it| follow(&mut it.bypass_change_detection().progress));
    }
    for entity in entities_with::<Emitting>(&world) {
        world.get_mut::<Emitting>(entity).into_iter().for_each(|mut it| follow(&mut it.progress));
    }
}
