//! Each particle's birth record, as the GPU keeps it. `particle.wgsl` reads this layout.

use bevy::prelude::*;

use crate::law::random::tint_number;

/// Four words of a texture.
pub(crate) type Texel = [u32; 4];

/// The texels in a line, which is the least that is uploaded or freed. `particle.wgsl` has this
/// number.
pub(crate) const LINE: usize = 2048;
/// The most lines that every device can hold.
const MAX_LINES: usize = 1 << 15;

const HEAD_TEXELS: usize = 4;
const ARC_TEXELS: usize = 3;

/// A part of a flight. Its vectors are in the world. In 2D their z is a height, which shows as more
/// y.
#[derive(Clone, Copy, Default)]
pub struct ParticleArc {
    /// When it starts, in seconds from the birth.
    pub start: f32,
    /// When it ends, likewise.
    pub end: f32,
    /// At its start.
    pub position: Vec3,
    /// At its start.
    pub velocity: Vec3,
    /// All but that of the drag on its own velocity.
    pub acceleration: Vec3,
    /// Per second.
    pub drag: f32,
}

/// The whole life of a chunk that is no entity.
pub struct Particle<'a> {
    /// On the blasts' clock.
    pub born: f64,
    /// In seconds.
    pub lifetime: f32,
    /// The last seconds, in which its opacity falls to 0.
    pub fade: f32,
    /// The last seconds, in which its size does.
    pub shrink: f32,
    /// In world units.
    pub radius: f32,
    /// Its own random number.
    pub variant: u32,
    /// In 2D, its z.
    pub z: f32,
    /// Where its +x points at its birth; or, if it faces its velocity, while it has none.
    pub right: Vec3,
    /// In radians/s.
    pub spin: Vec3,
    /// Whether it points its +x along its velocity.
    pub faces_velocity: bool,
    /// From 1 to [`MAX_ARCS`](Self::MAX_ARCS). It stops where the last ends.
    pub arcs: &'a [ParticleArc],
}

impl Particle<'_> {
    /// The most arcs in a flight.
    pub const MAX_ARCS: usize = 8;
}

/// A vector and a number.
pub(crate) fn texel(vector: Vec3, last: f32) -> Texel {
    vector.extend(last).to_array().map(f32::to_bits)
}

/// A time as whole seconds and a fraction, whose differences stay exact in 32 bits.
pub(crate) fn split_time(seconds: f64) -> (u32, f32) {
    let whole = seconds as u64;
    (whole as u32, (seconds - whole as f64) as f32)
}

/// Records are written in turn into a line, which is used again once all have gone. One's *address*
/// is its first texel.
#[derive(Default)]
pub(crate) struct Records {
    pub texels: Vec<Texel>,
    /// The lines that have changed since they were uploaded.
    pub is_stale: Vec<bool>,
    /// How many records and cursors each line has.
    users: Vec<u32>,
    free: Vec<usize>,
}

impl Records {
    /// Writes a record at `cursor` or in a new line, and returns its address.
    pub fn add(
        &mut self,
        cursor: &mut Option<u32>,
        particle: &Particle,
        brush: u32,
    ) -> Option<u32> {
        let length = HEAD_TEXELS + ARC_TEXELS * particle.arcs.len();
        if let Some(full) = cursor.take_if(|cursor| *cursor as usize % LINE + length >= LINE) {
            self.release(full);
        }
        let address = cursor.or_else(|| self.open_line())? as usize;
        *cursor = Some((address + length) as u32);
        self.users[address / LINE] += 1;
        self.is_stale[address / LINE] = true;

        let (head, arcs) = self.texels[address..address + length].split_at_mut(HEAD_TEXELS);
        let (second, fraction) = split_time(particle.born);
        let last_arc = particle.arcs.len() as u32 - 1;
        let kind = brush << 4 | u32::from(particle.faces_velocity) << 3 | last_arc;
        head[0] = [second, fraction.to_bits(), particle.lifetime.to_bits(), kind];
        head[1] = texel(Vec3::new(particle.radius, particle.fade, particle.shrink), 0.);
        head[1][3] = particle.variant;
        head[2] = texel(particle.right, particle.z);
        head[3] = texel(particle.spin, 0.);
        head[3][3] = tint_number(particle.variant);
        for (texels, arc) in arcs.as_chunks_mut::<ARC_TEXELS>().0.iter_mut().zip(particle.arcs) {
            *texels = [
                texel(arc.position, arc.start),
                texel(arc.velocity, arc.end),
                texel(arc.acceleration, arc.drag),
            ];
        }
        Some(address as u32)
    }

    fn open_line(&mut self) -> Option<u32> {
        if self.free.is_empty() && self.users.len() < MAX_LINES {
            self.free.push(self.users.len());
            self.users.push(0);
            self.is_stale.push(false);
            self.texels.resize(self.users.len() * LINE, [0; 4]);
        }
        let line = self.free.pop()?;
        self.users[line] = 1;
        Some((line * LINE) as u32)
    }

    /// Gives up a record, or a cursor.
    pub fn release(&mut self, address: u32) {
        let line = address as usize / LINE;
        self.users[line] -= 1;
        if self.users[line] == 0 {
            self.free.push(line);
        }
    }

    /// Moves a record's arcs by `offset`, and its z in 2D by `z`.
    pub fn shift(&mut self, address: u32, offset: Vec3, z: f32) {
        let add = |word: &mut u32, more: f32| *word = (f32::from_bits(*word) + more).to_bits();
        self.is_stale[address as usize / LINE] = true;
        let record = &mut self.texels[address as usize..];
        add(&mut record[2][3], z);
        for arc in 0..=record[0][3] as usize & 7 {
            for axis in 0..3 {
                add(&mut record[HEAD_TEXELS + ARC_TEXELS * arc][axis], offset[axis]);
            }
        }
    }
}
