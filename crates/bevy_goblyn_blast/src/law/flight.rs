//! Falling, bouncing and coming to rest.

use bevy::prelude::*;

use super::space::BlastSpace;

/// A chunk rests once its next hop would take fewer seconds than this.
const SHORTEST_HOP: f32 = 0.05;

/// The shares of its speed that a chunk keeps when it hits the ground. The default keeps none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct Bounce {
    /// The share of vertical speed, from 0 to 0.95.
    pub vertical: f32,
    /// The share of speed along the ground, from 0 to 1.
    pub ground: f32,
}

/// A point in free fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub position: Vec3,
    pub velocity: Vec3,
    /// The rounding error in [`Self::changing`]. The next step takes it off again (Kahan
    /// summation), which keeps many short steps as exact as one long one.
    pub rounding: Vec4,
}

/// A moment at which a body hit the ground.
pub(crate) struct Impact {
    pub position: Vec3,
    pub speed: f32,
    pub rests: bool,
}

impl Body {
    /// The limit of a position or velocity. It is far past any setting, yet its square fits an `f32`.
    pub const MAX_MAGNITUDE: f32 = 1e18;

    /// Whether its position and velocity are within the limit. NaN is not.
    pub fn is_usable(&self) -> bool {
        let within = |vector: Vec3| vector.abs().cmple(Vec3::splat(Self::MAX_MAGNITUDE)).all();
        within(self.position) && within(self.velocity)
    }

    /// All true if it is above any ground, and the numbers that change are within the limit.
    #[inline(always)]
    pub fn is_aloft(&self, space: BlastSpace) -> BVec4A {
        let most = Vec4::splat(Self::MAX_MAGNITUDE);
        let least = if space.is_weightless() { -most } else { (-most).with_w(0.) };
        self.changing().cmpge(least) & self.changing().cmple(most)
    }

    /// The body `dt` seconds later, if there were no ground.
    #[inline(always)]
    pub fn after(self, gravity: f32, dt: f32) -> Self {
        let fall = Vec4::new(gravity * dt, 0., 0., gravity * dt * dt / 2.);
        let change = Vec4::from((0., self.velocity)) * dt - fall - self.rounding;
        let now = self.changing() + change;
        Self {
            position: now.yzw(),
            velocity: self.velocity.with_z(now.x),
            rounding: (now - self.changing()) - change,
        }
    }

    /// The four numbers that change in flight: the z velocity, then the position.
    #[inline(always)]
    pub fn changing(&self) -> Vec4 {
        Vec4::from((self.velocity.z, self.position))
    }

    /// Flies for `dt` seconds over the ground, and returns how many of them it spent in the air.
    pub fn fly(
        &mut self,
        gravity: f32,
        bounce: Bounce,
        dt: f32,
        mut on_impact: impl FnMut(Impact),
    ) -> f32 {
        let mut left = dt;
        loop {
            let free = self.after(gravity, left);
            if free.position.z >= 0. {
                *self = free;
                return dt;
            }
            let (time, speed) = self.next_impact(gravity);
            let time = time.min(left);
            left -= time;
            let (landed, climb) = (self.after(gravity, time), speed * bounce.vertical);
            *self = Self {
                position: landed.position.with_z(0.),
                velocity: (landed.velocity.xy() * bounce.ground).extend(climb),
                rounding: landed.rounding.with_x(0.).with_w(0.),
            };
            let rests = 2. * climb <= SHORTEST_HOP * gravity;
            on_impact(Impact { position: self.position, speed, rests });
            if rests {
                return dt - left;
            }
        }
    }

    /// The seconds until the body reaches the ground, and its downward speed then.
    pub fn next_impact(&self, gravity: f32) -> (f32, f32) {
        let (height, climb) = (self.position.z.max(0.), self.velocity.z);
        let speed = (climb * climb + 2. * gravity * height).sqrt();
        // Two forms of one root. Each is used where the other would subtract nearly equal numbers.
        let time =
            if climb < 0. { 2. * height / (speed - climb) } else { (speed + climb) / gravity };
        (time.max(0.), speed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_long_step_holds_every_bounce() {
        let mut body =
            Body { position: Vec3::ZERO, velocity: Vec3::new(10., 0., 8.), rounding: Vec4::ZERO };
        let mut speeds = Vec::new();
        let airborne = body.fly(16., Bounce { vertical: 0.5, ground: 1. }, 100., |impact| {
            speeds.push(impact.speed)
        });
        assert_eq!(speeds, [8., 4., 2., 1., 0.5]);
        assert_eq!((airborne, body.position), (1.9375, Vec3::X * 19.375));
    }
}
