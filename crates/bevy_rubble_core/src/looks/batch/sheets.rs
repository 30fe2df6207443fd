//! The textures that hold the pieces. Each piece has a numbered *slot*, the same in each of them.

use bevy::{
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

use super::quad::Packed;

/// The slots in one row of texels, which is the least that is uploaded.
pub(super) const LINE: usize = 256;
/// The lines in a layer. Layers are small enough for any device, and are not square, since OpenGL
/// would take six square ones for a cube.
const LINES: usize = 128;
pub(super) const LAYER: usize = LINE * LINES;
/// The most lines that wait for one upload. Few enough to stay in the CPU's cache.
const MAX_WAITING: usize = 32;

pub(super) struct Sheet {
    texture: Texture,
    pub view: TextureView,
    queue: RenderQueue,
    /// Whole lines that follow each other from `first_line`, and are not yet uploaded.
    waiting: Vec<Packed>,
    first_line: usize,
}

impl Sheet {
    /// OpenGL needs two `layers` or more.
    pub fn new(device: &RenderDevice, queue: &RenderQueue, layers: usize) -> Self {
        let texture = device.create_texture(&TextureDescriptor {
            label: Some("rubble_pieces"),
            size: Extent3d {
                width: 2 * LINE as u32,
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

    /// Replaces the line that starts at `slot`, and returns what was written.
    #[inline]
    pub fn write_line(&mut self, slot: usize, pieces: impl Iterator<Item = Packed>) -> &[Packed] {
        let (line, start) = (slot / LINE, self.waiting.len());
        if line != self.first_line + start / LINE || line.is_multiple_of(MAX_WAITING) {
            self.upload();
            self.first_line = line;
        }
        let start = self.waiting.len();
        self.waiting.extend(pieces);
        let end = self.waiting.len();
        self.waiting.resize(start + LINE, [0; 8]);
        &self.waiting[start..end]
    }

    pub fn upload(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let (y, z) = ((self.first_line % LINES) as u32, (self.first_line / LINES) as u32);
        self.queue.write_texture(
            TexelCopyTextureInfo {
                origin: Origin3d { x: 0, y, z },
                ..self.texture.as_image_copy()
            },
            bytemuck::cast_slice(&self.waiting),
            TexelCopyBufferLayout {
                bytes_per_row: Some(size_of::<[Packed; LINE]>() as u32),
                ..default()
            },
            Extent3d {
                width: 2 * LINE as u32,
                height: (self.waiting.len() / LINE) as u32,
                ..default()
            },
        );
        self.waiting.clear();
    }
}
