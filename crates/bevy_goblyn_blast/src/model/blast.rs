//! A blast.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::{
    InvalidSetting,
    internal::{MAX_MAGNITUDE, NON_NEGATIVE, Ron, check, check_number, check_option, check_vector},
};

use crate::law::{BlastSpace, Launch, LaunchLaw};

/// Trigger it to shatter every [`Blastable`](crate::Blastable) within its radius.
///
/// It waits until the plugin next runs, so it fires exactly once through pauses and fixed steps.
/// A victim that several blasts reach is shattered by the nearest. A bad blast logs an error and
/// does nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn explode(mut commands: Commands, mine: Single<&Transform>) {
///     commands.trigger(Blast::new(mine.translation, 250.).with_speed(800.).with_rethrow(true));
/// }
/// ```
#[derive(Event, Clone, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(
    feature = "presets",
    derive(Asset, serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct Blast {
    /// Where it goes off, in the world. 2D ignores z. Not part of a preset. Default: the origin.
    #[cfg_attr(feature = "presets", serde(skip))]
    pub source: Vec3,
    /// How far it reaches, in world units. Default: 200.
    pub radius: f32,
    /// The speed that it launches chunks at, in units/s. Default: 600 in 2D, and 6 in 3D.
    pub speed: Option<f32>,
    /// From 0 to 1: the most that a chunk's speed falls short, as a share of it. Default: 0.
    pub speed_spread: f32,
    /// From 0 to 1: the share of the speed that is lost at the rim, and evenly on the way there.
    /// Cut pieces go by their own distance. Default: 0.
    pub falloff: f32,
    /// The distance, in world units, that makes a fountain one degree flatter. Default: what
    /// reaches [`min_angle`](Self::min_angle) at the rim.
    pub angle_scale: Option<f32>,
    /// The flattest launch of a fountain, in degrees above the ground, from 0 to 90. From above,
    /// the other launches rise at this angle. Default: 10.
    pub min_angle: f32,
    /// It hits victims whose [`groups`](crate::Blastable::groups) share a bit with this. Default:
    /// all.
    pub mask: u32,
    /// Whether it throws [`Resting`](crate::Resting) chunks again. Default: `false`.
    pub rethrow: bool,
    /// Who set it off, for the game's observers. Not part of a preset. Default: none.
    #[entities]
    #[cfg_attr(feature = "presets", serde(skip))]
    pub owner: Option<Entity>,
    /// The seed of its chunks' scatter. Default: from [`RubbleRng`](crate::RubbleRng).
    pub seed: Option<u64>,
    /// Which way it sends chunks. Default: a fountain.
    pub launch: Launch,
    /// Whether it spares victims and resting chunks that a [`Terrain`](crate::Terrain) hides from
    /// its source. Default: `false`.
    pub stops_at_walls: bool,
}

impl Default for Blast {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 200.)
    }
}

impl Blast {
    /// A blast at the world position `source`, which reaches `radius` units.
    pub fn new(source: Vec3, radius: f32) -> Self {
        Self {
            source,
            radius,
            speed: None,
            speed_spread: 0.,
            falloff: 0.,
            angle_scale: None,
            min_angle: 10.,
            mask: u32::MAX,
            rethrow: false,
            owner: None,
            seed: None,
            launch: Launch::Fountain,
            stops_at_walls: false,
        }
    }

    bevy_rubble_core::builders! {
        with_source => source: Vec3,
        with_radius => radius: f32,
        with_speed => speed: f32,
        with_speed_spread => speed_spread: f32,
        with_falloff => falloff: f32,
        with_angle_scale => angle_scale: f32,
        with_min_angle => min_angle: f32,
        with_mask => mask: u32,
        with_rethrow => rethrow: bool,
        with_owner => owner: Entity,
        with_seed => seed: u64,
        with_launch => launch: Launch,
        with_stops_at_walls => stops_at_walls: bool,
    }

    /// Returns the error that the plugin would log for this blast.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        check_vector("source", self.source)?;
        check_number("radius", self.radius, NON_NEGATIVE)?;
        check_option("speed", self.speed, NON_NEGATIVE)?;
        check_number("speed_spread", self.speed_spread, 0.0..=1.)?;
        check_number("falloff", self.falloff, 0.0..=1.)?;
        check_option("angle_scale", self.angle_scale, 1. / MAX_MAGNITUDE..=MAX_MAGNITUDE)?;
        if let Launch::Cone { direction, angle } = self.launch {
            let points = direction.try_normalize().is_some();
            check(points, "launch.direction", Ron(direction), "finite and not zero")?;
            check_number("launch.angle", angle, 0.0..=180.)?;
        }
        check_number("min_angle", self.min_angle, 0.0..=90.)
    }

    /// The share of its speed that it has at a `point`.
    #[inline]
    pub(crate) fn strength_at(&self, point: Vec3, space: BlastSpace) -> f32 {
        if self.falloff == 0. || self.radius == 0. {
            return 1.;
        }
        1. - self.falloff * (space.distance(point, self.source) / self.radius).min(1.)
    }

    pub(crate) fn launch_law(&self, space: BlastSpace) -> LaunchLaw {
        let Self { source, radius, angle_scale, min_angle, launch, .. } = *self;
        let speed = self.speed.unwrap_or(if space.is_flat() { 600. } else { 6. });
        LaunchLaw { space, launch, source, radius, speed, angle_scale, min_angle }
    }
}
