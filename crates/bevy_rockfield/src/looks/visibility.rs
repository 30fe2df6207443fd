//! Hides a hidden field's rocks, as if they were its children.

use bevy::{
    ecs::{change_detection::Tick, entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};
use bevy_rubble_core::internal::Visibilities;

use crate::model::{Rock, RockfieldState};

/// Marks a rock whose `Visibility` is `Hidden` only because its field's is. The two are inserted
/// together, so if their change ticks differ, the game has set the visibility since.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component, Clone, Default, no_auto_register)]
#[type_path = "bevy_rockfield"]
pub(super) struct HiddenWithField {
    /// When they were inserted. If it has changed since, a load or a rollback has restored both.
    #[reflect(ignore)]
    inserted: Option<Tick>,
}

fn hide(mut rock: EntityWorldMut) {
    let inserted = Some(rock.world().read_change_tick());
    rock.insert((Visibility::Hidden, HiddenWithField { inserted }));
}

type Marked<'a> = (Entity, Option<&'a Rock>, Ref<'a, Visibility>, Ref<'a, HiddenWithField>);

/// `hidden_fields` is scratch space.
pub(super) fn hide_with_field(
    mut commands: Commands,
    visibilities: Visibilities,
    fields: Query<Entity, (With<RockfieldState>, Allow<Disabled>)>,
    marked: Query<Marked>,
    unmarked: Query<(Entity, &Rock, Option<&Visibility>), Without<HiddenWithField>>,
    mut hidden_fields: Local<EntityHashSet>,
) {
    hidden_fields.clear();
    hidden_fields.extend(fields.iter().filter(|&field| visibilities.is_hidden(field)));
    let should_hide = |rock: Option<&Rock>, own: Visibility| {
        own == Visibility::Inherited && rock.is_some_and(|rock| hidden_fields.contains(&rock.field))
    };

    for (entity, rock, visibility, mark) in &marked {
        let is_restored = mark.inserted != Some(mark.last_changed());
        let is_ours = if is_restored {
            *visibility == Visibility::Hidden
        } else {
            visibility.last_changed() == mark.last_changed()
        };
        let own = if is_ours { Visibility::Inherited } else { *visibility };
        if !should_hide(rock, own) {
            commands.entity(entity).try_remove::<HiddenWithField>().try_insert(own);
        } else if !is_ours || is_restored {
            commands.entity(entity).queue_silenced(hide);
        }
    }
    if !hidden_fields.is_empty() {
        for (entity, rock, own) in &unmarked {
            if should_hide(Some(rock), own.copied().unwrap_or_default()) {
                commands.entity(entity).queue_silenced(hide);
            }
        }
    }
}
