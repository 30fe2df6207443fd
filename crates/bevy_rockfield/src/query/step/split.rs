//! Splits rocks.

use bevy::prelude::*;
use bevy_rubble_core::{
    Span,
    internal::{
        Frame, NON_NEGATIVE, Warnings, check, check_option, compose, query_all, random_tumble,
        seeded,
    },
};
use rand::Rng;

use crate::{
    model::{Drift, RememberedRock, Rock, RockPresence, Rockfield, RockfieldState},
    query::{law::spread_ways, model::SplitRock},
};

pub(crate) fn split(request: On<SplitRock>, mut commands: Commands) {
    let SplitRock { entity, parts, speed } = request.clone();
    let most = SplitRock::MAX_PARTS;
    let checked =
        check((2..=most).contains(&parts), "parts", parts, format_args!("from 2 to {most}"));
    match checked.and_then(|()| check_option("speed", speed, NON_NEGATIVE)) {
        Ok(()) => commands.queue(move |world: &mut World| replace(world, entity, parts, speed)),
        Err(error) => error!("SplitRock ignored: {error}"),
    }
}

/// Whether `field` may have some `more` rocks.
fn has_room(world: &mut World, field: Entity, more: u32) -> bool {
    let most = (Rockfield::MAX_ROCKS - more) as usize;
    let mut rocks = query_all::<&Rock>(world);
    if rocks.query(world).count() <= most {
        return true;
    }
    // Counting by field reads every rock.
    let has_others = query_all::<&Rockfield>(world).query(world).count() > 1;
    has_others && rocks.iter(world).filter(|rock| rock.field == field).count() <= most
}

fn replace(world: &mut World, entity: Entity, parts: u32, speed: Option<f32>) {
    let Ok(old) = world.get_entity(entity) else { return };
    let found = old.get::<Rock>().and_then(|rock| {
        Some((rock.clone(), world.get::<RockfieldState>(rock.field)?, *old.get::<Transform>()?))
    });
    let Some((rock, state, pose)) = found else {
        return world
            .resource::<Warnings>()
            .once("A SplitRock does nothing, since its entity is no rock of a field.");
    };
    let flat = state.is_flat();
    let turn = state.turn;
    let frame = Frame::of(world, entity);
    let is_remembered = state.memory.is_some() || old.contains::<RememberedRock>();
    let drift = old.get::<Drift>().cloned().unwrap_or_default();
    let presence = old.get::<RockPresence>().copied();
    let parent = old.get::<ChildOf>().cloned();
    if !has_room(world, rock.field, parts - 1) {
        return world.resource::<Warnings>().once(
            "A SplitRock leaves its rock whole, since the field would pass its limit of 2,000,000 rocks.",
        );
    }
    world.despawn(entity);

    let radius = rock.radius / if flat { (parts as f32).sqrt() } else { ops::cbrt(parts as f32) };
    let offset = (rock.radius - radius) * presence.map_or(1., |presence| presence.0);
    let speed = speed.unwrap_or(rock.radius);
    // From the rock alone, so that every player gets the same parts.
    let rng = &mut seeded(u64::from(rock.variant) << 32 | u64::from(rock.radius.to_bits()));
    let (tilt, _) = random_tumble(flat, Span::default(), rng);
    for way in spread_ways(parts, flat) {
        let way = compose(compose(tilt, Quat::from_vec4(way.extend(0.))), tilt.conjugate()).xyz();
        let velocity = drift.velocity + turn.map_or(way, |turn| turn.vector_to_field(way)) * speed;
        let translation = pose.translation + frame.vector_to_local(way * offset);
        // As commands, since an observer may despawn it at any point.
        let mut commands = world.commands();
        let mut part = commands.spawn((
            Rock::new(rock.field, radius).with_kind(rock.kind).with_variant(rng.next_u32()),
            Drift { velocity, ..drift },
            Transform { translation, ..pose },
        ));
        part.try_insert_if(RememberedRock, || is_remembered);
        if let Some(presence) = presence {
            part.try_insert(presence);
        }
        if let Some(parent) = &parent {
            part.try_insert(parent.clone());
        }
    }
    world.flush();
}
