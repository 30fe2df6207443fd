//! Visibility that is right before it has propagated.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

use crate::geometry::pose::MAX_DEPTH;

/// Finds whether entities are hidden now, by their own `Visibility` or an ancestor's.
#[derive(SystemParam)]
pub struct Visibilities<'w, 's>(
    Query<'w, 's, (Option<&'static Visibility>, Option<&'static ChildOf>), Allow<Disabled>>,
);

impl Visibilities<'_, '_> {
    /// Whether `entity` is hidden. As in Bevy, an ancestor with no `Visibility` passes nothing down.
    pub fn is_hidden(&self, entity: Entity) -> bool {
        let line = core::iter::successors(self.0.get(entity).ok(), |(_, child_of)| {
            self.0.get(child_of.as_ref()?.parent()).ok().filter(|parent| parent.0.is_some())
        });
        let mut line = line.take(MAX_DEPTH).filter_map(|(visibility, _)| visibility);
        line.find(|&visibility| visibility != Visibility::Inherited) == Some(&Visibility::Hidden)
    }
}
