//! Free fall, in closed form.

use bevy::prelude::*;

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
    /// All that acts but the drag on a body's own velocity.
    #[inline]
    pub fn acceleration(self) -> Vec3 {
        (self.wind * self.drag).extend(-self.gravity)
    }

    /// Whether a step with these stays finite. The game may have written anything in a chunk's
    /// traits.
    #[inline]
    pub fn are_usable(self) -> bool {
        (0.0..=Body::MAX_MAGNITUDE).contains(&self.drag) && self.gravity.abs() <= 1e15
    }
}

/// A point in free fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub position: Vec3,
    pub velocity: Vec3,
    /// The rounding error in the vertical velocity, and in the position. The next step takes it off
    /// again (Kahan summation), which keeps many short steps as exact as one long one.
    pub rounding: Vec4,
}

/// A moment at which a body touched a surface.
#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub position: Vec3,
    /// In the world.
    pub normal: Vec3,
    pub surface: Option<Entity>,
    /// The body's velocity just before.
    pub arrives: Vec3,
    pub rebound: Rebound,
    /// The seconds of the step that are left.
    pub seconds_left: f32,
}

/// What a touch does to a body.
#[derive(Clone, Copy)]
pub(crate) struct Rebound {
    pub velocity: Vec3,
    /// Into the surface, before the touch.
    pub speed: f32,
    /// Sliding is a run of tiny hops, which lose no speed along the surface and are not landings.
    pub slides: bool,
    pub rests: bool,
}

impl Body {
    /// The limit of a position or velocity. It is far past any setting, yet its square fits an
    /// `f32`.
    pub const MAX_MAGNITUDE: f32 = 1e18;

    pub fn new(position: Vec3, velocity: Vec3) -> Self {
        Self { position, velocity, rounding: Vec4::ZERO }
    }

    /// Whether its position and velocity are within the limit. NaN is not.
    #[inline]
    pub fn is_usable(&self) -> bool {
        let within = |vector: Vec3| vector.abs().cmple(Vec3::splat(Self::MAX_MAGNITUDE)).all();
        within(self.position) && within(self.velocity)
    }

    /// The body some `seconds` later, if it meets nothing.
    #[inline]
    pub fn after(self, forces: Forces, seconds: f32) -> Self {
        let drag = forces.drag;
        // What a unit of velocity adds to the position, and what a unit of acceleration does.
        let (coast, push);
        let x = drag * seconds;
        if drag == 0. {
            coast = seconds;
            push = seconds * seconds / 2.;
        } else if x < 0.5 {
            // The usual form, through the terminal velocity, loses its digits when the drag is
            // small.
            let tail = 1. / 360. + x * (x * (1. / 20_160.) - 1. / 2520.);
            let series =
                (1. - x * (1. / 3.)) + x * x * ((1. / 12. - x * (1. / 60.)) + x * x * tail);
            coast = seconds * (1. - x / 2. * series);
            push = seconds * seconds / 2. * series;
        } else {
            coast = -ops::exp_m1(-x) / drag;
            push = (seconds - coast) / drag;
        }
        let velocity = self.velocity;
        let acceleration = forces.acceleration();
        let gained = acceleration * coast - velocity * (drag * coast);
        let moved = velocity * coast + acceleration * push;

        let before = Vec4::from((self.velocity.z, self.position));
        let change = Vec4::from((gained.z, moved)) - self.rounding;
        let now = before + change;
        Self {
            position: now.yzw(),
            velocity: (velocity + gained).with_z(now.x),
            rounding: (now - before) - change,
        }
    }

    /// The height at which the body stops rising, or has risen to after some `seconds`.
    pub fn peak(self, forces: Forces, seconds: f32) -> f32 {
        let rises = |time| self.after(forces, time).velocity.z > 0.;
        let time = match (self.velocity.z > 0., rises(seconds)) {
            (false, _) => 0.,
            (true, true) => seconds,
            (true, false) => last_time(seconds, rises),
        };
        self.after(forces, time).position.z
    }

    /// When the body comes down to a height of `ground`, if that is within `seconds`. `end` is the
    /// body after them.
    #[inline]
    pub fn landing_time(
        self,
        forces: Forces,
        ground: f32,
        seconds: f32,
        end: &Self,
    ) -> Option<f32> {
        let mut falls_until = seconds;
        let mut lowest = end.position.z;
        if end.velocity.z > 0. {
            if self.velocity.z >= 0. {
                return None;
            }
            // A body that gravity lifts may dip under the ground, and be out again within a step.
            falls_until = last_time(seconds, |time| self.after(forces, time).velocity.z < 0.);
            lowest = self.after(forces, falls_until).position.z;
        }
        (lowest < ground).then(|| self.time_to_fall(forces, ground, falls_until))
    }

    /// The seconds until the body comes down to `ground`, which it is known to within `seconds`.
    fn time_to_fall(self, forces: Forces, ground: f32, seconds: f32) -> f32 {
        if forces.drag != 0. || forces.gravity <= 0. {
            return last_time(seconds, |time| {
                let body = self.after(forces, time);
                body.position.z >= ground || body.velocity.z > 0.
            });
        }
        let height = self.position.z - ground;
        let climb = self.velocity.z;
        let speed = (climb * climb + 2. * forces.gravity * height).max(0.).sqrt();
        // Two forms of one root. Each is used where the other would subtract nearly equal numbers.
        let time = if climb < 0. {
            2. * height / (speed - climb)
        } else {
            (speed + climb) / forces.gravity
        };
        time.max(0.).min(seconds)
    }
}

/// The last time before `end` at which something `holds` that holds at first and then stops.
fn last_time(end: f32, holds: impl Fn(f32) -> bool) -> f32 {
    // Positive numbers are in the order of their bits, so 31 halvings are exact at any scale.
    let mut yes = 0u32;
    let mut no = end.abs().to_bits();
    while yes + 1 < no {
        let middle = yes.midpoint(no);
        if holds(f32::from_bits(middle)) {
            yes = middle;
        } else {
            no = middle;
        }
    }
    f32::from_bits(yes)
}
