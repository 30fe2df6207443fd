//! Gathers each frame's pieces into one draw call for each look and image.

use bevy::{
    asset::embedded_asset, camera::visibility::RenderLayers, prelude::*,
    sprite_render::Material2dPlugin,
};

use super::{
    canvas::{Canvas, CanvasMaterial, ChangedArt, Painter, Quad, QuadMeshes, note_changed_art},
    piece::update_sprites,
    sets::{LookStep, LookSystems},
    writer::Batching,
};

/// Draws every [`Look`](crate::Look) in one call for each image, in place of a `Sprite` for each
/// entity. Add it once, after `DefaultPlugins`; it serves rocks and chunks.
///
/// A batch is one layer at one z, so the game's sprites are all in front of it or behind it.
#[derive(Clone, Debug, Default)]
pub struct BatchPlugin;

impl Plugin for BatchPlugin {
    fn build(&self, app: &mut App) {
        let world = app.world();
        if !(world.contains_resource::<Assets<Mesh>>()
            && world.contains_resource::<Assets<Image>>())
        {
            error!(
                "BatchPlugin needs Bevy's renderer: add it after DefaultPlugins. Nothing is batched."
            );
            return;
        }
        crate::internal::add_core(app);
        embedded_asset!(app, "canvas.wgsl");
        app.add_plugins(Material2dPlugin::<CanvasMaterial>::default())
            .insert_resource(Batching)
            .init_resource::<Batches>()
            .init_resource::<QuadMeshes>()
            .init_resource::<ChangedArt>()
            .add_systems(
                PostUpdate,
                (
                    note_changed_art.in_set(LookSystems).before(LookStep::Rocks),
                    paint_batches.in_set(LookStep::Draw).after(update_sprites),
                ),
            );
    }
}

/// The quads gathered so far in this frame.
#[derive(Resource, Default)]
pub struct Batches(Vec<Batch>);

/// Whose pieces a batch draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BatchOwner {
    /// One field's rocks.
    Field(Entity),
    /// All chunks.
    Chunks,
}

/// The quads of one owner and image.
pub struct Batch {
    owner: BatchOwner,
    art: Handle<Image>,
    art_id: AssetId<Image>,
    /// The z that it is drawn at. Reset each frame, to the lowest number.
    pub z: f32,
    /// The cameras that see it.
    pub layers: RenderLayers,
    /// Quads to draw under the rest, in any order.
    pub shadows: Vec<Quad>,
    quads: Vec<Quad>,
    /// A sort key in the high half, an index into `quads` in the low.
    order: Vec<u64>,
    canvas: Canvas,
}

impl Batches {
    /// The batch of `owner` that draws `art`.
    #[inline]
    pub fn batch(&mut self, owner: BatchOwner, art: &Handle<Image>) -> &mut Batch {
        let art_id = art.id();
        let found = self.0.iter().position(|batch| batch.owner == owner && batch.art_id == art_id);
        let index = found.unwrap_or_else(|| self.open(owner, art));
        &mut self.0[index]
    }

    #[cold]
    fn open(&mut self, owner: BatchOwner, art: &Handle<Image>) -> usize {
        self.0.push(Batch {
            owner,
            art: art.clone(),
            art_id: art.id(),
            z: f32::MIN,
            layers: default(),
            shadows: default(),
            quads: default(),
            order: default(),
            canvas: default(),
        });
        self.0.len() - 1
    }

    /// Every batch, with its owner.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (BatchOwner, &mut Batch)> {
        self.0.iter_mut().map(|batch| (batch.owner, batch))
    }
}

impl Batch {
    /// Adds a quad, in front of those with a lower `key`.
    #[inline]
    pub fn push(&mut self, key: u32, quad: Quad) {
        self.order.push(u64::from(key) << 32 | self.quads.len() as u64);
        self.quads.push(quad);
    }
}

fn paint_batches(mut batches: ResMut<Batches>, mut painter: Painter) {
    batches.0.retain_mut(|batch| {
        if batch.quads.is_empty() {
            painter.erase(&mut batch.canvas);
            return false;
        }
        batch.order.sort_unstable();
        let sorted = batch.order.iter().map(|&entry| &batch.quads[entry as u32 as usize]);
        let count = batch.shadows.len() + batch.quads.len();
        painter.paint(&mut batch.canvas, &batch.art, count, batch.shadows.iter().chain(sorted));
        painter.place(&batch.canvas, Vec3::Z * batch.z, &batch.layers);
        batch.shadows.clear();
        batch.quads.clear();
        batch.order.clear();
        batch.z = f32::MIN;
        true
    });
}
