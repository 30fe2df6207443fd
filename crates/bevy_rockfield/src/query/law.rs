//! A grid of moving balls, and the ways that a rock's parts go.

use core::f32::consts::TAU;

use bevy::prelude::*;

/// So many of the largest balls are tested in every search, so that they do not make the cells large.
const LARGEST: usize = 8;
/// Ends a cell's list.
const END: u32 = u32::MAX;

/// A rock, where it is now.
pub(super) struct Ball {
    pub entity: Entity,
    pub field: Entity,
    pub center: Vec3,
    pub radius: f32,
    /// How far it came in the last step.
    pub moved: Vec3,
    pub flat: bool,
}

impl Ball {
    #[inline]
    fn seen(&self, vector: Vec3) -> Vec3 {
        if self.flat { vector.with_z(0.) } else { vector }
    }

    /// How far from its centre it has reached in the last step, on any axis.
    #[inline]
    fn reach(&self) -> f32 {
        self.radius + self.moved.abs().max_element()
    }

    /// From its edge to `point`. Inside, it is negative.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.seen(point - self.center).length() - self.radius
    }

    /// The fraction of the last step at which a ball of `radius` first touched it.
    #[inline]
    pub fn touch(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        let start = self.seen(from - self.center + self.moved).as_dvec3();
        let (step, reach) =
            (self.seen(to - from - self.moved).as_dvec3(), f64::from(self.radius + radius));
        let (outside, closing) = (start.length_squared() - reach * reach, -start.dot(step));
        if outside <= 0. {
            return Some(0.);
        }
        let square = closing * closing - step.length_squared() * outside;
        (closing > 0. && square >= 0.)
            .then(|| (outside / (closing + square.sqrt())) as f32)
            .filter(|&it| it <= 1.)
    }
}

/// Balls by the cells of their centres, in a hash table of lists.
#[derive(Default)]
pub(super) struct Grid {
    pub balls: Vec<Ball>,
    largest: Vec<u32>,
    heads: Vec<u32>,
    next: Vec<u32>,
    /// The most that any ball in a cell reaches.
    reach: f32,
    /// The side of a cell, and the cells in a unit. If any ball is flat, all z is one cell.
    pub side: f32,
    per_unit: Vec3A,
}

impl Grid {
    /// Files [`balls`](Self::balls).
    pub fn build(&mut self) {
        let (mut top, mut flat) = ([0f32; LARGEST + 1], false);
        for ball in &self.balls {
            flat |= ball.flat;
            if ball.reach() > top[0] {
                top[0] = ball.reach();
                top.sort_unstable_by(f32::total_cmp);
            }
        }
        // The middle half of a sample tells how crowded they are, however far a few have strayed.
        let (count, axes) = (self.balls.len(), if flat { 2 } else { 3 });
        let spread = |axis: usize| {
            let mut sample: Vec<_> =
                self.balls.iter().step_by(1 + count / 64).map(|it| it.center[axis]).collect();
            sample.sort_unstable_by(f32::total_cmp);
            sample
                .get(3 * sample.len() / 4)
                .map_or(0., |high| 2. * (high - sample[sample.len() / 4]))
        };
        let room =
            (0..axes).map(|axis| spread(axis).max(2. * top[0])).product::<f32>() / count as f32;
        self.reach = top[0];
        self.side = ops::powf(room, 1. / axes as f32).max(2. * self.reach).max(1e-6);
        self.per_unit = Vec3A::new(1., 1., if flat { 0. } else { 1. }) / self.side;

        self.largest.clear();
        self.next.clear();
        self.heads.clear();
        self.heads.resize((2 * count).next_power_of_two(), END);
        for (index, ball) in (0..).zip(&self.balls) {
            let bucket = self.bucket(self.cell(ball.center));
            self.next.push(self.heads[bucket]);
            match ball.reach() > self.reach {
                true => self.largest.push(index),
                false => self.heads[bucket] = index,
            }
        }
    }

    #[inline]
    fn cell(&self, point: Vec3) -> IVec3 {
        // Cutting towards 0 is quicker than `floor`, and only makes the cells on the axes twice as wide.
        (Vec3A::from(point) * self.per_unit).as_ivec3()
    }

    #[inline]
    fn bucket(&self, cell: IVec3) -> usize {
        let [x, y, z] = cell.to_array().map(i32::cast_unsigned);
        let row = (y.wrapping_mul(0x9e37_79b9) ^ z.wrapping_mul(0x85eb_ca6b)).rotate_left(20);
        row.wrapping_add(x) as usize & (self.heads.len() - 1)
    }

    /// Visits at least every ball that has been within `radius` of a line, some perhaps twice. Returns whether it
    /// visited them all.
    #[inline]
    pub fn visit_near(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f32,
        mut visit: impl FnMut(&Ball),
    ) -> bool {
        let margin = radius + self.reach + 1e-6 * from.abs().max(to.abs()).max_element();
        let across = |length: Vec3| {
            (Vec3A::from(length + 2. * margin) * self.per_unit + 2.).element_product()
        };
        let pieces = ((to - from).abs().max_element() / (2. * (self.side + margin))).ceil().max(1.);
        let is_quicker = pieces * across((to - from).abs() / pieces) < self.balls.len() as f32;
        if !is_quicker {
            self.balls.iter().for_each(visit);
            return true;
        }
        self.largest.iter().for_each(|&index| visit(&self.balls[index as usize]));
        for piece in 0..pieces as u32 {
            let [a, b] = [piece, piece + 1].map(|end| from.lerp(to, end as f32 / pieces));
            let (low, high) = (self.cell(a.min(b) - margin), self.cell(a.max(b) + margin));
            for z in low.z..=high.z {
                for y in low.y..=high.y {
                    for x in low.x..=high.x {
                        let mut index = self.heads[self.bucket(IVec3::new(x, y, z))];
                        while let Some(ball) = self.balls.get(index as usize) {
                            visit(ball);
                            index = self.next[index as usize];
                        }
                    }
                }
            }
        }
        false
    }
}

/// `count` directions that add up to nothing, and are well spread: round a circle if `flat`.
pub(super) fn spread_ways(count: u32, flat: bool) -> impl Iterator<Item = Vec3> {
    let round = |turns: f32| Vec2::from_angle(TAU * turns);
    // In 3D: opposite pairs on a spiral, and for an odd count three round the middle.
    let ring = if flat { count } else { 3 * (count % 2) };
    let pairs = (count - ring) / 2;
    let spiral = (0..pairs).map(move |pair| {
        let z = (pair as f32 + 0.5) / pairs as f32;
        (round(0.382 * pair as f32) * (1. - z * z).sqrt()).extend(z)
    });
    (0..ring)
        .map(move |index| round(index as f32 / ring as f32).extend(0.))
        .chain(spiral.flat_map(|way| [way, -way]))
}
