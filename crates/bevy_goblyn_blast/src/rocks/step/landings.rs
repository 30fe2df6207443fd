//! Ends the rocks that meet the terrain.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    checks::Warnings,
    geometry::Frame,
    rocks::{FieldBody, MovingRock, RockReader},
};

use crate::{
    model::{Blast, BlastState, Shatter, VictimVelocity},
    rocks::model::{RocksHitTerrain, RocksSwept},
    terrain::{AnyLevel, Terrain, TerrainHit, with_terrain},
};

/// How far back the way of a new rock must be clear, in diagonals of its field's view.
const LOOK_BACK: f32 = 3.;

pub(crate) fn land_rocks(mut commands: Commands, fields: Query<(), With<RocksHitTerrain>>) {
    if !fields.is_empty() {
        commands.run_system_cached(land);
    }
}

fn land(
    world: &mut World,
    fields: &mut QueryState<Entity, (With<RocksHitTerrain>, With<RocksSwept>)>,
) {
    let Some(&reader) = world.get_resource::<RockReader>() else { return };
    let state = world.resource::<BlastState>();
    let (space, floor) = (state.settings.space, state.has_floor().then_some(state.settings.floor));
    world.resource::<Warnings>().once_if(
        floor.is_none() && !state.has_terrain,
        "`RocksHitTerrain` does nothing, since there is no terrain and no floor.",
    );
    let fields: Vec<_> = fields.iter(world).collect();
    let mut fields: Vec<_> = fields
        .into_iter()
        .filter_map(|it| Some((it, reader.field(world, it).filter(|field| field.is_running)?)))
        .collect();
    fields.sort_by_key(|(_, field)| field.seed);
    for (entity, FieldBody { clock, serial, view_size, rocks, .. }) in fields {
        let Some(mut swept) = world.get_mut::<RocksSwept>(entity) else { continue };
        let last = core::mem::replace(&mut *swept, RocksSwept { clock, serial });
        let has_restarted = clock < last.clock || serial < last.serial;
        let (dt, known) = if has_restarted || last == default() {
            (0., 0)
        } else {
            ((clock - last.clock) as f32, last.serial)
        };
        let mut ended: Vec<_> = with_terrain(world, true, |_, terrain| {
            let end_of = |rock: &MovingRock| {
                let (at, velocity) = (space.flatten(rock.position), space.flatten(rock.velocity));
                let is_new = rock.serial > known;
                let back = if is_new {
                    velocity.normalize_or_zero() * LOOK_BACK * view_size
                } else {
                    velocity * dt
                };
                let hit = first_touch((terrain, floor), [at - back, at], rock.radius, is_new)?;
                Some((
                    *rock,
                    (!is_new).then_some((rock.position - back * (1. - hit.fraction), hit.normal)),
                ))
            };
            rocks.iter().filter_map(end_of).collect()
        });
        ended.sort_by_key(|(rock, _)| (rock.serial, rock.position.to_array().map(f32::to_bits)));
        for (rock, touch) in ended {
            if let Some(touch) = touch {
                shatter_at(world, reader, rock.entity, touch);
            }
            reader.leave(world, rock.entity);
        }
    }
}

/// Where a ball on a `line` first touches anything. Solids move meanwhile, unless it looks back.
fn first_touch(
    (terrain, floor): (Option<AnyLevel>, Option<f32>),
    line @ [from, to]: [Vec3; 2],
    radius: f32,
    looks_back: bool,
) -> Option<TerrainHit> {
    let on_floor = floor.filter(|&y| to.y < y).map(|y| {
        TerrainHit::new(if from.y > y { (from.y - y) / (from.y - to.y) } else { 0. }, Vec3::Y)
    });
    let Some(mut level) = terrain else { return on_floor };
    let other = if looks_back {
        level.push_out(to, radius).map(|_| TerrainHit::new(1., Vec3::Y))
    } else {
        level.moment = None;
        level.sweep_movers(line, [0., 1.], radius).map(|(hit, _)| hit)
    };
    let still = level.sweep(from, to, radius).filter(|hit| (0.0..=1.).contains(&hit.fraction));
    TerrainHit::first(TerrainHit::first(still, other), on_floor)
}

/// The surface takes the rock's speed into it, and its chunks keep the rest. `Shatter` leaves alone a rock that is no victim.
fn shatter_at(world: &mut World, reader: RockReader, rock: Entity, (point, normal): (Vec3, Vec3)) {
    let Some(body) = world.get_entity(rock).ok().and_then(|rock| reader.rock(world, rock)) else {
        return;
    };
    let normal = normal.normalize_or_zero();
    let translation = Frame::of(world, rock).point_to_local(point);
    let mut entity = world.entity_mut(rock);
    entity.get_mut::<Transform>().into_iter().for_each(|mut pose| pose.translation = translation);
    entity.insert_if_new(VictimVelocity(body.velocity - normal * normal.dot(body.velocity)));
    world.trigger(Shatter::new(rock, Blast::new(point, 0.).with_speed(0.)));
    world.flush();
}
