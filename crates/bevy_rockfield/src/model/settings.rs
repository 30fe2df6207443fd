//! A field's settings.

use core::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_rubble_core::{
    InvalidSetting, Span,
    internal::checks::{
        ANY_SIGN, MAX_MAGNITUDE, NON_NEGATIVE, Ron, check, check_number, check_span, check_vector,
    },
};

use super::{ownership::despawn_rocks_with_field, state::RockfieldState, view::RockfieldView};
use crate::law::Velocities;

/// Keeps rocks drifting through a [`RockfieldView`]. Despawn it, and its rocks go too.
///
/// Settings may change at any time. They apply to rocks that enter from then on, so nothing in
/// sight appears, jumps or vanishes. A field with a bad setting logs one error and holds still.
///
/// Each rock is an entity with [`Rock`](crate::Rock) and [`Drift`](crate::Drift).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn setup(mut commands: Commands) {
///     commands.spawn(Camera2d);
///     commands.spawn(
///         Rockfield::new(25)
///             .with_velocity(Vec2::new(-200., -50.), Vec2::new(-100., 50.))
///             .with_radius(8.0..=24.0)
///             .with_clear_zone(Vec3::ZERO, 150.),
///     );
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[require(RockfieldView, RockfieldState)]
#[cfg_attr(feature = "sprites", require(bevy_rubble_core::Look))]
#[component(on_remove = despawn_rocks_with_field)]
#[cfg_attr(
    feature = "presets",
    derive(Asset, serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub struct Rockfield {
    amount: Amount,
    /// The velocities that rocks are drawn from. Default: -60 to 60 units/s on each axis.
    pub velocity: RockVelocity,
    /// Rocks' radii, in world units. Default: 12 to 32.
    pub radius: Span,
    /// Rocks' spin in radians/s: about z in 2D, about a random axis in 3D. Default: -1 to 1.
    pub spin: Span,
    /// Whether rocks point their +x along their velocity and do not spin. Default: `false`.
    pub face_velocity: bool,
    /// The z that rocks are spread over in 2D, which sets their drawing order. At one z, rocks
    /// that overlap have no set order. Default: 0 to 0.
    pub depth: Span,
    /// The share of the view's motion that the rocks show: under 1 looks far away, and 0 follows
    /// the view. Default: 1.
    pub parallax: f32,
    /// How much further out rocks enter and leave, in world units, beyond the 1.42 radii that keep
    /// square art out of sight. Default: 0.
    pub margin: f32,
    /// Whether the view starts full. Default: `true`.
    pub prewarm: bool,
    clear_zone: Option<ClearZone>,
    /// Whether rocks that the game destroys are made up for through the edges. Default: `false`.
    pub refill: bool,
    /// The seed, read when the field starts. Default: the next from [`RubbleRng`](crate::RubbleRng).
    pub seed: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_rockfield"]
enum Amount {
    Count(u32),
    Density(f32),
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Default)]
#[type_path = "bevy_rockfield"]
struct ClearZone {
    #[cfg_attr(
        feature = "presets",
        serde(deserialize_with = "bevy_rubble_core::internal::presets::deserialize_vec2_or_vec3")
    )]
    center: Vec3,
    radius: f32,
}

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
        #[cfg_attr(
            feature = "presets",
            serde(
                deserialize_with = "bevy_rubble_core::internal::presets::deserialize_vec2_or_vec3"
            )
        )]
        min: Vec3,
        /// The highest value on each axis.
        #[cfg_attr(
            feature = "presets",
            serde(
                deserialize_with = "bevy_rubble_core::internal::presets::deserialize_vec2_or_vec3"
            )
        )]
        max: Vec3,
    },
    /// All one way, like rain.
    Heading {
        /// The way that rocks go. Any length but zero will do.
        #[cfg_attr(
            feature = "presets",
            serde(
                deserialize_with = "bevy_rubble_core::internal::presets::deserialize_vec2_or_vec3"
            )
        )]
        direction: Vec3,
        /// Their speeds.
        speed: Span,
    },
}

impl Default for RockVelocity {
    fn default() -> Self {
        Self::Between { min: Vec3::splat(-60.), max: Vec3::splat(60.) }
    }
}

impl Default for Rockfield {
    /// A field of 40 rocks.
    fn default() -> Self {
        Self::new(40)
    }
}

impl Rockfield {
    /// The most rocks that a field may keep, in view and around it. At this many it logs one
    /// error, and lets rocks in only as others leave.
    pub const MAX_ROCKS: u32 = 2_000_000;

    /// A field with a mean of `count` rocks' centres in its (first) view.
    pub fn new(count: u32) -> Self {
        Self {
            amount: Amount::Count(count),
            velocity: default(),
            radius: (12.0..=32.0).into(),
            spin: (-1.0..=1.0).into(),
            face_velocity: false,
            depth: default(),
            parallax: 1.,
            margin: 0.,
            prewarm: true,
            clear_zone: None,
            refill: false,
            seed: None,
        }
    }

    /// A field with `density` rocks in a square (in 3D, cubic) unit. Best for games that zoom.
    pub fn from_density(density: f32) -> Self {
        Self { amount: Amount::Density(density), ..default() }
    }

    /// The mean number of rocks in view, unless the field has a density.
    pub fn count(&self) -> Option<u32> {
        match self.amount {
            Amount::Count(count) => Some(count),
            Amount::Density(_) => None,
        }
    }

    /// The rocks in a square or cubic unit, unless the field has a count.
    pub fn density(&self) -> Option<f32> {
        match self.amount {
            Amount::Count(_) => None,
            Amount::Density(density) => Some(density),
        }
    }

    /// Changes to a count, which is reached within a few crossings. 0 lets the field drain.
    pub fn set_count(&mut self, count: u32) {
        self.amount = Amount::Count(count);
    }

    /// Changes to a density, which is reached within a few crossings.
    pub fn set_density(&mut self, density: f32) {
        self.amount = Amount::Density(density);
    }

    /// The centre and radius of the disc or ball that prewarming leaves empty, in world units.
    pub fn clear_zone(&self) -> Option<(Vec3, f32)> {
        self.clear_zone.as_ref().map(|zone| (zone.center, zone.radius))
    }

    /// Moves the clear zone, for the next [`RestartRockfield`](crate::RestartRockfield).
    pub fn set_clear_zone(&mut self, center: Vec3, radius: f32) {
        self.clear_zone = Some(ClearZone { center, radius });
    }

    /// Lets prewarming fill the whole view again.
    pub fn remove_clear_zone(&mut self) {
        self.clear_zone = None;
    }

    /// Draws velocities from `min` to `max` on each axis, in units/s.
    #[must_use]
    pub fn with_velocity(self, min: Vec2, max: Vec2) -> Self {
        self.with_velocity_3d(min.extend(0.), max.extend(0.))
    }

    /// Draws velocities from `min` to `max` on three axes, in units/s.
    #[must_use]
    pub fn with_velocity_3d(self, min: Vec3, max: Vec3) -> Self {
        Self { velocity: RockVelocity::Between { min, max }, ..self }
    }

    /// Sends every rock along `direction`, at a `speed` in units/s.
    #[must_use]
    pub fn with_heading(self, direction: Vec3, speed: RangeInclusive<f32>) -> Self {
        Self { velocity: RockVelocity::Heading { direction, speed: speed.into() }, ..self }
    }

    /// Keeps prewarmed rocks wholly out of a disc or ball, in world units. Default: none.
    #[must_use]
    pub fn with_clear_zone(self, center: Vec3, radius: f32) -> Self {
        Self { clear_zone: Some(ClearZone { center, radius }), ..self }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: RangeInclusive<f32>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// Sets [`spin`](Self::spin).
    #[must_use]
    pub fn with_spin(self, spin: RangeInclusive<f32>) -> Self {
        Self { spin: spin.into(), ..self }
    }

    /// Sets [`face_velocity`](Self::face_velocity).
    #[must_use]
    pub fn with_face_velocity(self, face_velocity: bool) -> Self {
        Self { face_velocity, ..self }
    }

    /// Sets [`depth`](Self::depth).
    #[must_use]
    pub fn with_depth(self, depth: RangeInclusive<f32>) -> Self {
        Self { depth: depth.into(), ..self }
    }

    /// Sets [`parallax`](Self::parallax).
    #[must_use]
    pub fn with_parallax(self, parallax: f32) -> Self {
        Self { parallax, ..self }
    }

    /// Sets [`margin`](Self::margin).
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Sets [`prewarm`](Self::prewarm).
    #[must_use]
    pub fn with_prewarm(self, prewarm: bool) -> Self {
        Self { prewarm, ..self }
    }

    /// Sets [`refill`](Self::refill).
    #[must_use]
    pub fn with_refill(self, refill: bool) -> Self {
        Self { refill, ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Returns the error that the plugin would log for these settings.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        match self.amount {
            Amount::Count(count) => check(
                count <= Self::MAX_ROCKS,
                "amount",
                format_args!("Count({count})"),
                format_args!("at most Count({})", Self::MAX_ROCKS),
            )?,
            Amount::Density(density) => check(
                NON_NEGATIVE.contains(&density),
                "amount",
                format_args!("Density({})", Ron(density)),
                format_args!("from Density(0.0) to Density({})", Ron(MAX_MAGNITUDE)),
            )?,
        }
        match self.velocity {
            RockVelocity::Between { min, max } => {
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
            RockVelocity::Heading { direction, speed } => {
                let points = direction.try_normalize().is_some();
                check(points, "velocity.direction", Ron(direction), "finite and not zero")?;
                check_span("velocity.speed", speed, NON_NEGATIVE)?;
            }
        }
        if let Some(zone) = &self.clear_zone {
            check_vector("clear_zone.center", zone.center)?;
            check_number("clear_zone.radius", zone.radius, NON_NEGATIVE)?;
        }
        check_span("radius", self.radius, NON_NEGATIVE)?;
        check_span("spin", self.spin, ANY_SIGN)?;
        check_span("depth", self.depth, ANY_SIGN)?;
        check_number("parallax", self.parallax, NON_NEGATIVE)?;
        check_number("margin", self.margin, NON_NEGATIVE)
    }

    /// The density that gives this field's amount, where a count is spread over `measure`.
    pub(crate) fn density_over(&self, measure: f64) -> f64 {
        match self.amount {
            Amount::Count(count) => f64::from(count) / measure,
            Amount::Density(density) => density.into(),
        }
    }

    pub(crate) fn velocities(&self, flat: bool) -> Velocities {
        let project = |vector: Vec3| if flat { vector.with_z(0.) } else { vector };
        let (from, to, on_line) = match self.velocity {
            RockVelocity::Between { min, max } => (project(min), project(max), false),
            RockVelocity::Heading { direction, speed } => {
                let direction = project(direction).normalize_or_zero();
                (direction * speed.min, direction * speed.max, true)
            }
        };
        Velocities { from, to, on_line }
    }

    /// Whether a rock is wholly outside the clear zone.
    pub(crate) fn is_clear(&self, position: Vec3, radius: f32, flat: bool) -> bool {
        self.clear_zone.as_ref().is_none_or(|zone| {
            let offset = position - zone.center;
            (if flat { offset.xy().length() } else { offset.length() }) >= zone.radius + radius
        })
    }
}
