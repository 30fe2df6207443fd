//! The order of the plugins' systems, and of things within a step.

use core::{cmp::Ordering, fmt::Debug};

use bevy::{
    app::AnimationSystems,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

/// Orders the two plugins without either knowing the other. Blasts hit rocks where they now are.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Simulation {
    /// Holds the rockfield's systems.
    Rocks,
    /// Holds the blasts' systems.
    Blasts,
}

/// Places both simulations in `schedule`.
pub fn order_simulations(app: &mut App, schedule: InternedScheduleLabel) {
    let both = (Simulation::Rocks, Simulation::Blasts).chain();
    if schedule == PostUpdate.intern() {
        let both = both.after(AnimationSystems).before(TransformSystems::Propagate);
        app.configure_sets(schedule, both);
    } else {
        app.configure_sets(schedule, both);
    }
}

/// An order on values of any type, for ties that position leaves. Slow unless they are equal.
pub fn by_value<T: Debug + PartialEq>(a: &T, b: &T) -> Ordering {
    if a == b { Ordering::Equal } else { format!("{a:?}").cmp(&format!("{b:?}")) }
}

/// An integer that sorts as the number does.
#[inline]
pub fn sort_key(number: f32) -> u32 {
    let bits = number.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

#[cfg(test)]
mod tests {
    #[test]
    fn sort_keys_keep_the_order_of_numbers() {
        let numbers = [f32::NEG_INFINITY, -2.5, -1e-30, 0., 1e-30, 1., 2.5, f32::MAX];
        assert!(numbers.map(super::sort_key).is_sorted_by(|a, b| a < b));
    }
}
