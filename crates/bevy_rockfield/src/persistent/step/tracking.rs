//! Notices what the game has done to a persistent field's rocks, and keeps the rest on their exact
//! tracks.
//!
//! It compares the world with the field's memory. A hook would be simpler, but would take the
//! despawns of a rollback or a load for the game's.

use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashSet, prelude::*};
use bevy_rubble_core::internal::{LastLookup, Warnings, pose_in, query_all};

use crate::{
    model::{Drift, RememberedRock, Rock, Rockfield, RockfieldState},
    persistent::model::{DestroyRock, Memory, RockId, RockTrack},
};

type Identified = (With<Rock>, With<RockId>, Allow<Disabled>);
type Untracked = (With<RememberedRock>, Without<RockTrack>);

/// Counting a query is quick, so rocks are only read in a step in which one has gone.
pub(crate) fn notice_losses(
    mut commands: Commands,
    fields: Query<&RockfieldState, Allow<Disabled>>,
    rocks: Query<(), Identified>,
) {
    let expected: usize =
        fields.iter().flat_map(|state| &state.memory).map(|memory| memory.alive.len()).sum();
    if expected > 0 && rocks.count() != expected {
        commands.queue(record_losses);
    }
}

fn record_losses(world: &mut World) {
    let mut rocks = query_all::<(&RockId, &Rock)>(world);
    let present: HashSet<_> =
        rocks.iter(world).map(|(id, rock)| (rock.field, id.to_bits())).collect();
    let mut lost = Vec::new();
    for (field, state) in query_all::<(Entity, &RockfieldState)>(world).iter(world) {
        let expected = state.memory.iter().flat_map(|memory| &memory.alive);
        lost.extend(expected.map(|&id| (field, id)).filter(|rock| !present.contains(rock)));
    }
    lost.sort_unstable_by_key(|&(_, id)| id);
    for (field, id) in lost {
        record_destroyed(world, field, RockId::from_bits(id));
    }
}

pub(crate) fn record_destroyed(world: &mut World, field: Entity, id: RockId) {
    let Some(mut state) = world.get_mut::<RockfieldState>(field) else { return };
    if state.memory.get_or_insert_default().destroy(id.to_bits(), Rockfield::MAX_DESTROYED) {
        world.resource::<Warnings>().once(
            "A persistent Rockfield has more than `Rockfield::MAX_DESTROYED` destroyed rocks, so the oldest will come back.",
        );
    }
}

/// Where a rock belongs, unless the game has pushed, moved or resized it.
fn place_on_track(
    memory: &Memory,
    track: &RockTrack,
    (rock, drift): (&Rock, &Drift),
    position: Vec3,
    flat: bool,
) -> Option<Vec3> {
    let place = memory.place(track).as_vec3();
    let place = if flat { place.with_z(position.z) } else { place };
    let is_same = Vec3A::from(drift.velocity).cmpeq(track.velocity.into())
        & (Vec3A::from(place) - Vec3A::from(position))
            .abs()
            .cmple(Vec3A::splat(memory.tolerance(position)));
    (is_same.all() && rock.radius == track.radius).then_some(place)
}

pub(crate) fn keep_on_track(
    mut commands: Commands,
    fields: Query<&RockfieldState>,
    mut rocks: Query<(Entity, &Rock, &Drift, &mut Transform, &mut RockTrack), Without<ChildOf>>,
    remembered: Query<(Entity, &Rock), Untracked>,
) {
    let look_up = |field| {
        let state = fields.get(field).ok().filter(|state| state.running)?;
        Some((state.memory.as_ref()?, state, state.is_flat()))
    };
    let mut last_field = LastLookup::default();
    let mut touched = Vec::new();
    for (entity, rock, drift, mut transform, mut track) in &mut rocks {
        let Some((memory, state, flat)) = *last_field.get(rock.field, look_up) else { continue };
        let position = state.to_field(transform.translation);
        match place_on_track(memory, &track, (rock, drift), position, flat) {
            // The `motion` stage moves it next, and marks it as usual.
            Some(place) => transform.bypass_change_detection().translation = state.to_world(place),
            None => {
                if !track.is_touched {
                    touched.push((rock.serial, entity));
                }
                *track = memory.track(position, drift.velocity, rock.radius);
            }
        }
    }
    touched.sort_unstable();
    for (_, rock) in touched {
        commands.entity(rock).try_insert(RememberedRock);
    }

    for (entity, _) in remembered.iter().filter(|(_, rock)| look_up(rock.field).is_some()) {
        // A rock of the game's own. It is on no track, so the next correction gives it one.
        commands.entity(entity).try_insert(RockTrack {
            radius: -1.,
            is_touched: true,
            ..default()
        });
    }
}

/// Whether a persistent rock that seems to have left must stay: because the game has changed it, or
/// because only rounding took it out.
pub(crate) fn stays(world: &mut World, entity: Entity, is_absent: bool) -> bool {
    let judge = || {
        let entity = world.entity(entity);
        let rock = entity.get::<Rock>()?;
        let track = entity.get::<RockTrack>()?;
        let state = world.get::<RockfieldState>(rock.field)?;
        let memory = state.memory.as_ref()?;
        let position = state.to_field(pose_in(world, entity.id())?.translation());
        let place = match entity.get::<Drift>().filter(|_| !entity.contains::<ChildOf>()) {
            Some(drift) => place_on_track(memory, track, (rock, drift), position, state.is_flat()),
            // Physics or a parent moves it, with rounding of its own, so only a real knock counts.
            None => {
                let place = memory.place(track).as_vec3();
                let off =
                    if state.is_flat() { (place - position).with_z(0.) } else { place - position };
                (rock.radius == track.radius && off.length() <= rock.radius).then_some(place)
            }
        };
        let is_held =
            |place| !is_absent && state.regions.iter().any(|region| region.bounds.contains(place));
        Some(place.filter(|_| !track.is_touched).map(is_held))
    };
    match judge() {
        Some(Some(is_held)) => is_held,
        Some(None) => {
            world.entity_mut(entity).insert(RememberedRock);
            true
        }
        None => false,
    }
}

/// Destroys a rock by its id.
pub(crate) fn destroy(event: On<DestroyRock>, mut commands: Commands) {
    let DestroyRock { entity: field, id } = *event;
    commands.queue(move |world: &mut World| {
        if world.get::<Rockfield>(field).is_none_or(|field| !field.persistent) {
            return error!("DestroyRock ignored: {field} is not a `persistent` Rockfield, or its preset has not loaded");
        }
        let memory = world.get::<RockfieldState>(field).and_then(|state| state.memory.as_ref());
        let is_alive = memory.is_some_and(|memory| memory.alive.contains(&id.to_bits()));
        record_destroyed(world, field, id);
        if is_alive {
            let mut rocks = query_all::<(Entity, &RockId, &Rock)>(world);
            let found = rocks.iter(world).find(|&(_, own, rock)| *own == id && rock.field == field);
            if let Some((rock, ..)) = found {
                world.despawn(rock);
            }
        }
    });
}
