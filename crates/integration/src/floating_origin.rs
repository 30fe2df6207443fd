//! Moves the whole world, to keep the player near the origin.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_rockfield::prelude::*;

/// Run it with `commands.run_system_cached_with(shift, offset)`. Also move any position that you
/// have put in a setting, such as a view's rectangle, a zone or a floor.
pub fn shift(
    In(offset): In<Vec3>,
    mut roots: Query<&mut Transform, (Without<ChildOf>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    for mut root in roots.iter_mut() {
        root.translation += offset;
    }
    commands.trigger(ShiftOrigin::new(offset));
}
