//! What blasts and looks know of rocks and fields, though neither plugin depends on the other.

use bevy::prelude::*;

/// What a blast needs to know of a rock.
#[derive(Clone, Copy)]
pub struct RockBody {
    /// Its field.
    pub field: Entity,
    /// How much of it is there, from 0 to 1.
    pub presence: f32,
    /// The radius of that, in world units.
    pub radius: f32,
    /// In world units/s.
    pub velocity: Vec3,
}

/// A field and its rocks.
pub struct FieldBody {
    /// Whether it has a view and good settings in this step.
    pub is_running: bool,
    /// Orders fields.
    pub seed: u64,
    /// The seconds of its own time.
    pub clock: f64,
    /// The serial number of its newest rock.
    pub serial: u64,
    /// The diagonal of its largest view, in world units.
    pub view_size: f32,
    /// In any order.
    pub rocks: Vec<MovingRock>,
}

/// A rock, in the world.
#[derive(Clone, Copy)]
pub struct MovingRock {
    /// The rock.
    pub entity: Entity,
    /// Its place in its field's order of entry, from 1. The game's own rocks have 0.
    pub serial: u64,
    /// In world units.
    pub position: Vec3,
    /// In units for each second of its field's time.
    pub velocity: Vec3,
    /// How much of it is there, from 0 to 1.
    pub presence: f32,
    /// Of what is there of it.
    pub radius: f32,
}

/// How blasts read rocks. They read them when they need them, so nothing is copied in other steps,
/// and nothing can be out of date.
pub trait ReadRocks: Sync {
    /// Whether `entity` is a field.
    fn is_field(&self, entity: EntityRef) -> bool;

    /// Whether `entity` is a field whose rocks are particles.
    fn has_particles(&self, entity: EntityRef) -> bool;

    /// Reads `entity`, if it is a rock.
    fn rock(&self, world: &World, entity: EntityRef) -> Option<RockBody>;

    /// Reads `field` and its rocks, if it is a field.
    fn field(&self, world: &mut World, field: Entity) -> Option<FieldBody>;

    /// Ends `rock` as if it had left its field's views.
    fn leave(&self, world: &mut World, rock: Entity);
}

/// The rockfield's plugin inserts this.
#[derive(Resource, Clone, Copy, Deref)]
pub struct RockReader(pub &'static dyn ReadRocks);

/// Makes a field's `RockfieldView::Auto` take a 3D camera before a 2D one, such as a HUD's.
/// `Look3d` adds it.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "rubble"]
pub struct Prefer3dCamera;
