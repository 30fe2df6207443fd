//! Reading an entity's picture, and cutting it up.

use bevy::{
    camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*, sprite::Anchor,
};

use super::{look::Look, piece::Piece, shards::ShardCache};
use crate::checks::Warnings;

/// How an entity looked, for the pieces that it leaves behind.
#[derive(Clone, Debug, PartialEq)]
pub struct Appearance {
    /// Its picture, if that was asked for and it has one.
    pub picture: Option<Piece>,
    /// Whether a picture was asked for, and it has a mesh instead.
    pub is_mesh: bool,
    /// Its render layers, if it has any.
    pub layers: Option<RenderLayers>,
    /// Its material, if it is a 3D mesh.
    #[cfg(feature = "pbr")]
    pub material: Option<Handle<StandardMaterial>>,
}

/// How `entity` looks now. Most have nothing to pass on, and get `None`.
pub fn appearance_of(
    world: &World,
    entity: EntityRef,
    with_picture: bool,
) -> Option<Box<Appearance>> {
    let layers = entity.get::<RenderLayers>().cloned();
    let passes_on = with_picture || layers.is_some();
    // Deep enough for the meshes of a loaded scene.
    #[cfg(feature = "pbr")]
    let material = super::meshes::models::material_of(world, entity, 6);
    #[cfg(feature = "pbr")]
    let passes_on = passes_on || material.is_some();
    passes_on.then(|| {
        let picture = with_picture.then(|| picture_of(world, entity)).flatten();
        let is_mesh = with_picture && picture.is_none() && entity.contains::<Mesh2d>();
        Box::new(Appearance {
            picture,
            is_mesh,
            layers,
            #[cfg(feature = "pbr")]
            material,
        })
    })
}

/// What `entity` shows now, if it is a sprite whose image has loaded, or a batched piece.
fn picture_of(world: &World, entity: EntityRef) -> Option<Piece> {
    let anchor = entity.get::<Anchor>().map_or(Vec2::ZERO, Anchor::as_vec);
    if let Some(sprite) = entity.get::<Sprite>() {
        let (mut piece, spare) = unanchored(world, sprite)?;
        // Bevy anchors a fitted sprite as if it were larger or smaller by the room to spare.
        let growth = spare * Vec2::new(-2., 2.) / piece.size.max(SMALLEST);
        piece.detail.offset = -anchor - (anchor + 0.5) * growth;
        return Some(piece);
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
        let (mut piece, spare) = unanchored(world, &sprite)?;
        piece.detail.offset = spare / piece.size.max(SMALLEST) - anchor;
        return Some(piece);
    }
    entity.get::<Piece>().map(|piece| Piece { size: piece.drawn_size(), ..piece.clone() })
}

/// Keeps a size from being zero, to divide by.
const SMALLEST: Vec2 = Vec2::splat(f32::MIN_POSITIVE);

/// A sprite's picture, and half the room that fitting it left: negative if it is fitted to the start.
fn unanchored(world: &World, sprite: &Sprite) -> Option<(Piece, Vec2)> {
    use SpriteScalingMode::*;

    let image = world.get_resource::<Assets<Image>>()?.get(&sprite.image)?;
    let mut cell = match &sprite.texture_atlas {
        Some(atlas) => atlas.texture_rect(world.get_resource()?)?.as_rect(),
        None => Rect::from_corners(Vec2::ZERO, image.size_f32()),
    };
    if let Some(rect) = sprite.rect {
        cell = Rect::from_corners(cell.min + rect.min, cell.min + rect.max);
    }
    let size = sprite.custom_size.unwrap_or(cell.size());
    let is_whole = cell == Rect::from_corners(Vec2::ZERO, image.size_f32());
    let mut piece =
        Piece::new(sprite.image.clone(), (!is_whole).then_some(cell), size, sprite.color);
    piece.flip(sprite.flip_x, sprite.flip_y);

    let stretch = size / cell.size();
    let usable = stretch.is_finite() && stretch.min_element() > 0.;
    let Some(mode) = sprite.image_mode.scale().filter(|_| usable) else {
        return Some((piece, Vec2::ZERO));
    };
    let toward_end = match mode {
        FillStart | FitStart => -0.5,
        FillCenter | FitCenter => 0.,
        FillEnd | FitEnd => 0.5,
    };
    if matches!(mode, FitStart | FitCenter | FitEnd) {
        piece.size = cell.size() * stretch.min_element();
    } else {
        let shown = stretch / stretch.max_element();
        crop(&mut piece, Rect::from_center_size(0.5 + (1. - shown) * toward_end, shown));
    }
    let spare = (size - piece.size) * toward_end;
    Some((piece, spare))
}

/// Leaves `part` of the art (0 to 1, from the top left as it is shown), over the same size.
fn crop(piece: &mut Piece, part: Rect) {
    let cell = piece.detail.cell.as_vec4();
    let [from, to] = [part.min, part.max].map(|at| cell.xy() + (cell.zw() - cell.xy()) * at);
    piece.detail.cell = Vec4::from((from, to.x, to.y)).round().as_u16vec4();
}

/// Cuts pictures into pieces.
#[derive(SystemParam)]
pub struct Cutter<'w> {
    images: Option<ResMut<'w, Assets<Image>>>,
    shards: ResMut<'w, ShardCache>,
    /// For the caller's warnings too.
    pub warnings: ResMut<'w, Warnings>,
}

impl Cutter<'_> {
    /// The piece of `whole` for one `cell` of a `grid`, counted from the top left. Its entity stands
    /// at `pivot` in the whole's frame, and leaves that frame's `scale` behind.
    pub fn piece(
        &mut self,
        whole: &Piece,
        look: &Look,
        (grid, cell): (UVec2, UVec2),
        pivot: Vec2,
        scale: Vec2,
    ) -> Piece {
        let shard = self.images.as_mut().filter(|_| look.shards).and_then(|images| {
            self.shards
                .get(whole, grid, cell, images)
                .map_err(|cause| self.warnings.once(cause))
                .ok()
        });
        let (part, mut piece) = match shard {
            Some(shard) => {
                (shard.part, Piece::new(shard.image, Some(shard.cell), Vec2::ZERO, Color::WHITE))
            }
            None => {
                let (min, max) =
                    (cell.as_vec2() / grid.as_vec2(), (cell + 1).as_vec2() / grid.as_vec2());
                let mut piece = whole.clone();
                crop(&mut piece, Rect { min, max });
                (Rect { min, max }, piece)
            }
        };
        let middle =
            (whole.detail.offset + (part.center() - 0.5) * Vec2::new(1., -1.)) * whole.size;
        let size = whole.size * part.size() * scale;
        piece.size = size.abs();
        piece.tint = if look.ignores_victim_tint { look.tint.into() } else { whole.tint };
        piece.detail.offset = (middle - pivot) * scale / piece.size.max(SMALLEST);
        piece.flip(size.x < 0., size.y < 0.);
        piece
    }
}
