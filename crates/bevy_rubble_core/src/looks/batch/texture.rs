//! The textures that hold the pieces. Each piece has a numbered *slot*, the same in each of them.

use bevy::{
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

/// The slots in one row of texels, which is the least that is uploaded.
pub(super) const LINE: usize = 256;
/// The lines in a layer. Layers are small enough for any device, and are not square, since OpenGL
/// would take six square ones for a cube.
const LINES: usize = 128;
pub(super) const LAYER: usize = LINE * LINES;
/// The most lines that wait for one upload. Few enough to stay in the CPU's cache.
const MAX_WAITING: usize = 32;

/// Each slot has `WORDS` words, four to a texel.
pub(super) struct BatchTexture<const WORDS: usize> {
    texture: Texture,
    pub view: TextureView,
    queue: RenderQueue,
    /// Whole lines that follow each other from `first_line`, and are not yet uploaded.
    waiting: Vec<[u32; WORDS]>,
    first_line: usize,
}

impl<const WORDS: usize> BatchTexture<WORDS> {
    /// OpenGL needs two `layers` or more.
    pub fn new(device: &RenderDevice, queue: &RenderQueue, layers: usize) -> Self {
        let texture = device.create_texture(&TextureDescriptor {
            label: Some("rubble_pieces"),
            size: Extent3d {
                width: (WORDS / 4 * LINE) as u32,
                height: LINES as u32,
                depth_or_array_layers: layers as u32,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba32Uint,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&default());
        Self { texture, view, queue: queue.clone(), waiting: Vec::new(), first_line: 0 }
    }

    pub fn layers(&self) -> usize {
        self.texture.depth_or_array_layers() as usize
    }

    /// Replaces the line that starts at `slot`, and returns what was written.
    #[inline]
    pub fn write_line(
        &mut self,
        slot: usize,
        pieces: impl Iterator<Item = [u32; WORDS]>,
    ) -> &[[u32; WORDS]] {
        let line = slot / LINE;
        let start = self.waiting.len();
        if line != self.first_line + start / LINE || line.is_multiple_of(MAX_WAITING) {
            self.upload();
            self.first_line = line;
        }
        let start = self.waiting.len();
        self.waiting.extend(pieces);
        let end = self.waiting.len();
        self.waiting.resize(start + LINE, [0; WORDS]);
        &self.waiting[start..end]
    }

    pub fn upload(&mut self) {
        self.upload_lines(self.first_line * LINE, &self.waiting);
        self.waiting.clear();
    }

    /// Replaces whole lines from `slot` on, at once.
    pub fn upload_lines(&self, mut slot: usize, mut lines: &[[u32; WORDS]]) {
        while let Some(part) =
            lines.split_off(..lines.len().min(LAYER - slot % LAYER)).filter(|part| !part.is_empty())
        {
            let origin =
                Origin3d { x: 0, y: (slot % LAYER / LINE) as u32, z: (slot / LAYER) as u32 };
            self.queue.write_texture(
                TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                bytemuck::cast_slice(part.as_flattened()),
                TexelCopyBufferLayout {
                    bytes_per_row: Some((4 * WORDS * LINE) as u32),
                    ..default()
                },
                Extent3d {
                    width: (WORDS / 4 * LINE) as u32,
                    height: (part.len() / LINE) as u32,
                    ..default()
                },
            );
            slot += part.len();
        }
    }
}
