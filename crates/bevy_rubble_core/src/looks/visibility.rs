//! Visibility that is right before it has propagated.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

use crate::step::poses::lineage;

/// Finds whether entities are hidden now, by their own `Visibility` or an ancestor's.
#[derive(SystemParam)]
pub struct Visibilities<'w, 's>(
    Query<'w, 's, (Option<&'static Visibility>, Option<&'static ChildOf>), Allow<Disabled>>,
);

impl Visibilities<'_, '_> {
    /// Whether `entity` is hidden. As in Bevy, an ancestor with no `Visibility` passes nothing
    /// down.
    pub fn is_hidden(&self, entity: Entity) -> bool {
        let parent = |entity| {
            let parent = self.0.get(entity).ok()?.1?.parent();
            self.0.get(parent).ok()?.0.map(|_| parent)
        };
        let mut line = lineage(entity, parent).filter_map(|entity| self.0.get(entity).ok()?.0);
        line.find(|&visibility| visibility != Visibility::Inherited) == Some(&Visibility::Hidden)
    }
}
