//! Dresses chunks.

use bevy::{camera::visibility::RenderLayers, platform::collections::HashMap, prelude::*};
use bevy_rubble_core::internal::{
    Batched, Dresser, LookStep, Undressed, cut_piece, is_off, scramble, unbatch_kept,
};

use crate::{BlastState, Chunk, Look, Piece, burst::Burst, shadows};

/// How chunks are drawn in 2D. The default is the built-in stones, with shadows.
///
/// A chunk that is cut from a sprite keeps that picture, unless its look is [`Look::none`].
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct ChunkLooks {
    look: Look,
    kinds: HashMap<u32, Look>,
    /// How dark flying chunks' shadows are in a top-down view, from 0 (none) to 1. Default: 0.3.
    pub shadow: f32,
    /// The cameras that see chunks, shadows and remains. Default: layer 0.
    pub render_layers: RenderLayers,
}

impl Default for ChunkLooks {
    fn default() -> Self {
        Self::new(default())
    }
}

impl ChunkLooks {
    /// Gives every chunk `look`.
    pub fn new(look: Look) -> Self {
        Self { look, kinds: default(), shadow: 0.3, render_layers: default() }
    }

    /// Gives the chunks of one [`kind`](crate::Blastable::kind) a look of their own.
    pub fn with_kind(mut self, kind: u32, look: Look) -> Self {
        self.kinds.insert(kind, look);
        self
    }

    /// Sets [`shadow`](Self::shadow).
    pub fn with_shadow(self, shadow: f32) -> Self {
        Self { shadow, ..self }
    }

    /// Sets [`render_layers`](Self::render_layers).
    pub fn with_render_layers(self, render_layers: RenderLayers) -> Self {
        Self { render_layers, ..self }
    }

    fn of(&self, kind: u32) -> &Look {
        self.kinds.get(&kind).unwrap_or(&self.look)
    }
}

/// Marks a chunk whose piece came from its victim's picture.
#[derive(Component)]
struct Cut;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        undress.run_if(resource_changed::<ChunkLooks>),
        dress,
        fade,
        unbatch_kept::<Chunk>,
        shadows::place_shadows,
        #[cfg(feature = "batch")]
        gather.run_if(resource_exists::<bevy_rubble_core::internal::Batches>),
    );
    app.init_resource::<ChunkLooks>()
        .add_systems(PostUpdate, systems.chain().in_set(LookStep::Chunks));
    #[cfg(feature = "batch")]
    app.add_plugins(crate::remains::plugin);
}

/// Gives new chunks their parts of their victims' pictures, which are gone by the time looks run.
pub(crate) fn cut_pictures(
    world: &mut World,
    bursts: &[Burst],
    counts: &[u32],
    entities: Vec<Entity>,
) {
    let mut rest = &entities[..];
    for (burst, &count) in bursts.iter().zip(counts) {
        let own = rest.split_off(..count as usize).unwrap_or_default();
        let (Some(grid), Some(picture)) = (&burst.blastable.grid, &burst.picture) else { continue };
        for (index, &entity) in (0..).zip(own) {
            if let Ok(mut chunk) = world.get_entity_mut(entity)
                && !chunk.contains::<Sprite>()
            {
                chunk.insert((
                    Cut,
                    cut_piece(
                        picture,
                        grid.part(index),
                        grid.pivot(index),
                        burst.sprite.scale.xy(),
                    ),
                ));
            }
        }
    }
}

fn undress(mut commands: Commands, chunks: Query<(Entity, Has<Cut>), (With<Chunk>, With<Piece>)>) {
    for (entity, is_cut) in &chunks {
        let mut chunk = commands.entity(entity);
        chunk.try_remove::<(Sprite, Batched<Chunk>, RenderLayers)>();
        if !is_cut {
            chunk.try_remove::<Piece>();
        }
    }
}

fn dress(
    mut dresser: Dresser,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<(Entity, &Chunk, Option<&Piece>), Undressed<Chunk>>,
) {
    if !state.settings.space.is_flat() || looks.kinds.values().chain([&looks.look]).all(is_off) {
        return;
    }
    let layers = Some(&looks.render_layers).filter(|&layers| *layers != default());
    for (entity, chunk, cut) in &chunks {
        let (look, variant) = (looks.of(chunk.kind), scramble(chunk.serial.into()) as u32);
        if !is_off(look)
            && let Some(piece) = cut.cloned().or_else(|| dresser.piece(look, variant, chunk.radius))
        {
            dresser.dress::<Chunk>(entity, piece, look, layers);
        }
    }
}

fn fade(state: Res<BlastState>, mut chunks: Query<(&Chunk, &mut Piece)>) {
    if state.clock >= state.quiet_until {
        for (chunk, piece) in &mut chunks {
            piece
                .map_unchanged(|piece| &mut piece.detail.opacity)
                .set_if_neq(chunk.opacity(&state));
        }
    }
}

#[cfg(feature = "batch")]
pub(crate) fn gather(
    mut batches: ResMut<bevy_rubble_core::internal::Batches>,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<
        (&Chunk, &Piece, &Transform, Option<&crate::Flight>, Option<&Visibility>),
        (With<Batched<Chunk>>, Without<Sprite>),
    >,
) {
    use bevy_rubble_core::internal::{Quad, sort_key};

    let depth = state.settings.depth;
    let darkness = shadows::darkness(&looks, &state);
    chunks.iter().for_each(|(chunk, piece, transform, flight, visibility)| {
        if visibility == Some(&Visibility::Hidden) {
            return;
        }
        let (quad, z) = (Quad::new(piece, transform), transform.translation.z);
        let batch = batches.batch(None, &piece.detail.image);
        batch.push(if depth.is_some() { sort_key(z) } else { chunk.serial }, quad);
        batch.z = batch.z.max(z);
        if let (Some(flight), Some(darkness)) = (flight, darkness) {
            batch.shadows.push(quad.shadow(flight.position.z, darkness));
        }
    });
    for (_, batch) in batches.iter_mut().filter(|(owner, _)| owner.is_none()) {
        batch.z = depth.map_or(batch.z, |depth| depth.max);
        batch.layers = looks.render_layers.clone();
    }
}
