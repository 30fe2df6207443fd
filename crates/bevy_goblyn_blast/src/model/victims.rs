//! What else a victim may have.

use bevy::{
    ecs::{
        entity::{EntityHashSet, MapEntities},
        lifecycle::HookContext,
        world::DeferredWorld,
    },
    prelude::*,
};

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

/// Marks an entity that has been shattered and kept, so that it is still saved.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct WasVictim;

/// The victims that have been shattered and still have their `Blastable`, while the game's
/// observers run.
#[derive(Resource, Clone, Default, Deref, DerefMut, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Stricken(#[entities] EntityHashSet);

/// A hook: a victim that is given `Blastable` again is a new victim, and is left alone.
pub(super) fn renew_victim(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut stricken) = world.get_resource_mut::<Stricken>() {
        stricken.remove(&context.entity);
    }
}
