//! Gives the rocks of a 3D field the models of its `Look3d`.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        schedule::ScheduleConfigs,
        system::ScheduleSystem,
    },
    prelude::*,
};
use bevy_rubble_core::{
    Look3d,
    internal::meshes::{ModelWriter, Modelled, WithoutModel, can_draw_meshes},
};

use crate::model::{Rock, RockPresence, RockfieldState};

type Fields<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static Look3d, &'static RockfieldState, Option<&'static RenderLayers>),
    Allow<Disabled>,
>;

pub(super) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (update_models, add_models).chain().run_if(can_draw_meshes)
}

fn size(rock: &Rock, presence: Option<&RockPresence>) -> f32 {
    rock.radius * presence.map_or(1., |presence| presence.0)
}

/// `known` has the look and layers that each field last had.
fn update_models(
    mut writer: ModelWriter,
    fields: Fields,
    mut rocks: ParamSet<(
        Query<(Entity, &Rock), With<Modelled>>,
        Query<
            (Entity, &Rock, Option<&RockPresence>, Option<Ref<RenderLayers>>, &mut Modelled),
            Or<(Changed<Rock>, Changed<RockPresence>, Changed<RenderLayers>)>,
        >,
    )>,
    mut known: Local<EntityHashMap<(Look3d, Option<RenderLayers>)>>,
) {
    let is_same = |field, (old, old_layers): &(Look3d, Option<RenderLayers>)| {
        fields
            .get(field)
            .is_ok_and(|(_, look, _, layers)| look == old && layers == old_layers.as_ref())
    };
    let stale: EntityHashSet =
        known.extract_if(|&field, old| !is_same(field, old)).map(|(field, _)| field).collect();
    for (field, look, _, layers) in &fields {
        known.entry(field).or_insert_with(|| (look.clone(), layers.cloned()));
    }
    if !stale.is_empty() {
        rocks
            .p0()
            .iter()
            .filter(|(_, rock)| stale.contains(&rock.field))
            .for_each(|(entity, _)| writer.detach(entity));
    }
    for (entity, rock, presence, layers, mut modelled) in &mut rocks.p1() {
        modelled.size = size(rock, presence);
        if modelled.choice != (rock.kind, rock.variant)
            || layers.is_some_and(|layers| layers.is_changed())
        {
            writer.detach(entity);
        }
    }
}

fn add_models(
    mut writer: ModelWriter,
    fields: Fields,
    rocks: Query<(Entity, &Rock, Option<&RockPresence>, Option<&RenderLayers>), WithoutModel>,
) {
    if fields.is_empty() {
        return;
    }
    for (entity, rock, presence, own_layers) in &rocks {
        if let Ok((_, look, state, layers)) = fields.get(rock.field)
            && !state.is_flat()
        {
            writer.attach(
                entity,
                look,
                (rock.kind, rock.variant),
                (size(rock, presence), 1.),
                None,
                own_layers.or(layers),
            );
        }
    }
}
