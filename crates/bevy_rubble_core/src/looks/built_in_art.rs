//! The built-in art, painted when first needed.

use core::f32::consts::{PI, TAU};

use bevy::{asset::uuid_handle, image::ImageSampler, prelude::*};
use rand::RngExt;

use super::stones::Stone;
use crate::determinism::rng::seeded;

/// Each is an image with a row of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BuiltIn {
    Stones,
    Sparks,
    Smoke,
    Glow,
    Drops,
    Coins,
}

/// Gives the colour at a point of a cell, from -1 to 1 on both axes, with y downward.
type Painter = Box<dyn Fn(Vec2) -> Srgba>;

impl BuiltIn {
    /// Its image, how many cells that has, and a cell's size in pixels.
    pub fn sheet(self) -> (Handle<Image>, u32, UVec2) {
        match self {
            Self::Stones => {
                (uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a1"), 8, UVec2::splat(80))
            }
            Self::Sparks => {
                (uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a2"), 1, UVec2::new(64, 16))
            }
            Self::Smoke => {
                (uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a3"), 4, UVec2::splat(96))
            }
            Self::Glow => {
                (uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a4"), 1, UVec2::splat(96))
            }
            Self::Drops => {
                (uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a5"), 1, UVec2::new(40, 22))
            }
            Self::Coins => {
                (uuid_handle!("6f0c1a52-7d0e-4b57-9a43-52b1c7e0d9a6"), 8, UVec2::splat(40))
            }
        }
    }

    /// Its image, and one cell of that.
    pub fn cell(
        self,
        images: &mut ResMut<Assets<Image>>,
        index: u32,
    ) -> Option<(Handle<Image>, Rect)> {
        let (image, _, size) = self.sheet();
        if !images.contains(&image) {
            images.insert(&image, self.paint()).ok()?;
        }
        Some((image, URect::new(index * size.x, 0, (index + 1) * size.x, size.y).as_rect()))
    }

    fn paint(self) -> Image {
        let (_, cells, size) = self.sheet();
        let painter = |index| -> Painter {
            match self {
                Self::Stones => {
                    let stone = Stone::new(index);
                    Box::new(move |at| stone.color(at, size.x))
                }
                Self::Sparks => Box::new(spark),
                Self::Smoke => Box::new(puff(index)),
                Self::Glow => Box::new(glow),
                Self::Drops => Box::new(drop),
                Self::Coins => Box::new(move |at| coin(at, PI * index as f32 / cells as f32)),
            }
        };
        let painters: Vec<_> = (0..cells).map(painter).collect();
        let pixels = (0..size.y).flat_map(|y| (0..size.x * cells).map(move |x| (x, y)));
        let data = pixels.flat_map(|(x, y)| {
            let at = (UVec2::new(x % size.x, y).as_vec2() + 0.5) * (2. / size.as_vec2()) - 1.;
            painters[(x / size.x) as usize](at).to_u8_array()
        });
        let mut image = Image::default();
        image.texture_descriptor.size.width = size.x * cells;
        image.texture_descriptor.size.height = size.y;
        image.data = Some(data.collect());
        image.sampler = ImageSampler::linear();
        image
    }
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
    let (center, radius) = (Vec2::X * at.x.clamp(-1.6, 0.8), 0.05 + 0.85 * ramp(-2., 1., at.x));
    let light = 0.8 + 0.2 * ramp(0.5, 0.2, at.distance(Vec2::new(0.95, -0.3)));
    Srgba::gray(light).with_alpha(ramp(0.06, -0.1, at.distance(center) - radius))
}

/// A coin that has turned by `angle` about its upright axis.
fn coin(at: Vec2, angle: f32) -> Srgba {
    let (sin, cos) = ops::sin_cos(angle);
    let (width, thickness) = (cos.abs().max(0.12), 0.14 * sin);
    let out = |shift: f32| Vec2::new((at.x - shift) / width, at.y).length();
    let (body, face) = (out(at.x.clamp(-thickness, thickness)), out(thickness * cos.signum()));
    let groove = ramp(0.14, 0.04, (face - 0.56).abs());
    let glint = ramp(0.35, 0.1, (at.x / width + at.y + 0.35).abs());
    let gold = Srgba::rgb_u8(255, 205, 58)
        .mix(&Srgba::rgb_u8(224, 148, 28), groove)
        .mix(&Srgba::rgb_u8(255, 248, 200), 0.7 * glint);
    let color = gold.mix(&Srgba::rgb_u8(166, 98, 20), ramp(0.76, 0.86, face));
    color.with_alpha(ramp(0.97, 0.89, body))
}
