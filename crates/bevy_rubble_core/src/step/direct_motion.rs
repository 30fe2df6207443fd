//! Moving things without Bevy's transform propagation.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData},
    prelude::*,
};

use super::rows::step_rows;

/// Makes very many rocks or chunks cheaper, by sparing Bevy's transform propagation their motion.
///
/// For a rock or chunk with no parent or children, the plugins then write `Transform` without
/// marking it changed, and write `GlobalTransform` themselves. The simulation and the picture are
/// the same. The one difference is that `Changed<Transform>` now means that the game moved it, so
/// leave this out if you rely on that filter to follow rocks or chunks. One that a physics engine
/// moves is marked as usual when parallax carries it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::DirectMotionPlugin;
/// // Once, in any order. It serves rocks and chunks.
/// App::new().add_plugins(DirectMotionPlugin);
/// ```
#[derive(Clone, Debug, Default)]
pub struct DirectMotionPlugin;

impl Plugin for DirectMotionPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(DirectMotion);
    }
}

/// Present with [`DirectMotionPlugin`].
#[derive(Resource)]
pub struct DirectMotion;

/// The `Transform` of something that a plugin moves.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Movable {
    /// Write it through [`edit`](MovableItem::edit).
    pub transform: &'static mut Transform,
    /// Its parent.
    pub child_of: Option<&'static ChildOf>,
    is_parent: Has<Children>,
}

impl MovableItem<'_, '_> {
    /// The `Transform`, to write to. It is marked as changed, unless motion `is_direct` and the
    /// entity has no parent or children. Then follow with [`write_global_transforms`].
    #[inline]
    pub fn edit(&mut self, is_direct: bool) -> &mut Transform {
        if is_direct && self.child_of.is_none() && !self.is_parent {
            self.transform.bypass_change_detection()
        } else {
            &mut self.transform
        }
    }
}

/// A command that does what Bevy's propagation would for each `C` with no parent or children.
///
/// If a stage's own system wrote `GlobalTransform`, it would be ambiguous with every system of the
/// game that reads one, even without [`DirectMotionPlugin`].
pub fn write_global_transforms<C: Component>(world: &mut World) {
    type Alone<C> = (With<C>, Without<ChildOf>, Without<Children>, Allow<Disabled>);

    fn write<C: Component>(moved: Query<(&Transform, &mut GlobalTransform), Alone<C>>) {
        step_rows(moved, |(transform, mut global), _: &mut Vec<()>, ()| {
            // `GlobalTransform::from` gives the same, but is not inlined.
            global.set_if_neq(transform.compute_affine().into());
        });
    }
    world.run_system_cached(write::<C>).ok();
}
