//! What a field fills.

use bevy::{ecs::entity::MapEntities, prelude::*};

/// The space that a [`Rockfield`](crate::Rockfield) keeps full. Change it to move the view.
///
/// While there is no view (no camera, a minimised window, an empty rectangle) the field holds
/// still. Cameras need the `camera` feature, which is on by default.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn split_screen(commands: &mut Commands, left: Entity, right: Entity) {
///     let views = vec![RockfieldView::Camera(left), RockfieldView::Camera(right)];
///     commands.spawn((Rockfield::new(30), RockfieldView::Union(views)));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(map_entities)]
#[reflect(Component, Clone, Default, no_field_bounds)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub enum RockfieldView {
    /// The active camera of lowest order that sees the field's `RenderLayers`. It is a 3D one only
    /// if there is no such 2D camera, active or not, or if the field has a
    /// [`range`](crate::Rockfield::range) or [`Prefer3dCamera`](crate::Prefer3dCamera).
    #[default]
    Auto,
    /// This camera. A 3D one is filled out to the field's [`range`](crate::Rockfield::range), but
    /// an orthographic one that looks along z gets a flat field unless that is set.
    Camera(Entity),
    /// A rectangle, in world units.
    Rect(Rect),
    /// A 3D box.
    Box {
        /// Its middle, in world units.
        center: Vec3,
        /// Its full size on each axis, in world units.
        size: Vec3,
    },
    /// A 3D box that moves with an entity, but does not turn with it.
    BoxAround {
        /// The entity at its middle.
        entity: Entity,
        /// Its full size on each axis, in world units.
        size: Vec3,
    },
    /// All of these views, for split screen or a server: all 2D or all 3D. Overlaps are not
    /// doubled. A count and parallax refer to the first one that exists.
    Union(Vec<RockfieldView>),
}

impl MapEntities for RockfieldView {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        match self {
            Self::Camera(entity) | Self::BoxAround { entity, .. } => entity.map_entities(mapper),
            Self::Union(views) => views.map_entities(mapper),
            Self::Auto | Self::Rect(_) | Self::Box { .. } => {}
        }
    }
}
