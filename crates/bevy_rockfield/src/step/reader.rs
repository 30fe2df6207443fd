//! Lets blasts read rocks.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    FieldBody, MovingRock, ReadRocks, RockBody, for_each_placed, is_disabled, pose_in,
};

use super::outcomes::remove;
use crate::model::{Drift, Rock, RockPresence, Rockfield, RockfieldState};

pub(super) struct Reader;

type RockRow<'a> = (Entity, &'a Rock, Option<&'a Drift>, Option<&'a RockPresence>);

impl ReadRocks for Reader {
    fn is_field(&self, entity: EntityRef) -> bool {
        #[cfg(feature = "presets")]
        if entity.contains::<bevy_rubble_core::Preset<Rockfield>>() {
            return true;
        }
        entity.contains::<Rockfield>()
    }

    fn has_particles(&self, entity: EntityRef) -> bool {
        entity.get::<Rockfield>().is_some_and(|field| field.particles)
    }

    fn rock(&self, world: &World, entity: EntityRef) -> Option<RockBody> {
        let &Rock { field, radius, .. } = entity.get()?;
        let presence = entity.get().map_or(1., |presence: &RockPresence| presence.0);

        // A field that holds still passes on no speed.
        let mut velocity = Vec3::ZERO;
        if let Ok(field) = world.get_entity(field)
            && !is_disabled(world, field)
            && let Some(settings) = field.get::<Rockfield>()
            && let Some(state) = field.get::<RockfieldState>().filter(|state| state.running)
        {
            let drift = entity.get().map_or(Vec3::ZERO, |drift: &Drift| drift.velocity);
            let pose = state.turn.and_then(|_| pose_in(world, entity.id())).unwrap_or_default();
            velocity = state.world_velocity(pose.translation(), drift + settings.wind)
                * settings.time_scale;
        }
        Some(RockBody { field, presence, radius: radius * presence, velocity })
    }

    fn field(&self, world: &mut World, field: Entity) -> Option<FieldBody> {
        let &RockfieldState { running, seed, clock, serial, wind, turn, ref regions, .. } =
            world.get(field)?;
        let view_size =
            regions.iter().map(|region| region.view.bounds.size().length()).fold(0., f32::max);

        let mut rocks = Vec::new();
        for_each_placed::<RockRow, ()>(world, |(entity, rock, drift, presence), position| {
            if rock.field == field {
                let velocity = drift.map_or(Vec3::ZERO, |drift| drift.velocity) + wind;
                let presence = presence.map_or(1., |presence| presence.0);
                rocks.push(MovingRock {
                    entity,
                    serial: rock.serial,
                    position,
                    velocity: turn.map_or(velocity, |turn| turn.velocity(position, velocity)),
                    presence,
                    radius: rock.radius * presence,
                });
            }
        });
        Some(FieldBody { is_running: running, seed, clock, serial, view_size, rocks })
    }

    fn leave(&self, world: &mut World, rock: Entity) {
        remove(world, rock, None);
    }
}
