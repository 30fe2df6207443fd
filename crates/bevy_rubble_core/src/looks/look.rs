//! What rocks and chunks are drawn with.

use bevy::{asset::AssetPath, prelude::*};

use super::{built_in_art::BuiltIn, piece::PieceDetail};
use crate::checks::{Checked, InvalidSetting, NON_NEGATIVE, check, check_count, check_number};

/// The values that a curve is sampled to, evenly spaced and with both ends.
const CURVE_SAMPLES: u16 = 129;

/// The art for a field's rocks (as a component on the field) or for chunks (in a `Blastable`, or by
/// kind in `ChunkLooks`).
///
/// The default is the built-in stones. Each rock or chunk takes one image or atlas cell, scaled
/// so that its longer side is the diameter. One that already has a sprite or mesh
/// is left alone, as is everything in 3D, which `Look3d` draws. Looks are not saved.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rubble_core::Look;
/// fn icy(assets: &AssetServer) -> Look {
///     Look::images([assets.load("rock_a.png"), assets.load("rock_b.png")])
///         .with_tint(Color::srgb(0.7, 0.9, 1.))
/// }
///
/// let embers = Look::glow()
///     .with_color_over_life(EasingCurve::new(LinearRgba::WHITE, LinearRgba::RED, EaseFunction::CubicOut))
///     .with_size_over_life(EasingCurve::new(1., 0., EaseFunction::QuadraticIn));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "presets",
    derive(Asset, TypePath, serde::Serialize, serde::Deserialize),
    serde(from = "super::preset::Look", into = "super::preset::Look")
)]
pub struct Look {
    pub(crate) art: Art,
    pub(crate) tint: Color,
    pub(crate) unbatched: bool,
    pub(crate) additive: bool,
    pub(crate) flipbook: Option<Flipbook>,
    /// Each as it was given, and in the form that is mixed.
    pub(crate) colors: Vec<(Color, LinearRgba)>,
    pub(crate) sizes: Vec<f32>,
    pub(crate) shards: bool,
    pub(crate) ignores_victim_tint: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Art {
    BuiltIn(BuiltIn),
    Images(Vec<Picture>),
    Atlas(Picture, Cells),
}

impl Default for Art {
    fn default() -> Self {
        Self::BuiltIn(BuiltIn::Stones)
    }
}

/// An image. A preset names it by its path, and it is loaded when the looks first see that.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "presets"), expect(dead_code, reason = "only presets have paths"))]
pub(crate) enum Picture {
    Handle(Handle<Image>),
    Path(AssetPath<'static>),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "presets"), expect(dead_code, reason = "only presets have grids"))]
pub(crate) enum Cells {
    Layout(Handle<TextureAtlasLayout>),
    /// Columns and rows that fill the image.
    Grid(UVec2),
}

/// Plays a [`Look`]'s images or atlas cells in order, as the frames of an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Flipbook {
    /// Round and round, at this many frames a second. Each rock or chunk starts at a frame of its own.
    Loop(f32),
    /// Once, over a chunk's lifetime.
    OverLife,
}

/// Where a rock or chunk is in its life, which decides what a look shows.
#[derive(Clone, Copy)]
pub struct Moment {
    /// Its own random number.
    pub variant: u32,
    /// Seconds on its clock.
    pub seconds: f64,
    /// The share of its lifetime that has passed. Without a lifetime, 0.
    pub life: f32,
    /// The share of its size that is there.
    pub presence: f32,
}

impl Look {
    /// Draws nothing, for games that draw the entities themselves.
    pub fn none() -> Self {
        Self::images([])
    }

    /// Draws each rock or chunk with one of `images`.
    pub fn images(images: impl IntoIterator<Item = Handle<Image>>) -> Self {
        Self { art: Art::Images(images.into_iter().map(Picture::Handle).collect()), ..default() }
    }

    /// Draws each rock or chunk with one cell of an atlas.
    pub fn atlas(image: Handle<Image>, layout: Handle<TextureAtlasLayout>) -> Self {
        Self { art: Art::Atlas(Picture::Handle(image), Cells::Layout(layout)), ..default() }
    }

    /// Built-in white streaks along +x, for chunks that face their velocity.
    pub fn sparks() -> Self {
        Self { art: Art::BuiltIn(BuiltIn::Sparks), ..default() }
    }

    /// Built-in white puffs, for smoke, dust and fire.
    pub fn smoke() -> Self {
        Self { art: Art::BuiltIn(BuiltIn::Smoke), ..default() }
    }

    /// A built-in soft white dot, for flashes, embers, stars and snow.
    pub fn glow() -> Self {
        Self { art: Art::BuiltIn(BuiltIn::Glow), ..default() }
    }

    /// A built-in white drop that heads along +x, for splashes and rain.
    pub fn drops() -> Self {
        Self { art: Art::BuiltIn(BuiltIn::Drops), ..default() }
    }

    /// A built-in gold coin that turns, as a flipbook of 12 frames a second.
    pub fn coins() -> Self {
        Self { art: Art::BuiltIn(BuiltIn::Coins), ..default() }.with_flipbook(Flipbook::Loop(12.))
    }

    /// Multiplies the art by a colour. Default: white.
    #[must_use]
    pub fn with_tint(mut self, tint: impl Into<Color>) -> Self {
        self.tint = tint.into();
        self
    }

    /// With `false`, keeps one `Sprite` an entity even under `BatchPlugin`, for games that
    /// work with those sprites. Default: `true`.
    #[must_use]
    pub fn with_batching(mut self, batching: bool) -> Self {
        self.unbatched = !batching;
        self
    }

    /// With `true`, the art adds its light to what is behind it, as fire does, and leaves no shadow or
    /// remains. Only batches can do that: sprites blend as usual, with one warning. Default: `false`.
    #[must_use]
    pub fn with_additive(self, additive: bool) -> Self {
        Self { additive, ..self }
    }

    /// Plays the images or cells as an animation. Default: each rock or chunk keeps one of them.
    #[must_use]
    pub fn with_flipbook(self, flipbook: Flipbook) -> Self {
        Self { flipbook: Some(flipbook), ..self }
    }

    /// Multiplies a chunk's colour by `curve`, which runs once over its lifetime: over the curve's
    /// whole domain, or from 0 to 1 if that is endless. With no lifetime it stays at the start.
    #[must_use]
    pub fn with_color_over_life<C: Into<Color>>(self, curve: impl Curve<C>) -> Self {
        let colors = samples(curve).map(Into::into).map(|color: Color| (color, color.into()));
        Self { colors: colors.collect(), ..self }
    }

    /// Multiplies the size of a chunk's picture by `curve`, likewise. Its radius stays as it is.
    #[must_use]
    pub fn with_size_over_life(self, curve: impl Curve<f32>) -> Self {
        // Some of Bevy's easings overshoot.
        Self { sizes: samples(curve).map(|size| size.clamp(0., f32::INFINITY)).collect(), ..self }
    }

    /// With `true`, a victim's grid cuts its picture into irregular shards, one for each cell. Default:
    /// `false`, which gives rectangles.
    #[must_use]
    pub fn with_shards(self, shards: bool) -> Self {
        Self { shards, ..self }
    }

    /// With `false`, pieces that are cut from a victim take this look's tint in place of the victim's
    /// colour, so that a hit flash is not baked into them. Default: `true`.
    #[must_use]
    pub fn with_victim_tint(self, victim_tint: bool) -> Self {
        Self { ignores_victim_tint: !victim_tint, ..self }
    }

    /// Returns the error that a preset with this look would fail with.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        if let Art::Atlas(_, Cells::Grid(grid)) = self.art {
            check(
                grid.min_element() > 0,
                "art",
                format_args!("an Atlas of {} by {}", grid.x, grid.y),
                "at least 1 by 1",
            )?;
            check_count(
                "art.columns * art.rows",
                grid.as_u64vec2().element_product(),
                u16::MAX.into(),
            )?;
        }
        if let Some(Flipbook::Loop(rate)) = self.flipbook {
            check_number("flipbook", rate, NON_NEGATIVE)?;
        }
        check_color("tint", self.tint)?;
        self.colors.iter().try_for_each(|&(color, _)| check_color("color_over_life", color))?;
        self.sizes.iter().try_for_each(|&size| check_number("size_over_life", size, NON_NEGATIVE))
    }

    /// Whether its pieces change from frame to frame.
    pub(crate) fn is_animated(&self) -> bool {
        self.flipbook.is_some() || !self.colors.is_empty() || !self.sizes.is_empty()
    }

    /// Which of its `choices` of picture it shows.
    #[inline]
    pub(crate) fn choose(&self, moment: Moment, choices: usize) -> Option<usize> {
        let number = match self.flipbook {
            None => u64::from(moment.variant),
            Some(Flipbook::Loop(rate)) => {
                u64::from(moment.variant).wrapping_add((moment.seconds * f64::from(rate)) as u64)
            }
            Some(Flipbook::OverLife) => {
                ((moment.life * choices as f32) as usize).min(choices.checked_sub(1)?) as u64
            }
        };
        number.checked_rem(choices as u64).map(|choice| choice as usize)
    }

    /// Gives a piece its blending, and its colour and size at a moment.
    #[inline]
    pub(crate) fn shade(&self, piece: &mut PieceDetail, Moment { life, presence, .. }: Moment) {
        piece.is_additive = self.additive;
        piece.shade = between(&self.colors, life)
            .map_or(LinearRgba::WHITE, |(a, b, share)| a.1.mix(&b.1, share));
        piece.growth =
            presence * between(&self.sizes, life).map_or(1., |(a, b, share)| a.lerp(*b, share));
    }
}

fn check_color(setting: &'static str, color: Color) -> Checked {
    let Srgba { red, green, blue, alpha } = color.into();
    [red, green, blue, alpha]
        .into_iter()
        .try_for_each(|part| check_number(setting, part, -1.0..=1e3))
}

fn samples<T>(curve: impl Curve<T>) -> impl Iterator<Item = T> {
    let domain =
        Some(curve.domain()).filter(|domain| domain.is_bounded()).unwrap_or(Interval::UNIT);
    let time = move |index| {
        domain.start().lerp(domain.end(), f32::from(index) / f32::from(CURVE_SAMPLES - 1))
    };
    (0..CURVE_SAMPLES).map(move |index| curve.sample_clamped(time(index)))
}

/// The two of some evenly spaced `values` that `share` lies between, and how far it is from the first.
#[inline]
fn between<T>(values: &[T], share: f32) -> Option<(&T, &T, f32)> {
    let place = share.clamp(0., 1.) * values.len().checked_sub(1)? as f32;
    let first = values.get(place as usize)?;
    Some((first, values.get(place as usize + 1).unwrap_or(first), place - (place as usize) as f32))
}

/// Whether `look` is [`Look::none`].
pub fn is_off(look: &Look) -> bool {
    matches!(&look.art, Art::Images(images) if images.is_empty())
}
