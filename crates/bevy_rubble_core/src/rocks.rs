//! How blasts read rocks, though neither plugin depends on the other.

use bevy::prelude::*;

/// What a blast needs to know of a rock.
#[derive(Clone, Copy)]
pub struct RockBody {
    /// Its field.
    pub field: Entity,
    /// In world units.
    pub radius: f32,
    /// In world units/s.
    pub velocity: Vec3,
}

/// The rockfield's plugin inserts this. Rocks are read when a blast needs them, so nothing is
/// copied in other steps, and nothing can be out of date.
#[derive(Resource, Clone, Copy)]
pub struct RockReader {
    /// Reads an entity, if it is a rock.
    pub one: fn(&World, EntityRef) -> Option<RockBody>,
    /// Each rock of the fields that pass a test, with its position in the world.
    pub all: fn(&mut World, &dyn Fn(Entity) -> bool) -> Vec<(Entity, Vec3)>,
}
