//! Gives chunks in 3D the models of `ChunkLooks3d`.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};
use bevy_rubble_core::{
    Look3d,
    internal::{
        determinism::scramble,
        meshes::{ModelWriter, Modelled, WithoutModel, can_draw_meshes},
    },
};

use super::{pieces::VictimLayers, settings::ChunkLooks};
use crate::model::{BlastState, Chunk, ChunkIndex, Launched};

/// Insert it, and chunks in 3D are drawn with this look. By default they are built-in stones, of their
/// victim's material if it has one. Their render layers are as [`ChunkLooks`] has them.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// const GOLD: u32 = 1;
///
/// let gold = Look3d::default().with_tint(Color::srgb(1., 0.8, 0.2));
/// App::new().insert_resource(ChunkLooks3d(Look3d::default().with_kind(GOLD, gold)));
/// ```
#[derive(Resource, Clone, Debug, Default)]
pub struct ChunkLooks3d(pub Look3d);

/// The material that a chunk's victim had.
#[derive(Component, Clone)]
struct VictimMaterial(Handle<StandardMaterial>);

pub(super) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (update_models, add_models.run_if(resource_exists::<ChunkLooks3d>))
        .chain()
        .run_if(can_draw_meshes)
}

pub(super) fn inherit_materials(
    launched: On<Launched>,
    mut commands: Commands,
    looks: Option<Res<ChunkLooks3d>>,
) {
    let mut materials = Vec::new();
    for (burst, _, chunks) in launched.sorts().take_while(|_| looks.is_some()) {
        if let Some(material) =
            burst.appearance.as_ref().and_then(|victim| victim.material.as_ref())
        {
            materials.extend(chunks.iter().map(|&chunk| (chunk, VictimMaterial(material.clone()))));
        }
    }
    commands.try_insert_batch(materials);
}

/// `known` has the look and layers that the models were made with.
fn update_models(
    mut writer: ModelWriter,
    (look, looks): (Option<Res<ChunkLooks3d>>, Res<ChunkLooks>),
    (state, index): (Res<BlastState>, Res<ChunkIndex>),
    mut chunks: ParamSet<(
        Query<(Entity, &Chunk, &mut Modelled)>,
        Query<
            (Entity, &Chunk, Option<Ref<RenderLayers>>, &mut Modelled),
            Or<(Changed<Chunk>, Changed<RenderLayers>)>,
        >,
    )>,
    mut known: Local<(Option<Look3d>, Option<RenderLayers>)>,
) {
    let now = (look.as_ref().map(|look| &look.0), looks.named_layers());
    if (known.0.as_ref(), known.1.as_ref()) != now {
        *known = (now.0.cloned(), now.1.cloned());
        chunks.p0().iter().for_each(|(entity, ..)| writer.detach(entity));
    }
    for (entity, chunk, layers, mut modelled) in &mut chunks.p1() {
        modelled.size = chunk.radius;
        if modelled.choice.0 != chunk.kind || layers.is_some_and(|layers| layers.is_changed()) {
            writer.detach(entity);
        }
    }
    let mut chunks = chunks.p0();
    for &entity in index.ending.iter().take_while(|_| look.is_some()) {
        if let Ok((_, chunk, modelled)) = chunks.get_mut(entity) {
            modelled
                .map_unchanged(|modelled| &mut modelled.opacity)
                .set_if_neq(chunk.opacity(&state));
        }
    }
}

fn add_models(
    mut writer: ModelWriter,
    (look, looks, state): (Res<ChunkLooks3d>, Res<ChunkLooks>, Res<BlastState>),
    chunks: Query<
        (Entity, &Chunk, Option<&VictimMaterial>, Option<&RenderLayers>, Option<&VictimLayers>),
        WithoutModel,
    >,
) {
    for (entity, chunk, material, own_layers, victim_layers) in
        chunks.iter().take_while(|_| !state.settings.space.is_flat())
    {
        let layers = own_layers.or(looks.named_layers()).or(victim_layers.map(|victim| &victim.0));
        let choice = (chunk.kind, scramble(chunk.serial.into()) as u32);
        writer.attach(
            entity,
            &look.0,
            choice,
            (chunk.radius, chunk.opacity(&state)),
            material.map(|it| &it.0),
            layers,
        );
    }
}
