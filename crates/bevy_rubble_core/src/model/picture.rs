//! A part of an image.

use bevy::{asset::uuid_handle, math::U16Vec4, prelude::*};

/// Steps in a pixel. A cell is exact for whole pixels, in images up to 16,383 across.
const PIXEL_STEPS: f32 = 4.;
/// Steps across an image, for a cell that is a share of it. `quad.wgsl` has both numbers.
const IMAGE_STEPS: u16 = 32_768;

/// In a loaded world, the plain white image that stands for one which was made in code.
pub const LOST_IMAGE: Handle<Image> = uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a0");

/// A rectangle of an image, and where it is shown.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub struct Picture {
    /// The image that it is a part of.
    pub image: Handle<Image>,
    /// From the entity to the picture's middle, in units of its size.
    pub offset: Vec2,
    /// The top left and the bottom right corner, in steps. A flip swaps them.
    pub cell: U16Vec4,
    /// Whether `cell` is a share of the image, and so follows it if it is reloaded at another size.
    pub is_share: bool,
}

impl Picture {
    /// A picture of `cell`, in pixels, or else of the whole image.
    pub fn new(image: Handle<Image>, cell: Option<Rect>) -> Self {
        let is_share = cell.is_none();
        let cell = cell.map_or(U16Vec4::new(0, 0, IMAGE_STEPS, IMAGE_STEPS), |cell| {
            (Vec4::from((cell.min, cell.max.x, cell.max.y)) * PIXEL_STEPS).round().as_u16vec4()
        });
        Self { image, offset: Vec2::ZERO, cell, is_share }
    }

    /// The cell's corners in pixels, to the nearest step.
    pub fn corners(&self, image_size: Vec2) -> Vec4 {
        let mut steps = self.cell.as_vec4();
        if self.is_share {
            steps =
                (steps * image_size.xyxy() * (PIXEL_STEPS / f32::from(IMAGE_STEPS)) + 0.5).floor();
        }
        steps / PIXEL_STEPS
    }

    /// Mirrors the art within its rectangle.
    pub fn flip(&mut self, x: bool, y: bool) {
        if x {
            self.cell = self.cell.zyxw();
        }
        if y {
            self.cell = self.cell.xwzy();
        }
    }

    /// Leaves `part` of the art: from 0 to 1, from the top left as it is shown.
    pub fn crop(&mut self, part: Rect) {
        let cell = self.cell.as_vec4();
        let [from, to] = [part.min, part.max].map(|at| cell.xy() + (cell.zw() - cell.xy()) * at);
        self.cell = Vec4::from((from, to.x, to.y)).round().as_u16vec4();
    }
}
