//! What chunks need to know of walls and hills.

use bevy::prelude::*;

use crate::law::BlastSpace;

/// Something for chunks to bounce off and lie on. To a terrain, a chunk is a ball.
///
/// [`TileTerrain`](crate::TileTerrain) and [`HeightTerrain`](crate::HeightTerrain) come built in. To
/// answer from your own map or a physics engine, implement this on a read-only system parameter, and
/// add a [`TerrainPlugin`](crate::TerrainPlugin).
///
/// Everything is in world space, and in 2D every z is 0.
pub trait Terrain: Sync {
    /// Where a ball whose centre moves `from` one point `to` another first touches the terrain.
    /// One that touches at the start is only hit if it moves further in.
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit>;

    /// If a ball overlaps the terrain, a centre nearby at which it does not. Default: it never does.
    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        _ = (center, radius);
        None
    }

    /// Whether it is sure that nothing is within a box, so that chunks there need no sweeps. This only saves
    /// time. Default: it is never sure.
    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        _ = (min, max);
        false
    }

    /// The y of its lowest point. A chunk that has fallen below that for a second or two is despawned.
    /// Default: it has no bottom.
    fn bottom(&self) -> f32 {
        f32::NEG_INFINITY
    }

    /// Where it has changed since the last step, so that the chunks there can fall or be pushed out.
    /// One system asks once a step, so Bevy's change detection works. Saying too much costs only
    /// time. Default: nowhere.
    fn change(&self) -> TerrainChange {
        TerrainChange::Nowhere
    }

    /// Narrows a [`TerrainChange::Within`] down, for changes that lie far apart.
    #[doc(hidden)]
    fn may_have_changed_within(&self, min: Vec3, max: Vec3) -> bool {
        _ = (min, max);
        true
    }

    /// [`sweep`](Self::sweep) for a ball that was put down overlapping a one-way platform, and so may land on it.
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
    /// The entity that the surface belongs to, if any. [`ChunkLanded`](crate::ChunkLanded) passes it on.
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

    /// The earlier of two hits.
    #[inline]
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

impl TerrainChange {
    /// A change that covers both.
    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nowhere, change) | (change, Self::Nowhere) => change,
            (Self::Within { min: a, max: b }, Self::Within { min, max }) => {
                Self::Within { min: min.min(a), max: max.max(b) }
            }
            _ => Self::Everywhere,
        }
    }

    /// Whether it is within `reach` of `point`, on each axis that `space` has.
    #[inline]
    pub(crate) fn is_near(self, point: Vec3, reach: f32, space: BlastSpace) -> bool {
        match self {
            Self::Within { min, max } => {
                space.flatten((min - point).max(point - max)).max_element() <= reach
            }
            change => change == Self::Everywhere,
        }
    }
}

/// Two terrains as one. Either may be missing.
pub(crate) struct Both<'a, A, B>(pub Option<&'a A>, pub Option<&'a B>);

impl<A: Terrain, B: Terrain> Terrain for Both<'_, A, B> {
    #[inline]
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        let first = self.0.and_then(|first| first.sweep(from, to, radius));
        TerrainHit::first(first, self.1.and_then(|second| second.sweep(from, to, radius)))
    }

    fn sweep_from_overlap(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        let first = self.0.and_then(|first| first.sweep_from_overlap(from, to, radius));
        TerrainHit::first(
            first,
            self.1.and_then(|second| second.sweep_from_overlap(from, to, radius)),
        )
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        let moved = self.0.and_then(|first| first.push_out(center, radius));
        self.1.and_then(|second| second.push_out(moved.unwrap_or(center), radius)).or(moved)
    }

    #[inline]
    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        self.0.is_none_or(|first| first.is_empty_within(min, max))
            && self.1.is_none_or(|second| second.is_empty_within(min, max))
    }

    fn bottom(&self) -> f32 {
        self.0.map_or(f32::INFINITY, A::bottom).min(self.1.map_or(f32::INFINITY, B::bottom))
    }
}

/// Whether `terrain` hides a victim of `radius` at `center` from a blast at `source`.
pub(crate) fn is_behind_wall(
    terrain: &dyn Terrain,
    source: Vec3,
    center: Vec3,
    radius: f32,
) -> bool {
    // A grenade lies on the ground, and a victim's origin is often at its feet.
    let clearance = source.distance(center) / 100.;
    let [from, to] = [source, center].map(|end| terrain.push_out(end, clearance).unwrap_or(end));
    let Some(hit) = terrain.sweep(from, to, 0.) else { return false };
    // A victim may itself be a part of the terrain, as a breakable wall is. A terrain with no `push_out` shows that
    // by having nothing to hit on the way out.
    let depth = to.distance(center);
    let is_inside = depth > 1.5 * clearance
        || terrain.sweep(to, from, 0.).is_none_or(|back| back.fraction <= 0.);
    !is_inside
        || (from.lerp(to, hit.fraction) - center).abs().max_element() > 1.01 * radius.max(depth)
}
