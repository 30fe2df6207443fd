//! What chunks need to know of walls and hills.

use bevy::prelude::*;

/// Something for chunks to bounce off and lie on. To a terrain, a chunk is a ball.
///
/// [`TileTerrain`](crate::TileTerrain) and [`HeightTerrain`](crate::HeightTerrain) come built in.
/// To answer from your own map or a physics engine, implement this on a read-only system parameter,
/// and add a [`TerrainPlugin`](crate::TerrainPlugin).
///
/// Everything is in world space, and in 2D every z is 0.
pub trait Terrain: Sync {
    /// Where a ball whose centre moves `from` one point `to` another first touches the terrain.
    /// One that touches at the start is only hit if it moves further in.
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit>;

    /// If a ball overlaps the terrain, a centre nearby at which it does not. Default: it never
    /// does.
    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        _ = (center, radius);
        None
    }

    /// Whether it is sure that nothing is within a box, so that chunks there need no sweeps. This
    /// only saves time. Default: it is never sure.
    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        _ = (min, max);
        false
    }

    /// The y of its lowest point. A chunk that has fallen below that for a second or two is
    /// despawned. Default: it has no bottom.
    fn bottom(&self) -> f32 {
        f32::NEG_INFINITY
    }

    /// Where it has changed since the last step, so that the chunks there can fall or be pushed
    /// out. One system asks once a step, so Bevy's change detection works. Saying too much costs
    /// only time. Default: nowhere.
    fn change(&self) -> TerrainChange {
        TerrainChange::Nowhere
    }

    /// [`sweep`](Self::sweep) for a ball that was put down overlapping a one-way platform, and so
    /// may land on it.
    #[doc(hidden)]
    fn sweep_from_overlap(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.sweep(from, to, radius)
    }
}

/// Where a moving ball first touches a [`Terrain`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainHit {
    /// How much of its way the ball has gone, from 0 to 1.
    pub fraction: f32,
    /// The direction out of the surface.
    pub normal: Vec3,
    /// The entity that the surface belongs to, if any. [`ChunkLanded`](crate::ChunkLanded) passes
    /// it on.
    pub entity: Option<Entity>,
    /// How far the ball is sunk into the surface there.
    pub(crate) depth: f32,
    /// Whether it is the flat ground, which is no part of a terrain.
    pub(crate) is_ground: bool,
}

impl TerrainHit {
    /// A touch after `fraction` of the way, on a surface that faces along `normal`.
    pub fn new(fraction: f32, normal: Vec3) -> Self {
        Self { fraction, normal, entity: None, depth: 0., is_ground: false }
    }

    /// Sets [`entity`](Self::entity).
    #[must_use]
    pub fn with_entity(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// A touch on the flat ground, in the ground frame.
    pub(crate) fn on_ground(fraction: f32) -> Self {
        Self { is_ground: true, ..Self::new(fraction.max(0.), Vec3::Z) }
    }

    /// The earlier of two hits.
    pub(crate) fn first(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        match (a, b) {
            (Some(a), Some(b)) if b.fraction < a.fraction => Some(b),
            _ => a.or(b),
        }
    }
}

/// Where a [`Terrain`] has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TerrainChange {
    /// It is as it was.
    Nowhere,
    /// Only within a box.
    Within {
        /// Its lowest corner.
        min: Vec3,
        /// Its highest corner.
        max: Vec3,
    },
    /// Anything may have changed.
    Everywhere,
}
