//! Boxes, and what any solid keeps of its last step.

use bevy::prelude::*;
use bevy_rubble_core::internal::entities::not_for_clones;

use crate::terrain::law::Placement;

/// Makes its entity a solid box for chunks, in any space. It follows the entity's pose and scale, and adds to the tiles,
/// the hills, the game's own terrain or the floor.
///
/// Move the entity, and chunks bounce off the box by its speed, ride it and are pushed by it. To teleport it, insert a new
/// `TerrainBox` as well: it then takes its riders along, and passes on no speed.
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
#[require(Transform, SolidPlace)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
#[non_exhaustive]
pub struct TerrainBox {
    /// Its full size on each of the entity's axes, before scaling, around the entity's origin. 2D ignores z.
    pub size: Vec3,
    /// Whether only its top (+y) is solid, and only from above. Default: `false`.
    pub one_way: bool,
    /// The two above, as a step last saw them. `None` in one that the game has just made.
    pub(crate) seen: Option<(Vec3, bool)>,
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

/// Where a box or a collider was at the end of the last step. A clone has not come from there.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(clone_behavior = Custom(not_for_clones))]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct SolidPlace {
    /// `None` if it was no solid then.
    pub(crate) last: Option<Placement>,
    /// Its `Transform` then, and its scale in the world.
    pub(crate) transform: Transform,
    pub(crate) scale: Vec3,
    /// Whether the origin has been shifted since.
    pub(crate) is_shifted: bool,
}
