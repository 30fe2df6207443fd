//! What the game can ask for, beside a blast.

use bevy::prelude::*;

use super::{blast::Blast, blastable::Blastable};

/// Shatters one victim, tough or not, whatever the blast's reach and mask.
///
/// The victim gets [`Shattered`](crate::Shattered) and loses [`Blastable`] at once, so the game may
/// despawn, disable or reuse it on the next line. When the plugin next runs it launches the chunks
/// and despawns the victim, unless that is kept, disabled or `Blastable` again.
///
/// Observers of `Shattered` may shatter more victims, in a chain of up to
/// [`MAX_WAITING`](crate::BlastState::MAX_WAITING) links. From the 33rd link,
/// a victim gets its event once the links before it have finished.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn slash(commands: &mut Commands, sword: Vec3, victim: Entity) {
///     commands.trigger(Shatter::new(victim, Blast::new(sword, 60.).with_speed(400.)));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Shatter {
    /// The victim. Nothing happens if it is not `Blastable`.
    pub entity: Entity,
    /// The source, speed and angles that its chunks are launched with.
    pub blast: Blast,
}

impl Shatter {
    /// Shatters `victim` as `blast` would.
    pub fn new(victim: Entity, blast: Blast) -> Self {
        Self { entity: victim, blast }
    }
}

/// Takes from a victim with [`chips`](Blastable::chips), tough or not, the pieces that a blast
/// touches, or else the one that is nearest to it. Any other victim is shattered.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn shoot(commands: &mut Commands, wall: Entity, point: Vec3) {
///     commands.trigger(Chip::new(wall, Blast::new(point, 0.1)));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Chip {
    /// The victim. Nothing happens if it is not `Blastable`.
    pub entity: Entity,
    /// Its source and radius choose the pieces, and it launches them.
    pub blast: Blast,
}

impl Chip {
    /// Chips `victim` as `blast` would.
    pub fn new(victim: Entity, blast: Blast) -> Self {
        Self { entity: victim, blast }
    }
}

/// Cuts whatever a victim draws by one plane, into two chunks. A plane that misses does nothing.
///
/// The victim is [`Shattered`](crate::Shattered), as by [`Shatter`]. The halves take all but their
/// speed from its [`Blastable`], which needs no `cut`. Give a half a `Blastable`, and it can be
/// sliced again.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn behead(commands: &mut Commands, statue: Entity, neck: Vec3) {
///     commands.trigger(Slice::new(statue, neck, Vec3::new(0.3, 1., 0.)).with_speed(2.));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Slice {
    /// The victim. Nothing happens if it is not `Blastable`.
    pub entity: Entity,
    /// Any point of the plane, in the world.
    pub point: Vec3,
    /// The plane's normal, of any length. 2D ignores z.
    pub normal: Vec3,
    /// The speed at which each half leaves the plane, in units/s. Default: the victim's reach from
    /// its position in a second.
    pub speed: Option<f32>,
}

impl Slice {
    /// Slices `victim` by the plane through `point` that has this `normal`.
    pub fn new(victim: Entity, point: Vec3, normal: Vec3) -> Self {
        Self { entity: victim, point, normal, speed: None }
    }

    bevy_rubble_core::builders! {
        with_speed => speed: f32,
    }
}

/// Throws chunks from a point, with no victim.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn sparks(commands: &mut Commands, at: Vec3) {
///     let sparks = Blastable::new(12).with_lifetime(0.5);
///     commands.trigger(ThrowChunks::new(at, sparks, Blast::new(at, 0.)));
/// }
/// ```
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ThrowChunks {
    /// Where they start, in the world.
    pub position: Vec3,
    /// The chunks.
    pub blastable: Blastable,
    /// The source, speed and angles that they are launched with. It hits nothing.
    pub blast: Blast,
    /// A world velocity that they inherit, in units/s. Default: zero.
    pub velocity: Vec3,
    /// The world y that they land on. Default:
    /// [`BlastSettings::floor`](crate::BlastSettings::floor).
    pub floor: Option<f32>,
}

impl ThrowChunks {
    /// Throws the chunks that `blast` would make of `blastable` at `position`.
    pub fn new(position: Vec3, blastable: Blastable, blast: Blast) -> Self {
        Self { position, blastable, blast, velocity: Vec3::ZERO, floor: None }
    }

    /// Throws chunks that have only their own speeds, such as an `outward_speed`: an effect, with
    /// no blast.
    pub fn at(position: Vec3, blastable: Blastable) -> Self {
        Self::new(position, blastable, Blast::new(position, 0.).with_speed(0.))
    }

    bevy_rubble_core::builders! {
        with_velocity => velocity: Vec3,
        with_floor => floor: f32,
    }
}

/// Adds to a chunk's velocity at once, and wakes it if it is resting.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn kick(commands: &mut Commands, can: Entity) {
///     commands.trigger(PushChunk::new(can, Vec3::new(300., 500., 0.)));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct PushChunk {
    /// The chunk. Nothing happens unless it is flying or resting.
    pub entity: Entity,
    /// In world units/s. In a view from above, z is up from the ground.
    pub velocity: Vec3,
}

impl PushChunk {
    /// Adds `velocity` to `chunk`'s.
    pub fn new(chunk: Entity, velocity: Vec3) -> Self {
        Self { entity: chunk, velocity }
    }
}

/// Despawns every chunk and drops every waiting blast, at once. It leaves no remains.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn end_level(mut commands: Commands) {
///     commands.trigger(ClearChunks);
/// }
/// ```
#[derive(Event, Clone, Debug, Default)]
pub struct ClearChunks;
