//! Zones and their shapes.

use bevy::prelude::*;
#[cfg(feature = "presets")]
use bevy_rubble_core::internal::deserialize_vec2_or_vec3;
use bevy_rubble_core::internal::{Checked, NON_NEGATIVE, Ron, check, check_number, check_vector};

use crate::law::Bounds;

/// A place with its own share of a field's rocks: a belt, a cluster or a clearing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// let belt = Zone::ring(Vec3::ZERO, 2000., 3000.).with_edge(300.);
/// let dock = Zone::disc(Vec3::X * 2500., 200.).with_share(0.);
/// Rockfield::from_density(1e-4).with_zones([belt, dock]).with_elsewhere(0.);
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
pub struct Zone {
    /// Where it is, in the world.
    pub shape: ZoneShape,
    /// The share of the field's density inside it, from 0 to 1. Default: 1.
    #[cfg_attr(feature = "presets", serde(default = "whole_share"))]
    pub share: f32,
    /// How far outside its shape its share blends into what is around it, in world units.
    /// Default: 0.
    #[cfg_attr(feature = "presets", serde(default))]
    pub edge: f32,
}

fn whole_share() -> f32 {
    1.
}

/// Where a [`Zone`] is, in world units. A 2D field ignores z.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(
    feature = "presets",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub enum ZoneShape {
    /// A disc, or in 3D a ball.
    #[cfg_attr(feature = "presets", serde(alias = "Ball"))]
    Disc {
        /// Its middle.
        #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
        center: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// A belt between two circles. In 3D it lies level, in x and z.
    Ring {
        /// Its middle.
        #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
        center: Vec3,
        /// The radius of its hole.
        inner: f32,
        /// The radius of its rim.
        outer: f32,
        /// In 3D, its full size in y. Default: as thick as the belt is wide.
        #[cfg_attr(feature = "presets", serde(default))]
        thickness: Option<f32>,
    },
    /// A box along the axes.
    Box {
        /// Its middle.
        #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
        center: Vec3,
        /// Its full size on each axis.
        #[cfg_attr(feature = "presets", serde(deserialize_with = "deserialize_vec2_or_vec3"))]
        size: Vec3,
    },
}

impl Default for ZoneShape {
    /// A disc of no size.
    fn default() -> Self {
        Self::Disc { center: Vec3::ZERO, radius: 0. }
    }
}

impl Default for Zone {
    /// A disc of no size.
    fn default() -> Self {
        Self::new(default())
    }
}

impl Zone {
    /// A zone with a share of 1 and a sharp edge.
    pub fn new(shape: ZoneShape) -> Self {
        Self { shape, share: whole_share(), edge: 0. }
    }

    /// Such a zone, whose shape is a [`Disc`](ZoneShape::Disc).
    pub fn disc(center: Vec3, radius: f32) -> Self {
        Self::new(ZoneShape::Disc { center, radius })
    }

    /// Such a zone, whose shape is a [`Ring`](ZoneShape::Ring).
    pub fn ring(center: Vec3, inner: f32, outer: f32) -> Self {
        Self::new(ZoneShape::Ring { center, inner, outer, thickness: None })
    }

    bevy_rubble_core::builders! {
        with_share => share: f32,
        with_edge => edge: f32,
    }

    /// The middle of its shape, in the world.
    pub fn center(&self) -> Vec3 {
        let (ZoneShape::Disc { center, .. }
        | ZoneShape::Ring { center, .. }
        | ZoneShape::Box { center, .. }) = self.shape;
        center
    }

    /// Moves it. Rocks shrink away ahead of a zone that moves steadily.
    pub fn set_center(&mut self, to: Vec3) {
        let (ZoneShape::Disc { center, .. }
        | ZoneShape::Ring { center, .. }
        | ZoneShape::Box { center, .. }) = &mut self.shape;
        *center = to;
    }

    pub(crate) fn validate(&self) -> Checked {
        check_vector("zones.shape.center", self.center())?;
        match self.shape {
            ZoneShape::Disc { radius, .. } => {
                check_number("zones.shape.radius", radius, NON_NEGATIVE)?
            }
            ZoneShape::Ring { inner, outer, thickness, .. } => {
                check_number("zones.shape.outer", outer, NON_NEGATIVE)?;
                check_number("zones.shape.inner", inner, 0.0..=outer)?;
                check_number("zones.shape.thickness", thickness.unwrap_or(0.), NON_NEGATIVE)?;
            }
            ZoneShape::Box { size, .. } => {
                check_vector("zones.shape.size", size)?;
                check(
                    size.min_element() >= 0.,
                    "zones.shape.size",
                    Ron(size),
                    "0 or more on each axis",
                )?;
            }
        }
        check_number("zones.share", self.share, 0.0..=1.)?;
        check_number("zones.edge", self.edge, NON_NEGATIVE)
    }

    /// A box around its shape and its edge.
    pub(crate) fn extent(&self, flat: bool) -> Bounds {
        let half = match self.shape {
            ZoneShape::Disc { radius, .. } => Vec3::splat(radius),
            ZoneShape::Ring { outer, .. } if flat => Vec3::splat(outer),
            ZoneShape::Ring { inner, outer, thickness, .. } => {
                Vec3::new(outer, thickness.unwrap_or(outer - inner) / 2., outer)
            }
            ZoneShape::Box { size, .. } => size / 2.,
        } + self.edge;
        let min = self.center() - half;
        let max = self.center() + half;
        if flat { Bounds::flat(min.xy(), max.xy()) } else { Bounds { min, max } }
    }

    /// The share at a distance `out` from its shape, where it would be `under` without this zone.
    #[inline]
    pub(super) fn share_at(&self, out: f32, under: f32) -> f32 {
        match out {
            ..=0.0 => self.share,
            _ if out < self.edge => self.share.lerp(under, out / self.edge),
            _ => under,
        }
    }

    /// The least [`share_at`](Self::share_at) within `reach` of there.
    #[inline]
    pub(super) fn least_share(&self, out: f32, reach: f32, under: f32) -> f32 {
        self.share_at(out - reach, under).min(self.share_at(out + reach, under))
    }

    /// How far `point` is outside its shape. Inside, it is negative.
    #[inline]
    pub(super) fn distance(&self, point: Vec3, flat: bool) -> f32 {
        let offset = if flat { (point - self.center()).with_z(0.) } else { point - self.center() };
        let from_box = |out: Vec3| out.max(Vec3::ZERO).length() + out.max_element().min(0.);
        match self.shape {
            ZoneShape::Disc { radius, .. } => offset.length() - radius,
            ZoneShape::Ring { inner, outer, thickness, .. } => {
                let across = |radius: f32| (inner - radius).max(radius - outer);
                match flat {
                    true => across(offset.length()),
                    false => {
                        let above = offset.y.abs() - thickness.unwrap_or(outer - inner) / 2.;
                        from_box(Vec3::new(across(offset.xz().length()), above, f32::MIN))
                    }
                }
            }
            ZoneShape::Box { size, .. } => {
                let out = offset.abs() - size / 2.;
                from_box(if flat { out.with_z(f32::MIN) } else { out })
            }
        }
    }
}
