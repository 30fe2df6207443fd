//! Looks' curves, in a texture that the shader looks ages up in.

use core::hash::BuildHasher;

use bevy::{
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

use crate::model::{over_life::Curves, shared::Shared};

/// The texels in a row. `quad.wgsl` has this number.
const WIDTH: usize = 1024;
/// The most rows: what every device can hold.
const MAX_ROWS: usize = 2048;

/// Each look's curves take a texel for the numbers of colours and of sizes, and then one for each
/// of those.
#[derive(Default)]
pub(crate) struct CurveTable {
    texels: Vec<[f32; 4]>,
    by_content: HashMap<u64, u32>,
    /// Each holds its curves, so that no others can take their address.
    by_address: HashMap<usize, (Shared, u32)>,
    pub view: Option<TextureView>,
    uploaded: usize,
    /// The texels that it had after its first frame, when they were all in use.
    first_length: usize,
}

impl CurveTable {
    /// Where `curves` start, or 0 for none.
    pub fn place(&mut self, curves: &Shared) -> u32 {
        if curves.is_empty() {
            return 0;
        }
        let address = curves.address();
        self.by_address
            .get(&address)
            .map(|known| known.1)
            .unwrap_or_else(|| self.add(address, curves))
    }

    #[cold]
    fn add(&mut self, address: usize, shared: &Shared) -> u32 {
        let Some(Curves { colors, sizes }) = shared.get() else { return 0 };
        let mut texels = vec![[colors.len() as f32, sizes.len() as f32, 0., 0.]];
        texels.extend(
            colors
                .iter()
                .map(|color| color.1.to_f32_array())
                .chain(sizes.iter().map(|&size| [size; 4])),
        );
        let content = FixedHasher.hash_one(bytemuck::cast_slice::<_, u32>(&texels));
        let place = *self.by_content.entry(content).or_insert_with(|| {
            self.texels.resize(self.texels.len().max(1), [0.; 4]);
            let place = self.texels.len();
            let fits = place + texels.len() <= WIDTH * MAX_ROWS;
            self.texels.extend(texels.into_iter().filter(|_| fits));
            if fits { place as u32 } else { 0 }
        });
        // A game may make its look anew for each throw.
        if self.by_address.len() > 4096 {
            self.by_address.clear();
        }
        self.by_address.insert(address, (shared.clone(), place));
        place
    }

    /// Whether most of it may be curves that are no longer used.
    pub fn is_stale(&self) -> bool {
        self.texels.len() > 64 * WIDTH + 2 * self.first_length
    }

    pub fn upload(&mut self, device: &RenderDevice, queue: &RenderQueue) {
        if self.view.is_none() {
            self.first_length = self.texels.len();
        } else if self.uploaded == self.texels.len() {
            return;
        }
        let mut data = self.texels.clone();
        data.resize((data.len() + 1).next_multiple_of(WIDTH).min(WIDTH * MAX_ROWS), [0.; 4]);
        let descriptor = TextureDescriptor {
            label: Some("rubble_curves"),
            size: Extent3d {
                width: WIDTH as u32,
                height: (data.len() / WIDTH) as u32,
                ..default()
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba32Float,
            usage: TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = device.create_texture_with_data(
            queue,
            &descriptor,
            default(),
            bytemuck::cast_slice(&data),
        );
        self.view = Some(texture.create_view(&default()));
        self.uploaded = self.texels.len();
    }
}
