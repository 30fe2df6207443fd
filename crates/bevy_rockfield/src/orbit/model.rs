//! The setting.

use bevy::prelude::*;

/// Put it on a [`Rockfield`](crate::Rockfield), and the field's whole frame turns about a centre:
/// about z in 2D, and y in 3D.
///
/// Like wind it is a change of frame, so the count holds, and still rocks circle for ever inside a
/// ring zone. The field's zones, its wind and each [`Drift::velocity`](crate::Drift::velocity) are
/// in the turning frame. Its `parallax` must be 1.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn belt(mut commands: Commands) {
///     let belt = Rockfield::from_density(1e-4).with_zones([Zone::ring(Vec3::ZERO, 2000., 3000.)]).with_elsewhere(0.);
///     commands.spawn((belt, Orbit::new(Vec3::ZERO, 0.02)));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub struct Orbit {
    /// What it turns about, in the world.
    pub center: Vec3,
    /// In the field's own time. Above 0 it turns anticlockwise, seen from +z in 2D and from +y in
    /// 3D.
    pub radians_per_second: f32,
}

impl Orbit {
    /// Turns about `center` at this rate.
    pub fn new(center: Vec3, radians_per_second: f32) -> Self {
        Self { center, radians_per_second }
    }
}
