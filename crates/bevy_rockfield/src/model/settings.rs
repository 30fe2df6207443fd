//! A field's settings.

use core::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_rubble_core::Span;
#[cfg(feature = "presets")]
use bevy_rubble_core::internal::deserialize_vec2_or_vec3;

use super::{state::RockfieldState, velocity::RockVelocity, view::RockfieldView};
use crate::{
    law::{RockKind, Sizes},
    zones::law::Zone,
};

/// Keeps rocks drifting through a [`RockfieldView`]. Despawn it, and its rocks go too.
///
/// Settings may change at any time. Unless one says otherwise, it applies to rocks that enter from
/// then on, so nothing in sight appears, jumps or vanishes. A field with a bad setting logs one
/// error and holds still.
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
    /// The seed, read when the field starts. Default: the next from
    /// [`RubbleRng`](crate::RubbleRng).
    pub seed: Option<u64>,
    /// The kinds of rock: at most 256. Each rock takes one by weight, and has its index as
    /// [`Rock::kind`](crate::Rock::kind). Default: none, so all are of kind 0.
    pub kinds: Vec<RockKind>,
    /// Places with their own share of the density: at most 256. Each lies over those before it.
    /// They apply at once, to rocks in sight too. Default: none.
    pub zones: Vec<Zone>,
    /// The share of the density outside every zone, from 0 to 1. Default: 1.
    pub elsewhere: f32,
    /// When a zoom, a resize or a new amount changes the density, rocks in sight shrink out or grow
    /// in, so that the view is right within this many seconds. Default: none, so only the edges
    /// act.
    pub density_transition: Option<f32>,
    /// A velocity that carries every rock along, in units/s. It applies at once. Default: zero.
    #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
    pub wind: Vec3,
    /// Multiplies the time that passes for its rocks and its wind, from 0 to 1,000. It applies at
    /// once. Default: 1.
    pub time_scale: f32,
    /// Whether rocks never overlap. They must all have the same `velocity`, such as zero. Default:
    /// `false`.
    pub no_overlap: bool,
    /// Whether the same rocks are there when the view comes back, and for every app with the same
    /// seed. Each has a [`RockId`](crate::RockId). It needs a density, and refuses `refill`,
    /// `density_transition`, a clear zone and `prewarm: false`. Changing the seed, density,
    /// velocity, radius, kinds or `no_overlap` then replaces all its rocks. Default: `false`.
    pub persistent: bool,
    /// How far from a 3D camera there are rocks, in world units. They shrink to nothing over the
    /// last 30%. It applies at once. Default: what leaves the picture full but not blocked, from
    /// the amount and the radius when the field starts, and at most the camera's `far`.
    pub range: Option<f32>,
    /// Whether its rocks are particles: no entities, so that a million cost the CPU what a thousand
    /// do, and any camera sees them wherever it looks. It refuses meshes, `zones`, `elsewhere`,
    /// `persistent`, `no_overlap`, `refill`, a clear zone, `prewarm: false` and an orbit. Changing
    /// this or the `velocity` replaces all its rocks. Default: `false`.
    pub particles: bool,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Default)]
#[type_path = "bevy_rockfield"]
enum Amount {
    Count(u32),
    Density(f32),
}

impl Default for Amount {
    fn default() -> Self {
        Self::Count(0)
    }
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
    #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
    center: Vec3,
    radius: f32,
}

impl Default for Rockfield {
    /// A field of 40 rocks.
    fn default() -> Self {
        Self::new(40)
    }
}

impl Rockfield {
    /// The most rocks that a field may keep, in view and around it together, so a count must be
    /// somewhat lower. A field that would need more is refused. One that reaches this many logs one
    /// error, and lets rocks in only as others leave.
    pub const MAX_ROCKS: u32 = 2_000_000;

    /// The most destroyed rocks that a persistent field remembers. Past it, the oldest tenth come
    /// back, with one warning.
    pub const MAX_DESTROYED: u32 = 1_000_000;

    /// The most rocks with [`RememberedRock`](crate::RememberedRock) that a field keeps out of
    /// its views. Past it, the furthest tenth are destroyed, with one warning.
    pub const MAX_REMEMBERED: u32 = 10_000;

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
            kinds: Vec::new(),
            zones: Vec::new(),
            elsewhere: 1.,
            density_transition: None,
            wind: Vec3::ZERO,
            time_scale: 1.,
            no_overlap: false,
            persistent: false,
            range: None,
            particles: false,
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

    /// Sends rocks every way equally, at a `speed` in units/s.
    #[must_use]
    pub fn with_any_direction(self, speed: RangeInclusive<f32>) -> Self {
        Self { velocity: RockVelocity::AnyDirection { speed: speed.into() }, ..self }
    }

    /// Keeps prewarmed rocks wholly out of a disc or ball, in world units. Default: none.
    #[must_use]
    pub fn with_clear_zone(self, center: Vec3, radius: f32) -> Self {
        Self { clear_zone: Some(ClearZone { center, radius }), ..self }
    }

    bevy_rubble_core::builders! {
        with_radius => radius: RangeInclusive<f32>,
        with_spin => spin: RangeInclusive<f32>,
        with_face_velocity => face_velocity: bool,
        with_depth => depth: RangeInclusive<f32>,
        with_parallax => parallax: f32,
        with_margin => margin: f32,
        with_prewarm => prewarm: bool,
        with_refill => refill: bool,
        with_seed => seed: u64,
        with_elsewhere => elsewhere: f32,
        with_density_transition => density_transition: f32,
        with_wind => wind: Vec3,
        with_time_scale => time_scale: f32,
        with_no_overlap => no_overlap: bool,
        with_persistent => persistent: bool,
        with_range => range: f32,
        with_particles => particles: bool,
    }

    /// Sets [`kinds`](Self::kinds).
    #[must_use]
    pub fn with_kinds(self, kinds: impl IntoIterator<Item = RockKind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }

    /// Sets [`zones`](Self::zones).
    #[must_use]
    pub fn with_zones(self, zones: impl IntoIterator<Item = Zone>) -> Self {
        Self { zones: zones.into_iter().collect(), ..self }
    }

    /// The density that gives this field's amount, where a count is spread over `measure`.
    pub(crate) fn density_over(&self, measure: f64) -> f64 {
        match self.amount {
            Amount::Count(count) => f64::from(count) / measure,
            Amount::Density(density) => density.into(),
        }
    }

    pub(crate) fn sizes(&self) -> Sizes<'_> {
        Sizes { radius: self.radius, kinds: &self.kinds }
    }

    /// Whether its rocks may come and go in sight, other than at a range.
    pub(crate) fn is_thinned(&self) -> bool {
        !self.zones.is_empty() || self.elsewhere < 1. || self.density_transition.is_some()
    }

    /// How far apart rocks' centres may have to be.
    pub(crate) fn spacing(&self) -> f32 {
        if self.no_overlap { 2.004 * self.sizes().largest() } else { 0. }
    }

    /// Whether a rock is wholly outside the clear zone.
    pub(crate) fn is_clear(&self, position: Vec3, radius: f32, flat: bool) -> bool {
        self.clear_zone.as_ref().is_none_or(|zone| {
            let offset = position - zone.center;
            (if flat { offset.xy().length() } else { offset.length() }) >= zone.radius + radius
        })
    }
}
