//! Floating origins.

use bevy::prelude::*;

use crate::law::checks::{Checked, check_vector};

/// Tells both plugins that the game has moved its whole world by `offset`.
///
/// The game moves every root `Transform`, disabled ones and those of rocks and chunks too, and the
/// positions that it has put in settings (a view's rectangle, a floor). The plugins move what they
/// remember: last step's views, flights, waiting blasts and remains.
///
/// ```
/// # use bevy::{ecs::entity_disabling::Disabled, prelude::*};
/// # use bevy_rubble_core::ShiftOrigin;
/// type Root = (Without<ChildOf>, Allow<Disabled>);
///
/// fn recentre(mut commands: Commands, mut roots: Query<&mut Transform, Root>) {
///     let offset = Vec3::new(-10_000., 0., 0.);
///     for mut root in &mut roots {
///         root.translation += offset;
///     }
///     commands.trigger(ShiftOrigin::new(offset));
/// }
/// ```
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ShiftOrigin {
    /// What was added to every position, in world units.
    pub offset: Vec3,
}

impl ShiftOrigin {
    /// A shift that added `offset` to every position.
    pub fn new(offset: Vec3) -> Self {
        Self { offset }
    }

    /// Checks the offset. The plugins ignore a shift that fails.
    pub fn validate(&self) -> Checked {
        check_vector("offset", self.offset)
    }
}
