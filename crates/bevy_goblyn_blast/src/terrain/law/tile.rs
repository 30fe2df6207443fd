//! A ball against one tile. Everything here is in tiles, from the tile's low corner.

use bevy::prelude::*;

use super::surface::TerrainHit;

/// What is in one cell of a [`TileTerrain`](crate::TileTerrain).
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub enum TerrainTile {
    /// Nothing.
    #[default]
    Empty,
    /// A full block.
    Solid,
    /// A platform along the cell's top. Chunks land on it from above, and pass through it otherwise.
    OneWay,
    /// Ground with a straight top. `left: 0., right: 1.` rises to the right at 45 degrees, and 0.5
    /// for both is a half block.
    Slope {
        /// Its height at the cell's left side, as a share of the cell's, from 0 to 1.
        left: f32,
        /// Its height at the cell's right side, likewise.
        right: f32,
    },
}

/// The shape of a tile that is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    left: f32,
    right: f32,
    is_one_way: bool,
}

impl Outline {
    #[inline]
    pub fn of(tile: TerrainTile) -> Self {
        match tile {
            TerrainTile::Slope { left, right } => Self { left, right, is_one_way: false },
            tile => Self { left: 1., right: 1., is_one_way: tile == TerrainTile::OneWay },
        }
    }

    /// Each side's start, direction and length, clockwise from the top. A side's normal is to its left.
    #[inline]
    fn sides(self) -> [(Vec2, Vec2, f32); 4] {
        let top = Vec2::new(1., self.right - self.left);
        let length = if top.y == 0. { 1. } else { top.length() };
        [
            (Vec2::new(0., self.left), top / length, length),
            (Vec2::new(1., self.right), Vec2::NEG_Y, self.right),
            (Vec2::X, Vec2::NEG_X, 1.),
            (Vec2::ZERO, Vec2::Y, self.left),
        ]
    }

    /// Where a ball that moves by `step` first touches it. A platform stops a ball that was wholly above it, and
    /// one that `may_overlap` if its centre was.
    #[inline]
    pub fn sweep(
        self,
        from: Vec2,
        step: Vec2,
        radius: f32,
        may_overlap: bool,
    ) -> Option<TerrainHit> {
        let sides = self.sides();
        let least = if self.is_one_way && !may_overlap { 0.9 * radius } else { 0. } - 1e-4;
        for (start, along, length) in sides.into_iter().take(if self.is_one_way { 1 } else { 4 }) {
            let normal = along.perp();
            let (height, approach) = ((from - start).dot(normal), -step.dot(normal));
            if approach > 0. && height >= least && height - radius <= approach {
                let fraction = (height - radius).max(0.) / approach;
                // The shape is convex, so nothing comes before a side that is met within its length.
                if (0.0..=length).contains(&(from + step * fraction - start).dot(along)) {
                    let depth = (radius - height).max(0.);
                    return Some(TerrainHit {
                        depth,
                        ..TerrainHit::new(fraction, normal.extend(0.))
                    });
                }
            }
        }
        if self.is_one_way {
            return None;
        }
        let corners = sides.into_iter().map(|(corner, ..)| hit_corner(from - corner, step, radius));
        corners.fold(None, TerrainHit::first)
    }

    /// The shortest move that frees a ball which overlaps it. A centre inside goes out through the top.
    pub fn way_out(self, center: Vec2, radius: f32) -> Option<Vec2> {
        let sides = self.sides();
        let height = |(start, along, _): (Vec2, Vec2, f32)| (center - start).dot(along.perp());
        if self.is_one_way {
            return None;
        }
        if sides.into_iter().all(|side| height(side) <= 0.) {
            return Some(sides[0].1.perp() * (radius - height(sides[0])));
        }
        let offsets = sides.into_iter().map(|(start, along, length)| {
            center - start - along * (center - start).dot(along).clamp(0., length)
        });
        let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        (offset.length() < radius).then(|| offset.normalize_or(Vec2::Y) * radius - offset)
    }
}

/// Where a ball at `offset` from a corner first touches it.
#[inline]
fn hit_corner(offset: Vec2, step: Vec2, radius: f32) -> Option<TerrainHit> {
    let (approach, miss) = (-offset.dot(step), offset.perp_dot(step));
    let room = radius * radius * step.length_squared() - miss * miss;
    if approach <= 0. || room <= 0. {
        return None;
    }
    let fraction = ((approach - room.sqrt()) / step.length_squared()).max(0.);
    let normal = (offset + step * fraction).normalize_or(-step.normalize_or_zero());
    (fraction <= 1.).then(|| TerrainHit::new(fraction, normal.extend(0.)))
}
