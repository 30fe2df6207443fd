//! A look, made ready for a shader to choose from.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{look::Flipbook, piece::Piece};

/// All that a particle may show.
#[derive(Clone)]
pub struct Palette {
    /// One for each image or cell, at a radius of 1. Never empty.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) tints: Vec<LinearRgba>,
    pub(crate) flipbook: Option<Flipbook>,
    pub(crate) layers: RenderLayers,
    pub(crate) has_shadow: bool,
}
