//! Searches among moving balls, and the ways that a rock's parts go.

use core::f32::consts::TAU;

use bevy::{math::bounding::Aabb3d, prelude::*};
use bevy_rubble_core::internal::{Branch, Sweep, Tree, sort_key, vector_key};

/// A rock, where it is now.
pub(super) struct Ball {
    pub entity: Entity,
    pub field: Entity,
    pub center: Vec3,
    pub radius: f32,
    /// How far it came in the last step.
    pub moved: Vec3,
}

impl Ball {
    /// From its edge to `point`. Inside, the distance is negative.
    fn distance(&self, point: Vec3) -> f32 {
        point.distance(self.center) - self.radius
    }

    /// The fraction of the last step at which a ball of `radius` first touched it.
    fn touch(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        let start = (from - self.center + self.moved).as_dvec3();
        let step = (to - from - self.moved).as_dvec3();
        let reach = f64::from(self.radius + radius);
        let outside = start.length_squared() - reach * reach;
        if outside <= 0. {
            return Some(0.);
        }

        let closing = -start.dot(step);
        let square = closing * closing - step.length_squared() * outside;
        let fraction = (outside / (closing + square.sqrt())) as f32;
        (closing > 0. && fraction <= 1.).then_some(fraction)
    }
}

/// A ball that a search has found. The fields order finds, so that the order of Bevy's tables never
/// does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Find {
    /// The sort key of its distance, or of the fraction of a cast.
    pub measure: u32,
    center: (u64, u32),
    pub entity: Entity,
}

impl Find {
    /// What no find with this `measure` comes before.
    fn first_at(measure: f32) -> Self {
        Self { measure: sort_key(measure), center: (0, 0), entity: Entity::PLACEHOLDER }
    }
}

/// Balls that are all in 2D, where every z counts as 0, or all in 3D.
#[derive(Default)]
pub(super) struct Balls {
    balls: Vec<Ball>,
    /// A box for each, around all that it has passed through in the last step.
    tree: Tree,
    /// What points are multiplied by.
    axes: Vec3,
}

impl Balls {
    pub fn new(mut balls: Vec<Ball>, axes: Vec3) -> Self {
        for ball in &mut balls {
            ball.center *= axes;
            ball.moved *= axes;
        }
        let boxes = balls.iter().map(|ball| {
            let rounding = 1e-6 * ball.center.abs().max_element();
            Aabb3d::new(
                ball.center - ball.moved / 2.,
                ball.moved.abs() / 2. + ball.radius + rounding,
            )
        });
        Self { tree: Tree::new(boxes), balls, axes }
    }

    /// A ball as a find, if it is of the wanted `field` and has a `measure`.
    fn find(
        &self,
        index: usize,
        field: Option<Entity>,
        measure: impl Fn(&Ball) -> Option<f32>,
    ) -> Option<Find> {
        let ball = &self.balls[index];
        if field.is_some_and(|field| field != ball.field) {
            return None;
        }
        Some(Find {
            measure: sort_key(measure(ball)?),
            center: vector_key(ball.center),
            entity: ball.entity,
        })
    }

    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32, field: Option<Entity>) -> Option<Find> {
        let [from, to] = [from, to].map(|point| point * self.axes);
        let way = Sweep::new(from, to, Vec3::splat(radius));
        self.tree.least(
            |branch| way.entry(&branch.bounds).map(Find::first_at),
            |index| self.find(index, field, |ball| ball.touch(from, to, radius)),
        )
    }

    pub fn within(&self, point: Vec3, radius: f32, field: Option<Entity>, found: &mut Vec<Find>) {
        let point = point * self.axes;
        let distance =
            |ball: &Ball| Some(ball.distance(point)).filter(|&distance| distance <= radius);
        let area = Aabb3d::new(point, Vec3::splat(radius));
        self.tree.overlapping(area, |index| found.extend(self.find(index, field, distance)));
    }

    pub fn nearest(&self, point: Vec3, field: Option<Entity>) -> Option<Find> {
        let point = point * self.axes;
        let least_in = |branch: &Branch| {
            // A point in the branch's box may be at any depth in one of its balls.
            let gap = branch.bounds.closest_point(point).distance(point.into());
            Some(Find::first_at(if gap > 0. { gap } else { f32::NEG_INFINITY }))
        };
        self.tree
            .least(least_in, |index| self.find(index, field, |ball| Some(ball.distance(point))))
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
