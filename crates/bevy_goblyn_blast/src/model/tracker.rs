//! Follows an entity that the game moves: a box, a collider, an emitter or a magnet.
//!
//! There are two clocks, of frames and of fixed ticks. An entity that moves by one while the plugin
//! steps by the other seems to stand still in some steps, and to race in others. So it is sampled
//! as each tick starts and ends, and if it has moved only by the other clock, its speed is measured
//! by that one.

use bevy::{
    ecs::entity::{ComponentCloneCtx, SourceComponent},
    prelude::*,
};

use crate::law::Pose;

/// How far the two clocks have come since the last step.
#[derive(Resource, Default)]
pub(crate) struct Clocks {
    /// Whether a fixed tick is under way.
    pub is_in_tick: bool,
    pub tick_seconds: f32,
    pub frame_seconds: f32,
}

/// How fast a vector changes, by the clock that changes it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
struct Rate {
    per_second: Vec3,
    /// The vector when it was last sampled, and where it has changed since the last step.
    sample: Vec3,
    changed_in_tick: bool,
    changed_between_ticks: bool,
    /// Whether the last change came only by the clock that the plugin does not step by.
    follows_other_clock: bool,
    /// Whether it changed by the plugin's own clock in the last step.
    changed_by_own_clock: bool,
}

impl Rate {
    fn sample(&mut self, value: Vec3, is_in_tick: bool) {
        if value != self.sample {
            self.sample = value;
            self.changed_in_tick |= is_in_tick;
            self.changed_between_ticks |= !is_in_tick;
        }
    }

    /// Ends a step of some `seconds`, in which the vector has changed by `change`.
    fn measure(&mut self, change: impl FnOnce() -> Vec3, seconds: f32, clocks: &Clocks) {
        let in_tick = core::mem::take(&mut self.changed_in_tick);
        let between_ticks = core::mem::take(&mut self.changed_between_ticks);
        let has_changed = in_tick || between_ticks;
        let by_own_clock = if clocks.is_in_tick { in_tick } else { between_ticks };
        // Easing may put an entity just where the last tick did, so one step does not settle it.
        let just_before = core::mem::replace(&mut self.changed_by_own_clock, by_own_clock);
        if has_changed {
            self.follows_other_clock = !by_own_clock && !just_before;
        }
        let other_seconds =
            if clocks.is_in_tick { clocks.frame_seconds } else { clocks.tick_seconds };
        let seconds = if self.follows_other_clock { other_seconds } else { seconds };
        // While its clock stands, it keeps the rate that it had.
        if seconds > 0. {
            self.per_second = if has_changed { change() / seconds } else { Vec3::ZERO };
        }
    }
}

/// Where an entity is, where it was at the start of this step, and how fast it moves.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(clone_behavior = Custom(start_afresh))]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Tracker {
    /// `None` until it has first been tracked.
    pose: Option<Pose>,
    /// The step that it was last tracked in, if that is known.
    step: Option<u32>,
    /// Whether the origin has been shifted since.
    is_shifted: bool,
    velocity: Rate,
    spin: Rate,
    /// `None` if it was not there in the last step: if it is new, a clone or enabled again.
    #[reflect(ignore)]
    pub from: Option<Pose>,
    /// Whether it has come to where it is without passing through what lies between.
    #[reflect(ignore)]
    pub has_jumped: bool,
}

/// A clone has not come from where its original was.
fn start_afresh(_: &SourceComponent, clone: &mut ComponentCloneCtx) {
    clone.write_target_component(Tracker::default());
}

impl Tracker {
    /// The tracker of an entity that is first seen in this `step`.
    pub fn new(pose: Pose, step: u32) -> Self {
        let mut tracker = Self::default();
        tracker.follow(pose, step, 0., &default());
        tracker
    }

    pub fn pose(&self) -> Pose {
        self.pose.unwrap_or_default()
    }

    /// Where its way through this step starts.
    pub fn start(&self) -> Pose {
        self.from.filter(|_| !self.has_jumped).unwrap_or(self.pose())
    }

    /// In world units for each second of the plugin's clock.
    pub fn velocity(&self) -> Vec3 {
        self.velocity.per_second
    }

    /// About the world's axes, in radians for each such second.
    pub fn spin(&self) -> Vec3 {
        self.spin.per_second
    }

    /// Notes whether it has moved since it was last sampled.
    pub fn sample(&mut self, pose: &Pose, is_in_tick: bool) {
        self.velocity.sample(pose.position, is_in_tick);
        self.spin.sample(pose.attitude(), is_in_tick);
    }

    /// Brings it up to a `step` of some `seconds`.
    pub fn follow(&mut self, pose: Pose, step: u32, seconds: f32, clocks: &Clocks) {
        let was_tracked = self.step.replace(step).is_none_or(|last| last.wrapping_add(1) == step);
        self.from = self.pose.replace(pose).filter(|from| was_tracked && from.is_usable());
        let from = self.from.unwrap_or(pose);

        self.sample(&pose, clocks.is_in_tick);
        self.velocity.measure(|| pose.position - from.position, seconds, clocks);
        self.spin.measure(|| from.turn_to(&pose), seconds, clocks);

        self.has_jumped = false;
        let is_shifted = core::mem::take(&mut self.is_shifted);
        if self.from.is_none() || is_shifted || (seconds == 0. && from != pose) {
            self.jump();
        }
    }

    /// Makes this step's motion a jump, which passes on no speed.
    pub fn jump(&mut self) {
        self.has_jumped = true;
        for rate in [&mut self.velocity, &mut self.spin] {
            rate.per_second = Vec3::ZERO;
            rate.changed_by_own_clock = false;
        }
    }

    /// Follows a load, which has made the step that was `old` the `new` one.
    #[cfg(feature = "saving")]
    pub fn renumber(&mut self, old: u32, new: u32) {
        if self.step == Some(old) {
            self.step = Some(new);
        }
    }

    /// Follows a shift of the origin.
    pub fn shift(&mut self, offset: Vec3) {
        if let Some(pose) = &mut self.pose {
            pose.position += offset;
        }
        self.is_shifted = true;
    }
}
