//! Turns each piece onto a face in the last moments of its flight, which it finds by flying a copy ahead.

use bevy::prelude::*;
use bevy_rubble_core::internal::geometry::{Frame, normalized};

use crate::{
    law::lying,
    model::{BlastSettings, BlastState, ChunkShape, Flight},
    terrain::{AnyLevel, Trial, with_terrain},
};

/// The seconds that the turn takes.
const TURN: f32 = 0.3;
/// The seconds between one look ahead and the next.
const LOOK_EVERY: f32 = 0.15;

/// When a piece is expected to come to rest.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Settling {
    /// On the plugin's clock.
    next_look: f64,
    /// That time, and the normal of what it will lie on.
    rest: Option<(f64, Vec3)>,
}

pub(super) fn settle_if_needed(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    pieces: Query<(), (With<Settling>, With<Flight>)>,
) {
    let dt = state.settings.delta_secs(&time);
    if state.settings.space.has_floor() && dt > 0. && !pieces.is_empty() {
        commands.run_system_cached_with(settle, dt);
    }
}

fn settle(
    In(dt): In<f64>,
    world: &mut World,
    pieces: &mut QueryState<(Entity, &Settling), With<Flight>>,
) {
    let BlastState { ref settings, clock, .. } = *world.resource();
    let settings = settings.clone();
    let busy = pieces.iter(world).filter(|(_, it)| it.next_look <= clock || it.rest.is_some());
    let mut busy: Vec<_> = busy.map(|(entity, settling)| (entity, settling.clone())).collect();
    with_terrain(world, busy.iter().any(|(_, it)| it.next_look <= clock), |world, terrain| {
        for (entity, settling) in busy.iter_mut().filter(|(_, it)| it.next_look <= clock) {
            *settling = Settling {
                next_look: clock + f64::from(LOOK_EVERY),
                rest: foresee_rest(world.entity(*entity), terrain, &settings, clock),
            };
        }
    });
    for (entity, settling) in busy {
        let (frame, mut piece) = (Frame::of(world, entity), world.entity_mut(entity));
        if let Some((time, up)) = settling.rest.filter(|&(time, _)| time - clock < f64::from(TURN))
            && let Some(faces) = piece.get::<ChunkShape>().map(|shape| shape.faces)
            && let Some(mut transform) = piece.get_mut::<Transform>()
        {
            let (now, share) = (transform.rotation, (dt / (dt + (time - clock).max(0.))) as f32);
            let end = lying(now, faces.into_iter(), frame.vector_to_local(up).normalize_or(up));
            transform.rotation = normalized(now * (1. - share) + end * share, end);
        }
        piece.get_mut::<Settling>().map(|mut old| old.set_if_neq(settling));
    }
}

/// When a piece comes to rest, and the normal there, if that is soon.
fn foresee_rest(
    piece: EntityRef,
    terrain: Option<AnyLevel>,
    settings: &BlastSettings,
    clock: f64,
) -> Option<(f64, Vec3)> {
    let mut trial =
        Trial::new(piece.get().cloned()?, piece.get().cloned(), piece.get().cloned()?, piece.get());
    let (seconds, mut rest) = (TURN + LOOK_EVERY, None);
    trial.fly(terrain, settings, (seconds, None), |it| {
        rest =
            it.rests.then(|| (clock + f64::from(seconds - it.left), it.normal.unwrap_or(Vec3::Y)))
    });
    rest
}
