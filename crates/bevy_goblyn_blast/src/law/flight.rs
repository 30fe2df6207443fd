//! Falling, bouncing and coming to rest.

use bevy::prelude::*;

use super::space::BlastSpace;

/// A chunk rests once its next hop would take fewer seconds than this.
pub(crate) const SHORTEST_HOP: f32 = 0.05;

/// The shares of its speed that a chunk keeps when it hits the ground or a terrain. The default
/// keeps none.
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
    /// The share of speed into the surface (on a floor, vertical speed), from 0 to 0.95.
    pub vertical: f32,
    /// The share of speed along the surface, from 0 to 1.
    pub ground: f32,
}

/// What acts on a chunk in flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Forces {
    /// Downward, in units/s². It may be negative.
    pub gravity: f32,
    /// Per second.
    pub drag: f32,
    /// The velocity along the ground that drag pulls towards. An updraught is a part of `gravity`.
    pub wind: Vec2,
}

impl Forces {
    /// Whether a step with these stays finite. The game may have written anything in a chunk's traits.
    #[inline]
    pub fn are_usable(self) -> bool {
        (0.0..=Body::MAX_MAGNITUDE).contains(&self.drag) && self.gravity.abs() <= 1e15
    }
}

/// What forces with some drag do in one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drag {
    /// What gravity and wind take from [`Body::changing`].
    fall: Vec4,
    wind: Vec3A,
    /// The share of its velocity that a body loses.
    lost: f32,
    /// What a unit of velocity adds to its position.
    coast: f32,
}

impl Drag {
    #[inline]
    pub fn new(Forces { gravity, drag, wind }: Forces, dt: f32) -> Self {
        // The usual form, through the terminal velocity, loses its digits when the drag is small.
        let x = drag * dt;
        let lost = -ops::exp_m1(-x);
        let (coast, push) = if x < 0.1 {
            let series = 1. + x * (x * (1. / 12. - x / 60.) - 1. / 3.);
            (dt * (1. - x / 2. * series), dt * dt / 2. * series)
        } else {
            (lost / drag, (dt - lost / drag) / drag)
        };
        let blown = -wind * (drag * push);
        let fall = Vec4::new(gravity * coast, blown.x, blown.y, gravity * push);
        Self { fall, wind: wind.extend(0.).into(), lost, coast }
    }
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

/// A moment at which a body hit something.
pub(crate) struct Impact {
    pub position: Vec3,
    /// A terrain's normal, in the world. The ground has none.
    pub normal: Option<Vec3>,
    pub surface: Option<Entity>,
    pub speed: f32,
    pub rests: bool,
    /// Its velocity just before, and the seconds of the step that are left.
    pub velocity: Vec3,
    pub left: f32,
}

impl Body {
    /// The limit of a position or velocity. It is far past any setting, yet its square fits an `f32`.
    pub const MAX_MAGNITUDE: f32 = 1e18;

    /// Whether its position and velocity are within the limit. NaN is not.
    pub fn is_usable(&self) -> bool {
        let within = |vector: Vec3| vector.abs().cmple(Vec3::splat(Self::MAX_MAGNITUDE)).all();
        within(self.position) && within(self.velocity)
    }

    /// All true if it is above any ground, and the numbers that change are well within the limit.
    #[inline(always)]
    pub fn is_aloft(&self, space: BlastSpace) -> BVec4A {
        let most = Vec4::splat(Self::MAX_MAGNITUDE);
        let least = if space.is_weightless() { -most } else { (-most).with_w(0.) };
        self.changing().cmpge(least) & self.changing().cmple(most)
    }

    /// The body `dt` seconds later, if there were no ground.
    #[inline(always)]
    pub fn under(self, forces: Forces, dt: f32) -> Self {
        if forces.drag == 0. {
            self.after(forces.gravity, dt)
        } else {
            self.dragged(&Drag::new(forces, dt))
        }
    }

    /// [`under`](Self::under), with drag.
    #[inline(always)]
    pub fn dragged(self, &Drag { fall, wind, lost, coast }: &Drag) -> Self {
        let (fall, velocity) =
            (fall.with_x(fall.x + self.velocity.z * lost), Vec3A::from(self.velocity));
        let change = Vec4::from((0., self.velocity)) * coast - fall - self.rounding;
        let now = self.changing() + change;
        Self {
            position: now.yzw(),
            velocity: Vec3::from(velocity - (velocity - wind) * lost).with_z(now.x),
            rounding: (now - self.changing()) - change,
        }
    }

    /// [`under`](Self::under), with no drag.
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
        forces: Forces,
        bounce: Bounce,
        dt: f32,
        mut on_impact: impl FnMut(Impact),
    ) -> f32 {
        let mut left = dt;
        loop {
            let free = self.under(forces, left);
            let Some((time, speed)) = self.impact_within(left, forces, free) else {
                *self = free;
                return dt;
            };
            left -= time;
            let (landed, climb) = (self.under(forces, time), speed * bounce.vertical);
            *self = Self {
                position: landed.position.with_z(0.),
                velocity: (landed.velocity.xy() * bounce.ground).extend(climb),
                rounding: landed.rounding.with_x(0.).with_w(0.),
            };
            let rests = 2. * climb <= SHORTEST_HOP * forces.gravity;
            on_impact(Impact {
                position: self.position,
                normal: None,
                surface: None,
                speed,
                rests,
                velocity: landed.velocity,
                left,
            });
            if rests {
                return dt - left;
            }
        }
    }

    /// When the body reaches the ground, and its downward speed then, if that is within `seconds`.
    /// `end` is where it would be after them.
    fn impact_within(&self, seconds: f32, forces: Forces, end: Self) -> Option<(f32, f32)> {
        let height = |time| self.under(forces, time).position.z;
        // One that gravity lifts may dip under the ground and be out again within a step.
        let dips = forces.gravity < 0. && self.velocity.z < 0. && end.velocity.z > 0.;
        let turn =
            dips.then(|| last_time(seconds, |time| self.under(forces, time).velocity.z < 0.));
        if turn.map_or(end.position.z, height) >= 0. {
            return None;
        }
        if forces.drag == 0. && forces.gravity >= 0. {
            let (time, speed) = self.next_impact(forces.gravity);
            return Some((time.min(seconds), speed));
        }
        let time = last_time(turn.unwrap_or(seconds), |time| height(time) >= 0.);
        Some((time, (-self.under(forces, time).velocity.z).max(0.)))
    }

    /// With no drag: the seconds until the body reaches the ground, and its downward speed then.
    fn next_impact(&self, gravity: f32) -> (f32, f32) {
        let (height, climb) = (self.position.z.max(0.), self.velocity.z);
        let speed = (climb * climb + 2. * gravity * height).sqrt();
        // Two forms of one root. Each is used where the other would subtract nearly equal numbers.
        let time =
            if climb < 0. { 2. * height / (speed - climb) } else { (speed + climb) / gravity };
        (time.max(0.), speed)
    }
}

/// The last time before `end` at which something `holds` that holds at first and then stops.
fn last_time(end: f32, holds: impl Fn(f32) -> bool) -> f32 {
    // Positive numbers are in the order of their bits, so 31 halvings are exact at any scale.
    let (mut yes, mut no) = (0u32, end.abs().to_bits());
    while yes + 1 < no {
        let middle = yes.midpoint(no);
        *(if holds(f32::from_bits(middle)) { &mut yes } else { &mut no }) = middle;
    }
    f32::from_bits(yes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_long_step_holds_every_bounce() {
        let mut body =
            Body { position: Vec3::ZERO, velocity: Vec3::new(10., 0., 8.), rounding: Vec4::ZERO };
        let mut speeds = Vec::new();
        let airborne = body.fly(
            Forces { gravity: 16., ..default() },
            Bounce { vertical: 0.5, ground: 1. },
            100.,
            |impact| speeds.push(impact.speed),
        );
        assert_eq!(speeds, [8., 4., 2., 1., 0.5]);
        assert_eq!((airborne, body.position), (1.9375, Vec3::X * 19.375));
    }
}
