//! The setting for a field's velocities.

use bevy::prelude::*;
#[cfg(feature = "presets")]
use bevy_rubble_core::internal::deserialize_vec2_or_vec3;
use bevy_rubble_core::{
    Span,
    internal::{Checked, NON_NEGATIVE, Ron, check, check_span, check_vector},
};

use crate::law::Velocities;

/// The velocities of a field's rocks, in world units/s. A 2D field ignores z.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// let mut rain = Rockfield::new(500);
/// let speed = (600.0..=900.0).into();
/// rain.velocity = RockVelocity::Heading { direction: Vec3::new(1., -4., 0.), speed };
/// ```
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub enum RockVelocity {
    /// Uniform on each axis.
    Between {
        /// The lowest value on each axis.
        #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
        min: Vec3,
        /// The highest value on each axis.
        #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
        max: Vec3,
    },
    /// All one way, like rain.
    Heading {
        /// The way that rocks go. Any length but zero will do.
        #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
        direction: Vec3,
        /// Their speeds.
        speed: Span,
    },
    /// Every way equally, at a speed that is uniform among the rocks in view.
    AnyDirection {
        /// Their speeds.
        speed: Span,
    },
}

impl Default for RockVelocity {
    fn default() -> Self {
        Self::Between { min: Vec3::splat(-60.), max: Vec3::splat(60.) }
    }
}

impl RockVelocity {
    pub(crate) fn validate(&self) -> Checked {
        match *self {
            Self::Between { min, max } => {
                check_vector("velocity.min", min)?;
                check_vector("velocity.max", max)?;
                let value = format_args!("Between(min: {}, max: {})", Ron(min), Ron(max));
                check(
                    min.cmple(max).all(),
                    "velocity",
                    value,
                    "a min no greater than its max on each axis",
                )?;
            }
            Self::Heading { direction, speed } => {
                let points = direction.try_normalize().is_some();
                check(points, "velocity.direction", Ron(direction), "finite and not zero")?;
                check_span("velocity.speed", speed, NON_NEGATIVE)?;
            }
            Self::AnyDirection { speed } => check_span("velocity.speed", speed, NON_NEGATIVE)?,
        }
        Ok(())
    }

    pub(crate) fn to_law(&self, flat: bool) -> Velocities {
        let project = |vector: Vec3| if flat { vector.with_z(0.) } else { vector };
        match *self {
            Self::Between { min, max } => {
                Velocities::Between { from: project(min), to: project(max), on_line: false }
            }
            Self::Heading { direction, speed } => {
                let direction = project(direction).normalize_or_zero();
                Velocities::Between {
                    from: direction * speed.min,
                    to: direction * speed.max,
                    on_line: true,
                }
            }
            Self::AnyDirection { speed } => Velocities::Round { speed, flat },
        }
    }
}
