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
    /// A platform along the cell's top. Chunks land on it from above, and pass through it
    /// otherwise.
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

/// A side of a tile. Its normal is to the left of `along`.
#[derive(Clone, Copy)]
struct Side {
    start: Vec2,
    along: Vec2,
    length: f32,
}

impl Outline {
    pub fn of(tile: TerrainTile) -> Self {
        match tile {
            TerrainTile::Slope { left, right } => Self { left, right, is_one_way: false },
            tile => Self { left: 1., right: 1., is_one_way: tile == TerrainTile::OneWay },
        }
    }

    /// Clockwise from the top.
    fn sides(self) -> [Side; 4] {
        let top = Vec2::new(1., self.right - self.left);
        let length = if top.y == 0. { 1. } else { top.length() };
        [
            Side { start: Vec2::new(0., self.left), along: top / length, length },
            Side { start: Vec2::new(1., self.right), along: Vec2::NEG_Y, length: self.right },
            Side { start: Vec2::X, along: Vec2::NEG_X, length: 1. },
            Side { start: Vec2::ZERO, along: Vec2::Y, length: self.left },
        ]
    }

    /// Where a ball that moves by `step` first touches it. A platform stops a ball that was wholly
    /// above it, and one that `may_overlap` if its centre was.
    pub fn sweep(
        self,
        from: Vec2,
        step: Vec2,
        radius: f32,
        may_overlap: bool,
    ) -> Option<TerrainHit> {
        let sides = self.sides();
        let least = if self.is_one_way && !may_overlap { 0.999 * radius } else { 0. } - 1e-4;
        for Side { start, along, length } in
            sides.into_iter().take(if self.is_one_way { 1 } else { 4 })
        {
            let normal = along.perp();
            let height = (from - start).dot(normal);
            let approach = -step.dot(normal);
            if approach > 0. && height >= least && height - radius <= approach {
                let fraction = (height - radius).max(0.) / approach;
                // The shape is convex, so nothing comes before a side that is met within its
                // length.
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
        let corners = sides.into_iter().map(|side| hit_corner(from - side.start, step, radius));
        corners.fold(None, TerrainHit::first)
    }

    /// The shortest move that frees a ball which overlaps it. A centre inside goes out through the
    /// top.
    pub fn way_out(self, center: Vec2, radius: f32) -> Option<Vec2> {
        let sides = self.sides();
        let height = |side: Side| (center - side.start).dot(side.along.perp());
        if self.is_one_way {
            return None;
        }
        if sides.into_iter().all(|side| height(side) <= 0.) {
            return Some(sides[0].along.perp() * (radius - height(sides[0])));
        }
        let offsets = sides.into_iter().map(|Side { start, along, length }| {
            center - start - along * (center - start).dot(along).clamp(0., length)
        });
        let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        (offset.length() < radius).then(|| offset.normalize_or(Vec2::Y) * radius - offset)
    }
}

/// Where a ball at `offset` from a corner first touches it.
fn hit_corner(offset: Vec2, step: Vec2, radius: f32) -> Option<TerrainHit> {
    let approach = -offset.dot(step);
    let miss = offset.perp_dot(step);
    let room = radius * radius * step.length_squared() - miss * miss;
    if approach <= 0. || room <= 0. {
        return None;
    }
    let fraction = ((approach - room.sqrt()) / step.length_squared()).max(0.);
    let normal = (offset + step * fraction).normalize_or(-step.normalize_or_zero());
    (fraction <= 1.).then(|| TerrainHit::new(fraction, normal.extend(0.)))
}
