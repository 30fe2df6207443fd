//! What else a victim may have, and rocks as victims.

use bevy::prelude::*;
use bevy_rubble_core::internal::rocks::{RockBody, RockReader};

use super::blastable::Blastable;

/// A victim's velocity in world units/s, which its chunks inherit. The game keeps it up to date.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// # #[derive(Component)]
/// # struct Velocity(Vec3);
/// fn pass_on_momentum(mut victims: Query<(&Velocity, &mut VictimVelocity)>) {
///     victims.iter_mut().for_each(|(own, mut inherited)| inherited.0 = own.0);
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

/// Put it on a `Rockfield`, and the field's [`Blastable`] describes its rocks: each is a victim with
/// the rock's own radius and velocity, and a `grid` cuts the rock's whole picture.
///
/// A rock with a `Blastable` or a [`VictimVelocity`] of its own uses that instead of the field's or its `Drift`.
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

/// What makes an entity a victim.
pub(crate) struct Victim<'a> {
    /// Its own settings, or its field's.
    pub blastable: &'a Blastable,
    /// Set if its field has [`BlastableRocks`].
    pub rock: Option<RockBody>,
}

impl<'a> Victim<'a> {
    /// `None` if `entity` is not a victim.
    #[inline]
    pub fn of(world: &'a World, entity: EntityRef<'a>) -> Option<Self> {
        let own = entity.get::<Blastable>().filter(|_| !entity.contains::<BlastableRocks>());
        let Some((rock, field)) = breakable_rock(world, entity) else {
            return Some(Self { blastable: own?, rock: None });
        };
        let shared = || field.get().filter(|_| !entity.contains::<ShatteredRock>());
        Some(Self { blastable: own.or_else(shared)?, rock: Some(rock) })
    }

    /// Makes `entity` a victim no more.
    pub fn retire(mut entity: EntityWorldMut) {
        if breakable_rock(entity.world(), entity.as_readonly()).is_some() {
            entity.insert(ShatteredRock);
        }
        if !entity.is_despawned() {
            entity.remove::<Blastable>();
        }
    }
}

/// The rock that `entity` is, and its field, if that has [`BlastableRocks`].
#[inline]
fn breakable_rock<'a>(world: &'a World, entity: EntityRef) -> Option<(RockBody, EntityRef<'a>)> {
    let rock = (world.get_resource::<RockReader>()?.one)(world, entity)?;
    Some((rock, world.get_entity(rock.field).ok().filter(EntityRef::contains::<BlastableRocks>)?))
}
