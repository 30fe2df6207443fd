//! A chunk's components.

use core::fmt;

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::{Frame, Shared};

use super::{settings::BlastSettings, state::BlastState};
use crate::law::{Body, Bounce, NEVER, Sides, share_left};

/// A piece of a victim. It has [`Flight`] until it is [`Resting`].
///
/// Remove whichever of the two it has to hand it to a physics engine; its lifetime and the budget
/// still apply. Remove `Chunk` too to keep it for good.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// #[derive(Component)]
/// struct Coin;
///
/// App::new().add_observer(|add: On<Add, Chunk>, chunks: Query<&Chunk>, mut commands: Commands| {
///     if chunks.get(add.entity).is_ok_and(|chunk| chunk.kind == 1) {
///         commands.entity(add.entity).insert(Coin);
///     }
/// });
/// ```
#[derive(Component, Clone, PartialEq, Reflect, MapEntities)]
#[require(Transform)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct Chunk {
    /// Its number among its victim's chunks, from 0.
    pub index: u32,
    /// Its victim's [`kind`](crate::Blastable::kind).
    pub kind: u32,
    /// Its radius in world units, for art and colliders. To the floor and to a terrain it is a ball
    /// of this size.
    pub radius: f32,
    /// The victim that it came from, which has usually been despawned. Chunks from
    /// [`ThrowChunks`](crate::ThrowChunks) have none.
    #[entities]
    pub victim: Option<Entity>,
    /// Its place in the order of launch. It wraps around, so compare [`BlastState::age`]s.
    pub(crate) serial: u32,
    /// When it was launched, on the plugin's clock.
    pub(crate) launched: f64,
    /// When it expires, on the plugin's clock.
    pub(crate) deadline: f64,
    pub(crate) shrink: f32,
    pub(crate) fade: f32,
    pub(crate) bounce: Bounce,
    pub(crate) sides: Sides,
}

impl Default for Chunk {
    fn default() -> Self {
        Self {
            index: 0,
            kind: 0,
            radius: 0.,
            victim: None,
            serial: 0,
            launched: 0.,
            deadline: NEVER,
            shrink: 0.,
            fade: 0.,
            bounce: default(),
            sides: default(),
        }
    }
}

/// It leaves the victim out, so that a checksum of it holds through a rollback, which renumbers
/// entities.
impl fmt::Debug for Chunk {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Chunk")
            .field("index", &self.index)
            .field("kind", &self.kind)
            .field("radius", &self.radius)
            .field("serial", &self.serial)
            .field("launched", &self.launched)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}

impl Chunk {
    /// The random number that its look chooses by.
    pub(crate) fn variant(&self) -> u32 {
        bevy_rubble_core::internal::scramble(self.serial.into()) as u32
    }

    /// Seconds since it was first launched.
    pub fn age(&self, state: &BlastState) -> f32 {
        (state.clock - self.launched) as f32
    }

    /// Seconds from its launch to its despawn, if it has a lifetime.
    pub fn lifetime(&self) -> Option<f32> {
        (self.deadline < NEVER).then_some((self.deadline - self.launched) as f32)
    }

    /// From 1 down to 0 as it [`fade`](crate::Blastable::fade)s, for games that draw chunks
    /// themselves. The built-in looks apply it unasked.
    pub fn opacity(&self, state: &BlastState) -> f32 {
        self.share_left(self.fade, state.clock)
    }

    /// How much is left at `time` of an ending that takes `seconds`.
    pub(crate) fn share_left(&self, seconds: f32, time: f64) -> f32 {
        share_left(self.deadline, seconds, time)
    }

    /// When it starts to shrink, or else expires.
    pub(crate) fn ending_starts(&self) -> f64 {
        self.deadline - f64::from(self.shrink)
    }
}

/// A chunk in the air, in the ground frame: x and y lie on the ground, and z is its centre's height
/// above the ground. The plugin writes the chunk's `Transform` from this, so change this to steer
/// the chunk.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn gust(time: Res<Time>, settings: Res<BlastSettings>, mut flights: Query<&mut Flight>) {
///     let push = settings.space.to_ground(Vec3::X * 300. * time.delta_secs());
///     for mut flight in &mut flights {
///         flight.velocity += push;
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct Flight {
    /// The world y of this chunk's ground.
    pub(crate) floor: f32,
    /// In units/s. [`BlastSpace::to_world`](crate::BlastSpace::to_world) gives it in world space.
    pub velocity: Vec3,
    /// In world units.
    pub position: Vec3,
    /// Angular velocity about the world's axes, in radians/s; z is the one for 2D.
    pub spin: Vec3,
    /// The top halves of [`Body::rounding`]'s numbers, which is all the precision that they need.
    pub(crate) rounding: [u16; 4],
    /// The height at which a ball lands on the floor: its radius, or less until it has first
    /// cleared the floor. With `None` it is a point to its ground, as from above.
    pub(crate) lands_at: Option<f32>,
}

impl Flight {
    /// The flight of a ball that starts from `point` in the world, over its own `floor` if it has
    /// one.
    pub(crate) fn starting_at(
        point: Vec3,
        radius: f32,
        floor: Option<f32>,
        settings: &BlastSettings,
    ) -> Self {
        let floor = floor.unwrap_or(settings.floor);
        let height = point.y - floor;
        if settings.space.has_floor() && height >= -radius {
            Self::over(floor, point, Some(height.min(radius)), settings)
        } else {
            // A chunk under the floor lands where it started, and is not first lifted to it.
            Self::over(point.y, point, None, settings)
        }
    }

    /// A flight from where a chunk lies, at `point` in the world.
    pub(crate) fn leaving(point: Vec3, resting: &Resting, settings: &BlastSettings) -> Self {
        let flight = Self::over(point.y - resting.height, point, resting.lands_at, settings);
        Self { spin: resting.spin, ..flight }
    }

    fn over(floor: f32, point: Vec3, lands_at: Option<f32>, settings: &BlastSettings) -> Self {
        let floor = if settings.space.has_floor() { floor } else { 0. };
        let position = settings.space.to_ground(point - Vec3::Y * floor);
        Self { position, floor, lands_at, ..default() }
    }

    /// What the chunk keeps of this flight, if it ends here.
    pub(crate) fn at_rest(&self) -> Resting {
        Resting { spin: self.spin, height: self.position.z, lands_at: self.lands_at, seat: None }
    }

    /// The translation that shows it, for a chunk whose translation in its parent's `frame` is
    /// `now`.
    #[inline]
    pub(crate) fn local_translation(
        &self,
        settings: &BlastSettings,
        frame: &Frame,
        now: Vec3,
    ) -> Vec3 {
        let z = frame.point_to_world(now).z;
        frame.point_to_local(settings.translation(self.position, self.floor, z))
    }

    /// The height of its centre when it is on its ground.
    #[inline]
    pub(crate) fn ground(&self) -> f32 {
        self.lands_at.unwrap_or(0.)
    }

    #[inline]
    pub(crate) fn body(&self) -> Body {
        let rounding =
            core::array::from_fn(|axis| f32::from_bits(u32::from(self.rounding[axis]) << 16));
        Body {
            position: self.position,
            velocity: self.velocity,
            rounding: Vec4::from_array(rounding),
        }
    }

    #[inline]
    pub(crate) fn set_body(&mut self, body: Body) {
        self.position = body.position;
        self.velocity = body.velocity;
        for (half, error) in self.rounding.iter_mut().zip(body.rounding.to_array()) {
            *half = (error.to_bits() >> 16) as u16;
        }
    }
}

/// A chunk that lies on the ground. The plugin leaves its `Transform` alone, except to shrink it,
/// or as a moving surface carries or pushes it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn pick_up(hero: Vec3, commands: &mut Commands, loot: Query<(Entity, &Transform), With<Resting>>) {
///     for (coin, _) in loot.iter().filter(|(_, pose)| pose.translation.distance(hero) < 20.) {
///         commands.entity(coin).despawn();
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct Resting {
    /// The spin that it gets back if it is thrown again.
    pub(crate) spin: Vec3,
    /// How far above its floor its centre is.
    pub(crate) height: f32,
    /// As in [`Flight`].
    pub(crate) lands_at: Option<f32>,
    /// Its place on the surface that last carried it.
    pub(crate) seat: Option<Vec3>,
}

/// What a chunk's look has from its `Blastable` and its victim. Most chunks have neither, and lack
/// this.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub struct ChunkArt {
    pub(crate) look: Shared,
    /// How its victim looked.
    pub(crate) victim: Shared,
    /// 0 for the victim's own chunks, and counting its extras from 1.
    pub(crate) emission: u8,
}

impl ChunkArt {
    /// The `emission` of what an emitter throws, which takes nothing but layers from how that or
    /// its victim looked.
    pub(crate) const EMITTED: u8 = u8::MAX;
}
