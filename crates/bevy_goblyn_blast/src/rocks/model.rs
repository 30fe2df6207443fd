//! The markers of rocks as victims.

use bevy::prelude::*;

use crate::model::Blastable;

/// Put it on a `Rockfield`, and the field's [`Blastable`] describes its rocks: each is a victim
/// with the rock's own radius and velocity, and a `grid` cuts the rock's whole picture.
///
/// A rock with a `Blastable` or a `VictimVelocity` of its own uses that instead of the field's or
/// its `Drift`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn make_breakable(commands: &mut Commands, field: Entity) {
///     commands.entity(field).insert((BlastableRocks, Blastable::new(8).with_outward_speed(40.0..=120.0)));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[require(Blastable)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct BlastableRocks;

/// Marks a rock of a field with [`BlastableRocks`] that has been shattered and is still there, so
/// is no longer a victim. Remove it to make the rock one again.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct ShatteredRock;

/// Put it on a `Rockfield`, and each of its rocks ends where it meets the terrain or the floor:
/// shattered if the field has [`BlastableRocks`], or else despawned. Its chunks keep only its speed
/// along the surface. It counts as having left, not as destroyed.
///
/// No rock appears where the terrain lies on its way back to the sky, so it never rains indoors.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn make_splash(commands: &mut Commands, rain: Entity) {
///     commands.entity(rain).insert((RocksHitTerrain, BlastableRocks, Blastable::splash().scaled(0.3)));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[require(RocksSwept)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct RocksHitTerrain;

/// A field's clock and newest rock, when its rocks were last swept through the terrain.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct RocksSwept {
    pub(crate) clock: f64,
    pub(crate) serial: u64,
}
