//! The built-in art, painted when first needed.

use core::{
    f32::consts::{PI, TAU},
    ops::DerefMut,
};

use bevy::{asset::uuid_handle, image::ImageSampler, prelude::*};
use rand::RngExt;

use super::stones::Stone;
use crate::{law::random::seeded, model::look::BuiltIn};

/// Gives the colour at a point of a cell, from -1 to 1 on both axes, with y downward.
type Painter = Box<dyn Fn(Vec2) -> Srgba>;

/// One image holds it all, so that an effect of several looks needs few draw calls.
pub(super) const IMAGE: Handle<Image> = uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a1");
const SIZE: UVec2 = UVec2::new(640, 654);

impl BuiltIn {
    const ALL: [Self; 8] = [
        Self::Stones,
        Self::Sparks,
        Self::Smoke,
        Self::Glow,
        Self::Drops,
        Self::Coins,
        Self::Confetti,
        Self::Ring,
    ];

    /// How many cells its row has, a cell's size in pixels, and the row's top.
    pub fn row(self) -> (u32, UVec2, u32) {
        match self {
            Self::Stones => (8, UVec2::splat(80), 0),
            Self::Sparks => (1, UVec2::new(64, 16), 82),
            Self::Smoke => (4, UVec2::splat(96), 100),
            Self::Glow => (1, UVec2::splat(96), 198),
            Self::Drops => (1, UVec2::new(40, 22), 296),
            Self::Coins => (8, UVec2::splat(40), 320),
            Self::Confetti => (8, UVec2::splat(32), 362),
            Self::Ring => (1, UVec2::splat(256), 396),
        }
    }

    /// The image, and one of its cells in that.
    pub fn cell(
        self,
        images: &mut ResMut<Assets<Image>>,
        index: u32,
    ) -> Option<(Handle<Image>, Rect)> {
        paint_all(images)?;
        let (_, size, top) = self.row();
        Some((IMAGE, URect::new(index * size.x, top, (index + 1) * size.x, top + size.y).as_rect()))
    }

    fn paint(self, pixels: &mut [[u8; 4]]) {
        let (cells, size, top) = self.row();
        let painter = |index| -> Painter {
            match self {
                Self::Stones => {
                    let stone = Stone::new(index);
                    Box::new(move |at| stone.color(at, size.x))
                }
                Self::Sparks => Box::new(spark),
                Self::Smoke => Box::new(puff(index)),
                Self::Glow => Box::new(glow),
                Self::Ring => Box::new(ring),
                Self::Drops => Box::new(drop),
                Self::Confetti => Box::new(move |at| slip(at, PI * index as f32 / cells as f32)),
                Self::Coins => Box::new(move |at| coin(at, PI * index as f32 / cells as f32)),
            }
        };
        let painters: Vec<_> = (0..cells).map(painter).collect();
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x * cells).map(move |x| (x, y))) {
            let at = (UVec2::new(x % size.x, y).as_vec2() + 0.5) * (2. / size.as_vec2()) - 1.;
            pixels[((top + y) * SIZE.x + x) as usize] =
                painters[(x / size.x) as usize](at).to_u8_array();
        }
    }
}

/// Paints the image, unless that has been done.
pub(super) fn paint_all(images: &mut impl DerefMut<Target = Assets<Image>>) -> Option<()> {
    if images.contains(&IMAGE) {
        return Some(());
    }
    // Clear white, so that filtering does not darken an edge.
    let mut pixels = vec![[255, 255, 255, 0]; SIZE.element_product() as usize];
    for art in BuiltIn::ALL {
        art.paint(&mut pixels);
    }
    let mut image =
        Image { data: Some(pixels.into_flattened()), sampler: ImageSampler::linear(), ..default() };
    image.texture_descriptor.size.width = SIZE.x;
    image.texture_descriptor.size.height = SIZE.y;
    images.insert(&IMAGE, image).ok()
}

/// 0 up to `from`, 1 past `to`, and smooth between.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    EaseFunction::SmoothStep.sample_clamped(f32::inverse_lerp(from, to, value))
}

/// A bright head at +x, and a tail that thins out behind it.
fn spark(at: Vec2) -> Srgba {
    let width = ramp(-1.2, 0.7, at.x) * ramp(1., 0.7, at.x).sqrt();
    Srgba::WHITE.with_alpha(ramp(0.95, 0.15, at.y.abs() / width.max(0.01)) * ramp(-1., 0., at.x))
}

fn glow(at: Vec2) -> Srgba {
    let fall = (1. - at.length() / 0.98).max(0.);
    Srgba::WHITE.with_alpha(ramp(0., 0.9, fall) * fall.sqrt())
}

/// A bright front, and a wake that thins out toward the middle.
fn ring(at: Vec2) -> Srgba {
    let out = at.length();
    let wake = 0.35 * ramp(0.5, 0.95, out).powi(2);
    Srgba::WHITE.with_alpha((wake + 0.65 * ramp(0.86, 0.94, out)) * ramp(0.985, 0.95, out))
}

/// A cluster of soft balls, each lighter toward its middle, so that it reads at any rotation.
fn puff(index: u32) -> impl Fn(Vec2) -> Srgba {
    let mut rng = seeded(index.into());
    let mut ball = |angle: f32, distance: f32, radius: f32| {
        let center = Vec2::from_angle(angle + 0.5 * rng.random::<f32>())
            * distance
            * rng.random_range(0.8..1.1);
        (center, radius * rng.random_range(0.8..1.1))
    };
    let mut balls: Vec<_> = (0..7u8).map(|i| ball(TAU * f32::from(i) / 7., 0.5, 0.38)).collect();
    balls.extend((0..3u8).map(|i| ball(TAU * f32::from(i) / 3., 0.2, 0.5)));
    move |at| {
        let (light, clear) =
            balls.iter().fold((0.72, 1.), |(light, clear): (f32, f32), &(center, radius)| {
                let out = at.distance(center) / radius;
                let cover = ramp(1., 0.55, out);
                (light.lerp(1.02 - 0.3 * out, cover), clear * (1. - 0.92 * cover))
            });
        Srgba::gray(light.min(1.)).with_alpha(1. - clear)
    }
}

/// Round at +x and pointed behind, with a glint.
fn drop(at: Vec2) -> Srgba {
    let at = at * Vec2::new(1.8, 1.);
    let center = Vec2::X * at.x.clamp(-1.6, 0.8);
    let radius = 0.05 + 0.85 * ramp(-2., 1., at.x);
    let light = 0.8 + 0.2 * ramp(0.5, 0.2, at.distance(Vec2::new(0.95, -0.3)));
    Srgba::gray(light).with_alpha(ramp(0.06, -0.1, at.distance(center) - radius))
}

/// A slip of paper that has turned by `angle` about its long axis, and is darker from the side.
fn slip(at: Vec2, angle: f32) -> Srgba {
    let (sin, cos) = ops::sin_cos(angle);
    let out = ((at.x + 0.3 * sin * cos.signum() * at.y).abs() - 0.75)
        .max(at.y.abs() - 0.05 - 0.45 * cos.abs());
    Srgba::gray(0.72 + 0.28 * cos.abs()).with_alpha(ramp(0.06, -0.06, out))
}

/// A coin that has turned by `angle` about its upright axis.
fn coin(at: Vec2, angle: f32) -> Srgba {
    let (sin, cos) = ops::sin_cos(angle);
    let width = cos.abs().max(0.12);
    let thickness = 0.14 * sin;
    let out = |shift: f32| Vec2::new((at.x - shift) / width, at.y).length();
    let body = out(at.x.clamp(-thickness, thickness));
    let face = out(thickness * cos.signum());
    let groove = ramp(0.14, 0.04, (face - 0.56).abs());
    let glint = ramp(0.35, 0.1, (at.x / width + at.y + 0.35).abs());
    let gold = Srgba::rgb_u8(255, 205, 58)
        .mix(&Srgba::rgb_u8(224, 148, 28), groove)
        .mix(&Srgba::rgb_u8(255, 248, 200), 0.7 * glint);
    let color = gold.mix(&Srgba::rgb_u8(166, 98, 20), ramp(0.76, 0.86, face));
    color.with_alpha(ramp(0.97, 0.89, body))
}
