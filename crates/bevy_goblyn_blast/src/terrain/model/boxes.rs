//! Boxes.

use bevy::prelude::*;

use crate::model::Tracker;

/// Makes its entity a solid box for chunks, in any space. It follows the entity's pose and scale,
/// and adds to the tiles, the hills, the game's own terrain or the floor.
///
/// Move the entity, and chunks bounce off the box by its speed, ride it and are pushed by it. To
/// teleport it, insert a new `TerrainBox` as well: it then takes its riders along, and passes on no
/// speed.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn lift(mut commands: Commands) {
///     let size = Vec2::new(120., 16.);
///     commands.spawn((Sprite::from_color(Color::WHITE, size), TerrainBox::new(size.extend(0.))));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[require(Transform, Tracker)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct TerrainBox {
    /// Its full size on each of the entity's axes, before scaling, around the entity's origin. 2D
    /// ignores z.
    pub size: Vec3,
    /// Whether only its top (+y) is solid, and only from above. Default: `false`.
    pub one_way: bool,
    /// The two above, as a step last saw them. `None` in one that the game has just made.
    pub(crate) seen: Option<BoxForm>,
}

impl TerrainBox {
    /// A box of this [`size`](Self::size).
    pub fn new(size: Vec3) -> Self {
        Self { size, ..default() }
    }

    /// Sets [`one_way`](Self::one_way).
    #[must_use]
    pub fn with_one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }
}

/// A box's settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct BoxForm {
    pub size: Vec3,
    pub one_way: bool,
}
