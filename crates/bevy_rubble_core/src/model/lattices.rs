//! Rocks that are no entities. Each is in a cell of an endless lattice, at a place that follows
//! from the cell's number.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{DVec3, bounding::Aabb3d},
    prelude::*,
};

use super::palette::Palette;
use crate::law::span::Span;

/// Each field of particles, with an item for each kind of rock. Only an app that can draw them has
/// this.
#[derive(Resource, Default)]
pub struct ParticleFields(pub EntityHashMap<Vec<ParticleField>>);

/// One kind of a field's rocks.
#[derive(Clone)]
pub struct ParticleField {
    /// How they look.
    pub paint: Palette,
    /// Whether they are in a 2D world.
    pub is_flat: bool,
    /// Whether the game has hidden their field.
    pub is_hidden: bool,
    /// Whether they point their +x along their heading.
    pub faces_velocity: bool,
    /// In world units.
    pub radius: Span,
    /// How far outside a camera's view one may still show, in world units.
    pub margin: f32,
    /// How far from a 3D camera there are any, if there is such a limit.
    pub range: Option<f32>,
    /// The boxes that they are in, which do not overlap. With none, they are everywhere.
    pub bounds: Vec<Aabb3d>,
    /// The seconds of the field's own time.
    pub clock: f64,
    /// Their lattices.
    pub sheets: Vec<Sheet>,
}

/// Lattices that are drawn in one call.
#[derive(Clone)]
pub struct Sheet {
    /// The side of each cell, in world units.
    pub cell: f64,
    /// In 2D, their z.
    pub z: f32,
    /// Never empty.
    pub lattices: Vec<Lattice>,
}

/// Rocks that move together, one in each cell.
#[derive(Clone)]
pub struct Lattice {
    /// Where the corner of its cell 0 is now.
    pub origin: DVec3,
    /// With a cell's number, it decides that rock's place, size and art.
    pub seed: u32,
    /// The direction of its motion, or +x.
    pub heading: Vec3,
    /// How far its rocks have turned, in radians.
    pub angle: f32,
    /// The share of their size that is there.
    pub presence: f32,
}
