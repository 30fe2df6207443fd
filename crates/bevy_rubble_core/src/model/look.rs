//! What rocks and chunks are drawn with.

use bevy::{asset::AssetPath, prelude::*};

use super::{over_life::Curves, picture::LOST_IMAGE, shared::Shared};
use crate::law::checks::{Checked, InvalidSetting, NON_NEGATIVE, check, check_count, check_number};

/// The values that a curve is sampled to, evenly spaced and with both ends.
const CURVE_SAMPLES: u16 = 129;

/// The art for a field's rocks (as a component on the field) or for chunks (in a `Blastable`, or by
/// kind in `ChunkLooks`).
///
/// The default is the built-in stones. Each rock or chunk takes one image or atlas cell, scaled so
/// that its longer side is the diameter. One that already has a sprite or mesh is left alone. In
/// 3D, with the `pbr` feature, those stones are meshes, and any other art faces the camera.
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
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "presets", derive(Asset))]
#[reflect(Component, Clone, Default, PartialEq, no_auto_register)]
// A `.meta` file names its loader by this path.
#[type_path = "bevy_rubble_core::looks::look"]
pub struct Look {
    pub(crate) art: Art,
    pub(crate) tint: Color,
    pub(crate) tints: Vec<Color>,
    pub(crate) unbatched: bool,
    pub(crate) additive: bool,
    pub(crate) flipbook: Option<Flipbook>,
    /// Its [`Curves`].
    pub(crate) curves: Shared,
    pub(crate) shards: bool,
    pub(crate) ignores_victim_tint: bool,
    pub(crate) inside: Option<Color>,
    pub(crate) inside_surface: Surface,
    pub(crate) surface: Surface,
    pub(crate) facing: Facing,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub(crate) enum Art {
    BuiltIn(BuiltIn),
    Images(Vec<Source<Image>>),
    Atlas(Source<Image>, Cells),
    /// The built-in meshes.
    Stones3d,
    Meshes(Vec<Source<Mesh>>),
}

impl Default for Art {
    fn default() -> Self {
        Self::BuiltIn(BuiltIn::Stones)
    }
}

/// Each is a row of cells.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, no_auto_register)]
#[type_path = "rubble"]
pub(crate) enum BuiltIn {
    Stones,
    Sparks,
    Smoke,
    Glow,
    Drops,
    Coins,
    Confetti,
    Ring,
}

/// An asset. A preset names it by its path, and it is loaded when the looks first see that.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[type_path = "rubble"]
pub(crate) enum Source<A: Asset> {
    Handle(Handle<A>),
    Path(AssetPath<'static>),
}

#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, no_auto_register)]
#[type_path = "rubble"]
pub(crate) enum Cells {
    Layout(Handle<TextureAtlasLayout>),
    /// Columns and rows that fill the image.
    Grid(UVec2),
}

/// What meshes are made of.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
pub(crate) enum Surface {
    /// The victim's material, or else grey stone.
    #[default]
    Inherited,
    /// Stone that has the colour of the tint.
    Stone,
    #[cfg(feature = "pbr")]
    Material(Handle<StandardMaterial>),
}

/// Plays a [`Look`]'s images or atlas cells in order, as the frames of an animation.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Clone, no_auto_register)]
#[type_path = "rubble"]
#[non_exhaustive]
pub enum Flipbook {
    /// Round and round, at this many frames a second. Each rock or chunk starts at a frame of its
    /// own.
    Loop(f32),
    /// Once, over a chunk's lifetime.
    OverLife,
}

/// Which way a [`Look`]'s flat art faces in 3D. Meshes and 2D ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "presets", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "rubble"]
#[non_exhaustive]
pub enum Facing {
    /// Straight at the camera.
    #[default]
    Camera,
    /// It stands upright, and turns to the camera about the world's y only.
    Upright,
    /// It lies level, or on the surface whose landing emitted it.
    Surface,
}

// `bsn!` takes any type that is `Clone`, `Default` and `Unpin`, which a `Handle` keeps this from
// being.
impl Unpin for Look {}

impl Look {
    /// Draws nothing, for games that draw the entities themselves.
    pub fn none() -> Self {
        Self::images([])
    }

    /// Draws each rock or chunk with one of `images`.
    pub fn images(images: impl IntoIterator<Item = Handle<Image>>) -> Self {
        Self { art: Art::Images(images.into_iter().map(Source::Handle).collect()), ..default() }
    }

    /// Draws each rock or chunk with one cell of an atlas.
    pub fn atlas(image: Handle<Image>, layout: Handle<TextureAtlasLayout>) -> Self {
        Self { art: Art::Atlas(Source::Handle(image), Cells::Layout(layout)), ..default() }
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

    /// A built-in white slip of paper that flutters, as a flipbook of 16 frames a second.
    pub fn confetti() -> Self {
        Self { art: Art::BuiltIn(BuiltIn::Confetti), ..default() }
            .with_flipbook(Flipbook::Loop(16.))
    }

    /// A built-in white ring with a sharp outer edge, for shock waves and ripples.
    pub fn ring() -> Self {
        Self { art: Art::BuiltIn(BuiltIn::Ring), ..default() }
    }

    /// Sets which way flat art faces in 3D. Default: [`Facing::Camera`].
    #[must_use]
    pub fn with_facing(self, facing: Facing) -> Self {
        Self { facing, ..self }
    }

    /// Multiplies each rock or chunk by one of these colours too. Default: none.
    #[must_use]
    pub fn with_tints<C: Into<Color>>(self, tints: impl IntoIterator<Item = C>) -> Self {
        Self { tints: tints.into_iter().map(Into::into).collect(), ..self }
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

    /// With `true`, the art adds its light to what is behind it, as fire does, and leaves no shadow
    /// or remains. It is drawn in a batch, with or without `BatchPlugin`, so it has no `Sprite`.
    /// Default: `false`.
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
        Self { curves: Curves { colors: colors.collect(), ..self.curves() }.shared(), ..self }
    }

    /// Multiplies the size of a chunk's picture by `curve`, likewise. Its radius stays as it is.
    #[must_use]
    pub fn with_size_over_life(self, curve: impl Curve<f32>) -> Self {
        // Some of Bevy's easings overshoot.
        let sizes = samples(curve).map(|size| size.clamp(0., f32::INFINITY)).collect();
        Self { curves: Curves { sizes, ..self.curves() }.shared(), ..self }
    }

    /// With `true`, a victim's grid cuts its picture into irregular shards, one for each cell.
    /// Default: `false`, which gives rectangles.
    #[must_use]
    pub fn with_shards(self, shards: bool) -> Self {
        Self { shards, ..self }
    }

    /// With `false`, pieces that are cut from a victim take this look's tint in place of the
    /// victim's colour, so that a hit flash is not baked into them. Default: `true`.
    #[must_use]
    pub fn with_victim_tint(self, victim_tint: bool) -> Self {
        Self { ignores_victim_tint: !victim_tint, ..self }
    }

    /// Gives the inside faces of pieces that are cut from a 3D model this colour. Default: that of
    /// the surface near each piece, a little darker.
    #[must_use]
    pub fn with_inside(self, color: impl Into<Color>) -> Self {
        Self { inside: Some(color.into()), ..self }
    }

    /// Gives those inside faces this material. Their UVs are flat on each face, in the units of the
    /// victim's mesh, so a texture should repeat. A preset cannot name one. Default: a rough one of
    /// the [inside colour](Self::with_inside).
    #[cfg(feature = "pbr")]
    #[must_use]
    pub fn with_inside_material(self, material: Handle<StandardMaterial>) -> Self {
        Self { inside_surface: Surface::Material(material), ..self }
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
        self.tints.iter().try_for_each(|&color| check_color("tints", color))?;
        self.inside.map_or(Ok(()), |color| check_color("inside", color))?;
        let Some(Curves { colors, sizes }) = self.curves.get() else { return Ok(()) };
        colors.iter().try_for_each(|&(color, _)| check_color("color_over_life", color))?;
        sizes.iter().try_for_each(|&size| check_number("size_over_life", size, NON_NEGATIVE))
    }

    pub(crate) fn curves(&self) -> Curves {
        self.curves.get().cloned().unwrap_or_default()
    }

    /// Whether it comes from a saved world that could not hold its art.
    pub(crate) fn has_lost_art(&self) -> bool {
        let is_lost = |image: &Source<Image>| *image == Source::Handle(LOST_IMAGE);
        match &self.art {
            Art::Images(images) => images.iter().any(is_lost),
            Art::Atlas(image, _) => is_lost(image),
            _ => false,
        }
    }

    /// Which of its `choices` of picture it shows, after `seconds` that are `share` of a lifetime.
    #[inline]
    pub(crate) fn choose(
        &self,
        variant: u32,
        seconds: f64,
        share: f32,
        choices: usize,
    ) -> Option<usize> {
        let number = match self.flipbook {
            None => u64::from(variant),
            Some(Flipbook::Loop(rate)) => {
                u64::from(variant).wrapping_add((seconds * f64::from(rate)) as u64)
            }
            Some(Flipbook::OverLife) => {
                ((share * choices as f32) as usize).min(choices.checked_sub(1)?) as u64
            }
        };
        number.checked_rem(choices as u64).map(|choice| choice as usize)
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

/// Whether `look` is [`Look::none`].
pub fn is_off(look: &Look) -> bool {
    match &look.art {
        Art::Images(images) => images.is_empty(),
        Art::Meshes(meshes) => meshes.is_empty(),
        _ => false,
    }
}

/// Whether `look` cuts shards, and the tint that it gives cut pieces in place of their victim's.
pub fn cut_style(look: &Look) -> (bool, Option<LinearRgba>) {
    (look.shards, look.ignores_victim_tint.then(|| look.tint.into()))
}

/// The colour that `look` gives inside faces, if any.
pub fn inside_color(look: &Look) -> Option<Color> {
    look.inside
}

/// The material that `look` gives inside faces, if any.
#[cfg(feature = "pbr")]
pub fn own_inside_material(look: &Look) -> Option<&Handle<StandardMaterial>> {
    match &look.inside_surface {
        Surface::Material(material) => Some(material),
        _ => None,
    }
}

/// Whether `look` has art of its own for 3D. The default stones give way to any look that has.
#[inline]
pub fn is_for_3d(look: &Look) -> bool {
    !matches!(look.art, Art::BuiltIn(BuiltIn::Stones))
}

/// Whether `look` draws meshes, in a world that `is_flat` or not.
pub fn is_meshes(look: &Look, is_flat: bool) -> bool {
    let is_solid = matches!(look.art, Art::Stones3d | Art::Meshes(_)) || !is_for_3d(look);
    !is_flat && is_solid && !is_off(look)
}

/// Which way `look` faces.
pub fn facing_of(look: &Look) -> Facing {
    look.facing
}
