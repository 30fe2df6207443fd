//! Moving things without Bevy's transform propagation.

use bevy::prelude::*;

use super::fast_loops::step_table;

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

/// Entities whose `GlobalTransform` depends on nothing else, and affects nothing else.
pub type Alone = (Without<ChildOf>, Without<Children>);

/// `transform`, to write to. It is marked as changed unless the entity moves `directly`: with
/// [`DirectMotion`], and [`Alone`].
#[inline]
pub fn transform_to_move<'a>(
    transform: &'a mut Mut<Transform>,
    directly: bool,
) -> &'a mut Transform {
    if directly { transform.bypass_change_detection() } else { transform }
}

/// Does what Bevy's propagation would for each `C` that is [`Alone`].
///
/// A stage queues this as a command. If its own system wrote `GlobalTransform`, it would be
/// ambiguous with every system of the game that reads one, even without the plugin.
pub fn write_global_transforms<C: Component>(
    mut moved: Query<(&mut Transform, &mut GlobalTransform), (With<C>, Alone)>,
) {
    let Ok(tables) = moved.contiguous_iter_mut() else {
        return moved.iter_mut().for_each(|(transform, mut global)| *global = (*transform).into());
    };
    for (mut transforms, mut globals) in tables {
        let copy_all = |globals: &mut &mut [GlobalTransform], row, transforms: &mut [Transform]| {
            // `GlobalTransform::from` gives the same, but is not inlined.
            globals[row..]
                .iter_mut()
                .zip(&*transforms)
                .for_each(|(global, it)| *global = it.compute_affine().into());
            transforms.len()
        };
        let transforms = transforms.bypass_change_detection();
        step_table(&mut *globals, transforms, &mut Vec::<()>::new(), copy_all, |_, _, _, _| {});
    }
}
