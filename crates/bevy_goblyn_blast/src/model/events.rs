//! What the simulation tells the game, and the looks.

use bevy::prelude::*;

use super::blast::Blast;

/// A blast has reached a [`tough`](crate::Blastable::tough) victim. Take its health, and trigger
/// [`Shatter`](crate::Shatter) when it has none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// #[derive(Component)]
/// struct Health(f32);
///
/// fn take_damage(hit: On<BlastHit>, mut victims: Query<&mut Health>, mut commands: Commands) {
///     let Ok(mut health) = victims.get_mut(hit.entity) else { return };
///     health.0 -= (hit.blast.radius - hit.point.distance(hit.blast.source)).max(0.);
///     if health.0 <= 0. {
///         commands.trigger(Shatter::new(hit.entity, hit.blast.clone()));
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct BlastHit {
    /// The victim.
    pub entity: Entity,
    /// From the blast's source to the victim's centre, in world units.
    pub distance: f32,
    /// The victim's nearest point to the source, in the world: on its `radius`, or with a `cut` and
    /// no radius, on what it draws. In 2D it has the source's z.
    pub point: Vec3,
    /// The blast, with its source and owner.
    pub blast: Blast,
}

/// A victim is being shattered. Observers can still read all its components.
///
/// An observer that inserts [`Blastable`](crate::Blastable) again, as for a boss's next stage, or
/// that disables the victim, keeps it from being despawned. A blast that an observer triggers fires
/// in the next step in which time passes, so chain reactions spread.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// #[derive(Component)]
/// struct Barrel;
///
/// fn chain(shattered: On<Shattered>, barrels: Query<(), With<Barrel>>, mut commands: Commands) {
///     if barrels.contains(shattered.entity) {
///         commands.trigger(Blast::new(shattered.position, 150.));
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Shattered {
    /// The victim.
    pub entity: Entity,
    /// Where it is, in the world.
    pub position: Vec3,
    /// The blast, with its source and owner.
    pub blast: Blast,
}

/// A victim with [`chips`](crate::Blastable::chips) has lost some pieces. Its
/// [`Remainder`](crate::Remainder) is up to date.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn report(chipped: On<Chipped>, walls: Query<&Remainder>) {
///     if let Ok(wall) = walls.get(chipped.entity) {
///         info!("Hit at {}, and {} is left", chipped.position, wall.share());
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Chipped {
    /// The victim.
    pub entity: Entity,
    /// Where it was hit, in the world.
    pub position: Vec3,
    /// The blast, with its source and owner.
    pub blast: Blast,
}

/// A chunk has hit the ground or a terrain. Each bounce sends one; sliding down a steep slope does
/// not.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn thud(mut landings: MessageReader<ChunkLanded>) {
///     for landed in landings.read().filter(|landed| landed.speed > 300.) {
///         info!("Thud at {}", landed.position);
///     }
/// }
/// ```
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ChunkLanded {
    /// The chunk, which may be gone by the time this is read.
    pub entity: Entity,
    /// Its [`kind`](crate::Chunk::kind).
    pub kind: u32,
    /// Where its centre was as it hit, in the world.
    pub position: Vec3,
    /// The direction out of what it hit, in the world. The ground of a top-down view has +z.
    pub normal: Vec3,
    /// What it hit, if that is an entity: a [`TerrainBox`](crate::TerrainBox) or a collider.
    pub surface: Option<Entity>,
    /// Its speed into the surface as it hit, in units/s.
    pub speed: f32,
    /// Whether it came to rest, and did not bounce.
    pub rests: bool,
}

/// A chunk's lifetime is up. It is despawned once observers have read it, unless one keeps it by
/// removing [`Chunk`](crate::Chunk).
///
/// A chunk that is cleared, loses its place in the budget or falls out of a terrain gets no such
/// event.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// const BOMBLET: u32 = 1;
///
/// fn go_off(expired: On<ChunkExpired>, chunks: Query<(&Chunk, &Transform)>, mut commands: Commands) {
///     if let Ok((Chunk { kind: BOMBLET, .. }, pose)) = chunks.get(expired.entity) {
///         commands.trigger(Blast::new(pose.translation, 60.));
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ChunkExpired {
    /// The chunk.
    pub entity: Entity,
}

/// These chunks' lifetimes are up, and the game is about to hear of that.
#[derive(Event)]
pub(crate) struct Expiring(pub Vec<Entity>);

/// These chunks have expired or lost their place in the budget, and are about to be despawned.
#[derive(Event)]
pub(crate) struct Retiring(pub Vec<Entity>);
