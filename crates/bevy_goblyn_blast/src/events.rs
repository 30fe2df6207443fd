//! What the plugin tells the game.

use bevy::prelude::*;

use crate::Blast;

/// A blast has reached a [`tough`](crate::Blastable::tough) victim. Take its health, and trigger
/// [`Shatter`](crate::Shatter) when it has none.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct BlastHit {
    /// The victim.
    pub entity: Entity,
    /// From the blast's source to the victim's centre, in world units.
    pub distance: f32,
    /// The blast, with its source and owner.
    pub blast: Blast,
}

/// A victim is being shattered. Observers can still read all its components.
///
/// A blast that an observer triggers fires in the next step, so chain reactions spread.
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

/// A chunk has hit the ground. Each bounce sends one.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ChunkLanded {
    /// The chunk, which may be gone by the time this is read.
    pub entity: Entity,
    /// Its [`kind`](crate::Chunk::kind).
    pub kind: u32,
    /// Where it hit, in the world.
    pub position: Vec3,
    /// Its downward speed as it hit, in units/s.
    pub speed: f32,
    /// Whether it came to rest, and did not bounce.
    pub rests: bool,
}
