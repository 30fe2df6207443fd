//! Ends the rocks that meet the terrain.

use bevy::prelude::*;
use bevy_rubble_core::internal::{FieldBody, Frame, MovingRock, RockReader, Warnings, vector_key};

use crate::{
    model::{Blast, BlastState, Shatter, VictimVelocity},
    rocks::model::{RocksHitTerrain, RocksSwept},
    terrain::{
        law::{Level, TerrainHit},
        step::level::with_level,
    },
};

/// How far back the way of a new rock must be clear, in diagonals of its field's view.
const LOOK_BACK: f32 = 3.;

/// Shattering runs the game's observers, so it needs the whole world.
pub(crate) fn land_rocks(
    mut commands: Commands,
    state: Res<BlastState>,
    warnings: Res<Warnings>,
    reader: Option<Res<RockReader>>,
    fields: Query<Entity, With<RocksHitTerrain>>,
) {
    let Some(&reader) = reader.as_deref().filter(|_| !fields.is_empty()) else { return };
    warnings.once_if(
        !state.has_floor() && !state.has_terrain,
        "`RocksHitTerrain` does nothing, since there is no terrain and no floor.",
    );
    let fields: Vec<_> = fields.iter().collect();
    commands.queue(move |world: &mut World| {
        let read =
            |entity| Some((entity, reader.field(world, entity).filter(|field| field.is_running)?));
        let mut fields: Vec<_> = fields.into_iter().filter_map(read).collect();
        fields.sort_by_key(|(_, field)| field.seed);
        for (entity, field) in fields {
            land_field(world, reader, entity, field);
        }
    });
}

fn land_field(world: &mut World, reader: RockReader, entity: Entity, field: FieldBody) {
    let FieldBody { clock, serial, view_size, rocks, .. } = field;
    let Some(mut swept) = world.get_mut::<RocksSwept>(entity) else { return };
    let mut last = core::mem::replace(&mut *swept, RocksSwept { clock, serial });
    let has_restarted = clock < last.clock || serial < last.serial;
    if has_restarted || last == default() {
        last = RocksSwept { clock, serial: 0 };
    }

    let mut ended = Vec::new();
    with_level(world, |world, level| {
        let settings = &world.resource::<BlastState>().settings;
        let floor = level.has_floor.then_some(settings.floor);
        for &rock in &rocks {
            let [to, velocity] =
                [rock.position, rock.velocity].map(|vector| settings.space.flatten(vector));
            if rock.serial > last.serial {
                let line = [to - velocity.normalize_or_zero() * LOOK_BACK * view_size, to];
                let level = level.frozen_at(1.);
                if level.push_out(to, rock.radius, None).is_some()
                    || first_touch(&level, floor, line, rock.radius).is_some()
                {
                    ended.push((rock, None));
                }
                continue;
            }
            let way = velocity * (clock - last.clock) as f32;
            let on_mover =
                level.sweep_movers([to - way, to], [0., 1.], rock.radius).map(|touch| touch.hit);
            if let Some(hit) =
                TerrainHit::first(first_touch(level, floor, [to - way, to], rock.radius), on_mover)
            {
                ended.push((
                    MovingRock { position: rock.position - way * (1. - hit.fraction), ..rock },
                    Some(hit.normal),
                ));
            }
        }
    });

    ended.sort_by_key(|(rock, _)| (rock.serial, vector_key(rock.position)));
    for (rock, normal) in ended {
        if let Some(normal) = normal {
            shatter_at(world, reader, rock, normal.normalize_or_zero());
        }
        reader.leave(world, rock.entity);
    }
}

/// Where a ball on a `line` first touches the level, or the y of its `floor`.
fn first_touch(
    level: &Level,
    floor: Option<f32>,
    line @ [from, to]: [Vec3; 2],
    radius: f32,
) -> Option<TerrainHit> {
    let on_floor = floor.map(|floor| floor + radius).filter(|&y| to.y < y).map(|y| {
        TerrainHit::new(if from.y > y { (from.y - y) / (from.y - to.y) } else { 0. }, Vec3::Y)
    });
    let other = level.sweep(line, radius, false).filter(|hit| (0.0..=1.).contains(&hit.fraction));
    TerrainHit::first(other, on_floor)
}

/// The surface takes the rock's speed into it, and its chunks keep the rest. `Shatter` leaves alone
/// a rock that is no victim.
fn shatter_at(world: &mut World, reader: RockReader, rock: MovingRock, normal: Vec3) {
    let MovingRock { entity, position, .. } = rock;
    let Some(body) = world.get_entity(entity).ok().and_then(|rock| reader.rock(world, rock)) else {
        return;
    };
    let translation = Frame::of(world, entity).point_to_local(position);
    if let Some(mut pose) = world.get_mut::<Transform>(entity) {
        pose.translation = translation;
    }
    world
        .entity_mut(entity)
        .insert_if_new(VictimVelocity(body.velocity - normal * normal.dot(body.velocity)));
    world.trigger(Shatter::new(entity, Blast::new(position, 0.).with_speed(0.)));
    world.flush();
}
