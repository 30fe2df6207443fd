//! Between the ground frame and the world.

use bevy::prelude::*;
use bevy_rubble_core::Span;

/// Which way is up: how the ground frame (x and y on the ground, z for height) is shown.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// let platformer = BlastSettings::default().with_space(BlastSpace::SideView).with_floor(-250.);
/// // Height is the ground frame's z, and a side view's y.
/// assert_eq!(platformer.space.to_world(Vec3::Z), Vec3::Y);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub enum BlastSpace {
    /// 2D, from above: a chunk is drawn at (x, y + z).
    #[default]
    TopDown,
    /// 2D, from the side: a chunk is drawn at (x, floor + z).
    SideView,
    /// 3D with Y up: a chunk is at (x, floor + z, -y).
    YUp,
    /// 2D with no gravity or ground. Chunks fly straight out from the source.
    Weightless2d,
    /// 3D with no gravity or ground. Chunks fly straight out from the source.
    Weightless3d,
}

impl BlastSpace {
    /// A ground-frame velocity, such as [`Flight::velocity`](crate::Flight::velocity), in world
    /// space.
    #[inline]
    pub fn to_world(self, velocity: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = velocity;
        match self {
            Self::TopDown => Vec3::new(x, y + z, 0.),
            Self::SideView => Vec3::new(x, z, 0.),
            Self::YUp => Vec3::new(x, z, -y),
            Self::Weightless2d => Vec3::new(x, y, 0.),
            Self::Weightless3d => velocity,
        }
    }

    /// A world vector in the ground frame, for steering a chunk in world space:
    /// `flight.velocity += space.to_ground(push)`. From above, all of it is along the ground.
    #[inline]
    pub fn to_ground(self, vector: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = vector;
        match self {
            Self::TopDown | Self::Weightless2d => Vec3::new(x, y, 0.),
            Self::SideView => Vec3::new(x, 0., y),
            Self::YUp => Vec3::new(x, -z, y),
            Self::Weightless3d => vector,
        }
    }

    #[inline]
    pub(crate) fn is_flat(self) -> bool {
        !matches!(self, Self::YUp | Self::Weightless3d)
    }

    #[inline]
    pub(crate) fn is_weightless(self) -> bool {
        matches!(self, Self::Weightless2d | Self::Weightless3d)
    }

    pub(crate) fn has_floor(self) -> bool {
        matches!(self, Self::SideView | Self::YUp)
    }

    /// `vector`, without the z that 2D ignores.
    #[inline]
    pub(crate) fn flatten(self, vector: Vec3) -> Vec3 {
        if self.is_flat() { vector.with_z(0.) } else { vector }
    }

    /// The part of a world `offset` that lies along the ground, in the ground frame. The rest
    /// raises the floor.
    pub(crate) fn along_ground(self, offset: Vec3) -> Vec3 {
        self.to_ground(if self.has_floor() { offset.with_y(0.) } else { offset })
    }

    /// The ground's normal in the world. From above, it points at the viewer.
    pub(crate) fn ground_normal(self) -> Vec3 {
        if self.has_floor() { Vec3::Y } else { Vec3::Z }
    }

    /// The distance that a blast must reach across.
    #[inline]
    pub(crate) fn distance(self, a: Vec3, b: Vec3) -> f32 {
        if self.is_flat() { a.xy().distance(b.xy()) } else { a.distance(b) }
    }
}

/// The z in `depth` for something at `ground_y`: the lower on the ground, the further in front.
#[inline]
pub(crate) fn depth_at(depth: Span, ground_y: f32) -> f32 {
    /// The ground y at which z is halfway from the middle of the range to its end.
    const SCALE: f32 = 1000.;
    // This curve keeps the order of every y, so the game need not say how large its world is.
    depth.at(0.5 - 0.5 * ground_y / (ground_y.abs() + SCALE))
}
