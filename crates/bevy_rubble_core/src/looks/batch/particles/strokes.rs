//! What a camera asks for, and the draw calls that it gets.

use bevy::{camera::visibility::RenderLayers, prelude::*, render::view::ExtractedView};

use crate::{law::order::sort_key, looks::batch::pipeline::Run};

/// What `particle.wgsl` finds in a vertex's number, above the two bits of its corner. A piece
/// has 0.
pub(super) fn code_of_chunks(image: u32, is_shadow: bool) -> u32 {
    image << 2 | u32::from(is_shadow) << 1 | 1
}

pub(super) fn code_of_window(address: u32) -> u32 {
    address << 1
}

/// A camera, and what it draws besides particles.
pub(crate) struct Viewer<'a> {
    pub view: &'a ExtractedView,
    pub layers: &'a RenderLayers,
    pub is_flat: bool,
    /// The sort keys that no draw call may cross, in any order.
    pub cuts: Vec<u32>,
}

impl Viewer<'_> {
    pub(super) fn sort_key(&self, place: Vec3) -> u32 {
        sort_key(if self.is_flat { place.z } else { self.view.rangefinder3d().distance(&place) })
    }
}

/// A draw call.
pub(crate) struct Stroke {
    /// Its sort key.
    pub z: u32,
    pub is_additive: bool,
    pub run: Run,
}
