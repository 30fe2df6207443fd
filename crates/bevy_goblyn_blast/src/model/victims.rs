//! What else a victim may have.

use bevy::prelude::*;

/// A victim's velocity in world units/s, which its chunks inherit. The game keeps it up to date.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// # #[derive(Component)]
/// # struct Velocity(Vec3);
/// fn pass_on_momentum(mut victims: Query<(&Velocity, &mut VictimVelocity)>) {
///     for (own, mut inherited) in &mut victims {
///         inherited.0 = own.0;
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct VictimVelocity(pub Vec3);

/// The world y that this victim's chunks land on, in place of
/// [`BlastSettings::floor`](crate::BlastSettings::floor).
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct VictimFloor(pub f32);
