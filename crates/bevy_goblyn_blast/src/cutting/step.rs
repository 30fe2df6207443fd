//! Turns each piece onto a face in the last moments of its flight, which it finds by flying a copy
//! ahead.

use bevy::prelude::*;
use bevy_rubble_core::internal::{Frame, normalized};

use crate::{
    law::lying,
    model::{BlastState, ChunkShape, Flight},
    step::mover::Flyer,
    terrain::{
        law::{Ending, Level},
        model::TerrainPath,
        step::level::with_level,
    },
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
    rest: Option<ExpectedRest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
struct ExpectedRest {
    time: f64,
    /// The normal of what it will lie on.
    up: Vec3,
}

/// The game's terrain may read anything, so looking ahead needs the whole world.
pub(super) fn settle_if_needed(
    mut commands: Commands,
    time: Res<Time>,
    state: Res<BlastState>,
    pieces: Query<(Entity, &Settling), With<Flight>>,
) {
    let seconds = state.settings.delta_secs(&time);
    let clock = state.clock;
    if !state.settings.space.has_floor() || seconds == 0. {
        return;
    }
    let is_busy =
        |(_, settling): &(_, &Settling)| settling.next_look <= clock || settling.rest.is_some();
    let busy: Vec<_> = pieces
        .iter()
        .filter(is_busy)
        .map(|(entity, settling)| (entity, settling.clone()))
        .collect();
    if !busy.is_empty() {
        commands.queue(move |world: &mut World| settle(world, busy, clock, seconds));
    }
}

fn settle(world: &mut World, mut busy: Vec<(Entity, Settling)>, clock: f64, seconds: f64) {
    with_level(world, |world, level| {
        for (entity, settling) in
            busy.iter_mut().filter(|(_, settling)| settling.next_look <= clock)
        {
            settling.next_look = clock + f64::from(LOOK_EVERY);
            settling.rest = foresee_rest(world, *entity, &level.frozen_at(1.));
        }
    });
    for (entity, settling) in busy {
        let frame = Frame::of(world, entity);
        let Ok(mut piece) = world.get_entity_mut(entity) else { continue };
        if let Some(ExpectedRest { time, up }) = settling.rest
            && time - clock < f64::from(TURN)
            && let Some(faces) = piece.get::<ChunkShape>().map(|shape| shape.faces)
            && let Some(mut transform) = piece.get_mut::<Transform>()
        {
            let seconds_left = (time - clock).max(0.);
            let share = (seconds / (seconds + seconds_left)) as f32;
            let end = lying(
                transform.rotation,
                faces.into_iter(),
                frame.vector_to_local(up).normalize_or(up),
            );
            transform.rotation = normalized(transform.rotation * (1. - share) + end * share, end);
        }
        if let Some(mut old) = piece.get_mut::<Settling>() {
            *old = settling;
        }
    }
}

/// When a piece comes to rest, if that is soon.
fn foresee_rest(world: &World, piece: Entity, level: &Level) -> Option<ExpectedRest> {
    let BlastState { settings, clock, .. } = world.resource();
    let flyer = Flyer { chunk: world.get(piece)?, traits: world.get(piece), settings };
    let mut path = world.get::<TerrainPath>(piece).cloned();
    let seconds = TURN + LOOK_EVERY;
    let trace = flyer.advance(
        &mut world.get::<Flight>(piece)?.clone(),
        path.as_mut(),
        level,
        *clock,
        seconds,
    );
    let last = trace.impacts.last().filter(|_| trace.ending == Ending::Resting)?;
    Some(ExpectedRest { time: clock + f64::from(seconds - last.seconds_left), up: last.normal })
}
