//! Keeps the render world's copy of the particles. Only new records are uploaded.

use core::ops::Range;

use bevy::{
    prelude::*,
    render::{
        MainWorld,
        render_resource::TextureView,
        renderer::{RenderDevice, RenderQueue},
    },
};

use super::table::{Row, Table};
use crate::{
    looks::{
        batch::texture::{self, BatchTexture, LAYER},
        shadow::ShadowStyle,
    },
    model::{
        lattices::{ParticleField, ParticleFields},
        over_life::LookClock,
        particles::{
            Particles,
            records::{LINE, Records, Texel},
        },
    },
    step::poses::with_depth,
};

/// A texture whose lines are those of the records.
type Lines = BatchTexture<{ 4 * LINE / texture::LINE }>;

#[derive(Resource, Default)]
pub(crate) struct ParticleCopy {
    pub(super) table: Table,
    /// For each brush, by its number.
    pub(super) rows: Vec<Option<Row>>,
    /// From the oldest.
    pub(super) groups: Vec<Group>,
    /// Those of each group in turn.
    pub(super) addresses: Vec<u32>,
    pub(super) fields: Vec<(ParticleField, Row)>,
    pub(super) shadows: ShadowStyle,
    records_texture: Option<Lines>,
    table_texture: Option<Lines>,
}

pub(super) struct Group {
    first: u64,
    pub brush: u32,
    pub is_flat: bool,
    pub place: Vec3,
    /// Of the copy's `addresses`.
    pub range: Range<usize>,
}

pub(crate) fn extract_particles(
    mut copy: ResMut<ParticleCopy>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut world: ResMut<MainWorld>,
) {
    copy.shadows = *world.resource();
    world.resource_scope(|world, particles: Mut<Particles>| {
        let particles = particles.into_inner();
        copy.copy_brushes(particles, world);
        copy.copy_groups(particles);
        copy.copy_fields(world.resource());
        if !copy.is_empty() {
            copy.upload_records(&mut particles.records, &device, &queue);
        }
    });
}

impl ParticleCopy {
    fn copy_brushes(&mut self, particles: &mut Particles, world: &World) {
        let brushes = &mut particles.brushes.by_number;
        self.table.clear(world.resource::<LookClock>().0, brushes.len());
        self.rows.clear();
        for (number, brush) in brushes.iter_mut().enumerate() {
            let row = brush.as_mut().and_then(|brush| {
                let pose = brush.key.anchor.and_then(|anchor| world.get(anchor));
                brush.frame = pose.copied().map_or(brush.frame, with_depth);
                let frame = brush.key.anchor.map(|_| brush.frame);
                Some(self.table.add_paint(brush.paint.as_ref()?, frame))
            });
            self.table.texels[1 + number][0] = row.as_ref().map_or(0, |row| row.address);
            self.rows.push(row);
        }
    }

    fn copy_groups(&mut self, particles: &Particles) {
        self.groups.clear();
        self.addresses.clear();
        for (key, group) in &particles.groups {
            let Some(brush) = &particles.brushes.by_number[key.brush as usize] else { continue };
            let start = self.addresses.len();
            let (older, younger) = group.addresses.as_slices();
            self.addresses.extend_from_slice(older);
            self.addresses.extend_from_slice(younger);
            self.groups.push(Group {
                first: group.first,
                brush: key.brush,
                is_flat: brush.key.is_flat,
                place: group.place + Vec3::from(brush.frame.translation),
                range: start..self.addresses.len(),
            });
        }
        self.groups.sort_unstable_by_key(|group| group.first);
    }

    fn copy_fields(&mut self, fields: &ParticleFields) {
        self.fields.clear();
        let mut fields: Vec<_> = fields.0.iter().collect();
        // So that fields at one z keep their order.
        fields.sort_unstable_by_key(|&(entity, _)| entity.index());
        for field in
            fields.into_iter().flat_map(|(_, kinds)| kinds).filter(|field| !field.is_hidden)
        {
            self.fields.push((field.clone(), self.table.add_paint(&field.paint, None)));
        }
    }

    fn upload_records(
        &mut self,
        records: &mut Records,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) {
        let (texture, is_new) = fitted(&mut self.records_texture, &records.texels, device, queue);
        if is_new {
            records.is_stale.fill(true);
        }
        let mut start = 0;
        for lines in records.is_stale.chunk_by(|a, b| a == b) {
            let end = start + lines.len() * LINE;
            if lines[0] {
                upload(texture, start, &records.texels[start..end]);
            }
            start = end;
        }
        records.is_stale.fill(false);
    }

    /// Uploads the table, once every camera has added to it. Returns the textures of the records,
    /// the table and the curves.
    pub fn finish(
        &mut self,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> Option<[&TextureView; 3]> {
        if self.is_empty() {
            return None;
        }
        let Table { texels, curves } = &mut self.table;
        texels.resize(texels.len().next_multiple_of(LINE), [0; 4]);
        let (table, _) = fitted(&mut self.table_texture, texels, device, queue);
        upload(table, 0, texels);
        curves.upload(device, queue);
        Some([&self.records_texture.as_ref()?.view, &table.view, curves.view.as_ref()?])
    }
}

/// A `texture` that holds `texels` and is not far too large, and whether it had to be made.
fn fitted<'a>(
    texture: &'a mut Option<Lines>,
    texels: &[Texel],
    device: &RenderDevice,
    queue: &RenderQueue,
) -> (&'a Lines, bool) {
    let most = device.limits().max_texture_array_layers as usize;
    let needed = (texels.len() / LINE * texture::LINE).div_ceil(LAYER).clamp(2, most);
    texture.take_if(|old| !(needed..4 * needed).contains(&old.layers()));
    let is_new = texture.is_none();
    let layers = (needed + needed / 3).min(most);
    (texture.get_or_insert_with(|| Lines::new(device, queue, layers)), is_new)
}

/// Replaces whole lines, from the texel at `start`.
fn upload(texture: &Lines, start: usize, texels: &[Texel]) {
    texture.upload_lines(start / LINE * texture::LINE, texels.as_flattened().as_chunks().0);
}
