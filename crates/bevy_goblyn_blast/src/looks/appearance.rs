//! Notes how a victim looks as it breaks, for the chunks that it leaves behind.

use bevy::{camera::visibility::RenderLayers, math::DVec3, prelude::*, sprite::Anchor};
use bevy_rubble_core::{
    Look, Piece,
    internal::{LookClock, Originals, Picture, PieceMesh, Shared, Warnings, cut_style, shown_at},
};

use crate::{
    cutting::looks::cut_art::CutArt,
    model::{Burst, ChunkGrid},
};

#[cfg(feature = "pbr")]
type VictimMaterial = Handle<StandardMaterial>;
/// There is never one, but a 2D game's saves must have the same fields with any features.
#[cfg(not(feature = "pbr"))]
type VictimMaterial = ();

/// How a victim looked.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, PartialEq, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Appearance {
    /// Its picture, if a grid cuts it.
    whole: Option<Whole>,
    /// Then, each emission's grid, and the scale that its pieces leave behind.
    grids: Vec<Option<ChunkGrid>>,
    pub scale: Vec2,
    /// Whether a grid's size or anchor is not its sprite's.
    pub is_misfit: bool,
    /// The emission that has a `cut`, and what the cutter has left for its pieces.
    pub pieces: Option<(u8, Shared)>,
    pub layers: Option<RenderLayers>,
    pub material: Option<VictimMaterial>,
    /// Some colours of its surface, if that material alone does not give them.
    pub colors: Vec<LinearRgba>,
    /// For what a landing emits: a point of the surface, as if the origin had never shifted, and
    /// its normal.
    pub surface: Option<(DVec3, Vec3)>,
}

/// A picture that is to be cut.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Whole {
    pub picture: Picture,
    pub size: Vec2,
    pub tint: LinearRgba,
}

impl Appearance {
    pub fn on_layers(layers: RenderLayers) -> Shared {
        Shared::new(Self { layers: Some(layers), ..default() })
    }

    #[cfg(feature = "saving")]
    pub fn check(&self) -> bevy_rubble_core::internal::Checked {
        self.grids
            .iter()
            .flatten()
            .try_for_each(|grid| grid.validate(crate::model::Blastable::MAX_CHUNKS))
    }

    /// What the cutter has left.
    pub fn cut_art(&self) -> Option<&CutArt> {
        self.pieces.as_ref()?.1.get()
    }

    /// What the cutter has left for an emission, if that has a `cut`.
    pub fn pieces_of(&self, emission: u8) -> Option<&Shared> {
        self.pieces.as_ref().filter(|(own, _)| *own == emission).map(|(_, art)| art)
    }

    pub fn has_grid(&self, emission: u8) -> bool {
        self.grids.get(usize::from(emission)).is_some_and(Option::is_some)
    }

    /// The picture that an emission cuts, and its grid.
    pub fn cut(&self, emission: u8) -> Option<(&Whole, &ChunkGrid)> {
        self.whole.as_ref().zip(self.grids.get(usize::from(emission))?.as_ref())
    }
}

impl Whole {
    /// The tint of its pieces, if they have `look`.
    pub fn tint_with(&self, look: &Look) -> LinearRgba {
        cut_style(look).1.unwrap_or(self.tint)
    }
}

/// How `entity` looks now, with what the cutter has made of it. Most have nothing to pass on.
pub(crate) fn appearance_of(
    world: &World,
    entity: EntityRef,
    burst: &Burst,
    cut_art: Shared,
) -> Shared {
    // A model's meshes have the layers, and not its root.
    let of_part = || cut_art.get::<CutArt>()?.piece(0)?.layers;
    let mut appearance = Appearance { layers: entity.get().or_else(of_part).cloned(), ..default() };
    let cutting =
        (0..).zip(burst.blastable.emissions()).find(|(_, emission)| emission.cut.is_some());
    appearance.pieces = cutting.map(|(number, _)| (number, cut_art));
    #[cfg(feature = "pbr")]
    if let Some((material, colors)) = super::substance::substance_of(world, entity) {
        appearance.material = Some(material);
        appearance.colors = colors;
    }
    if burst.blastable.has_grid() {
        appearance.whole = picture_of(world, entity);
        appearance.grids =
            burst.blastable.emissions().map(|emission| emission.grid.clone()).collect();
        appearance.scale = burst.sprite.scale.xy();
        let fits = |whole: &Whole, grid: &ChunkGrid| {
            let slack = 0.02 * whole.size.max_element();
            whole.size.abs_diff_eq(grid.size, slack)
                && (whole.picture.offset * whole.size).abs_diff_eq(grid.middle(), slack)
        };
        let misfits = |whole| !appearance.grids.iter().flatten().all(|grid| fits(whole, grid));
        // A rock's grid is fitted to it.
        appearance.is_misfit =
            !entity.contains::<Piece>() && appearance.whole.as_ref().is_some_and(misfits);
        if appearance.whole.is_none()
            && (entity.contains::<Mesh2d>()
                || entity.contains::<Mesh3d>()
                || entity.contains::<PieceMesh>())
        {
            world.resource::<Warnings>().once("A victim's `grid` can cut a sprite but not a mesh, so its chunks get their kind's look. Use `cut` in its place.");
        }
    }
    if appearance == default() { default() } else { Shared::new(appearance) }
}

/// What `entity` shows now, if it is a sprite whose image has loaded, or a batched piece.
pub(crate) fn picture_of(world: &World, entity: EntityRef) -> Option<Whole> {
    let anchor = entity.get::<Anchor>().map_or(Vec2::ZERO, Anchor::as_vec);
    if let Some(sprite) = entity.get::<Sprite>() {
        let original =
            Originals::of(world, &sprite.image).map(|image| Sprite { image, ..sprite.clone() });
        let sprite = original.as_ref().unwrap_or(sprite);
        let (mut whole, spare) = unanchored(sprite, world.get_resource()?, world.get_resource())?;
        // Bevy anchors a fitted sprite as if it were larger or smaller by the room to spare.
        let growth = spare * Vec2::new(-2., 2.) / whole.size.max(SMALLEST);
        whole.picture.offset = -anchor - (anchor + 0.5) * growth;
        return Some(whole);
    }
    if let Some(mesh) = entity.get::<SpriteMesh>() {
        let SpriteMesh {
            image,
            texture_atlas,
            color,
            flip_x,
            flip_y,
            custom_size,
            rect,
            image_mode,
            ..
        } = mesh.clone();
        let sprite =
            Sprite { image, texture_atlas, color, flip_x, flip_y, custom_size, rect, image_mode };
        let (mut whole, spare) = unanchored(&sprite, world.get_resource()?, world.get_resource())?;
        whole.picture.offset = spare / whole.size.max(SMALLEST) - anchor;
        return Some(whole);
    }
    let piece = entity.get::<Piece>().filter(|_| !entity.contains::<PieceMesh>())?;
    let (_, size) = shown_at(piece, world.resource::<LookClock>().0);
    Some(Whole { picture: piece.detail.picture.clone(), size, tint: piece.tint })
}

/// Keeps a size from being zero, to divide by.
pub(crate) const SMALLEST: Vec2 = Vec2::splat(f32::MIN_POSITIVE);

/// A sprite's picture, and half the room that fitting it left: negative if it is fitted to the
/// start.
fn unanchored(
    sprite: &Sprite,
    images: &Assets<Image>,
    layouts: Option<&Assets<TextureAtlasLayout>>,
) -> Option<(Whole, Vec2)> {
    use SpriteScalingMode::*;

    let image = images.get(&sprite.image)?;
    let mut cell = match &sprite.texture_atlas {
        Some(atlas) => atlas.texture_rect(layouts?)?.as_rect(),
        None => Rect::from_corners(Vec2::ZERO, image.size_f32()),
    };
    if let Some(rect) = sprite.rect {
        cell = Rect::from_corners(cell.min + rect.min, cell.min + rect.max);
    }
    let size = sprite.custom_size.unwrap_or(cell.size());
    let is_whole = cell == Rect::from_corners(Vec2::ZERO, image.size_f32());
    let mut whole = Whole {
        picture: Picture::new(sprite.image.clone(), (!is_whole).then_some(cell)),
        size,
        tint: sprite.color.into(),
    };
    whole.picture.flip(sprite.flip_x, sprite.flip_y);

    let stretch = size / cell.size();
    let usable = stretch.is_finite() && stretch.min_element() > 0.;
    let Some(mode) = sprite.image_mode.scale().filter(|_| usable) else {
        return Some((whole, Vec2::ZERO));
    };
    let toward_end = match mode {
        FillStart | FitStart => -0.5,
        FillCenter | FitCenter => 0.,
        FillEnd | FitEnd => 0.5,
    };
    if matches!(mode, FitStart | FitCenter | FitEnd) {
        whole.size = cell.size() * stretch.min_element();
    } else {
        let shown = stretch / stretch.max_element();
        whole.picture.crop(Rect::from_center_size(0.5 + (1. - shown) * toward_end, shown));
    }
    let spare = (size - whole.size) * toward_end;
    Some((whole, spare))
}
