//! Makes pieces from looks.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{art::ArtWatch, description::Description, markers::Drawing};
use crate::model::{
    look::{Art, BuiltIn, Cells, is_for_3d, is_meshes, is_off},
    palette::Palette,
    picture::Picture,
    piece::{Choice, new_piece},
    warnings::Warnings,
};

#[derive(SystemParam)]
pub(super) struct PieceMaker<'w> {
    pub images: ResMut<'w, Assets<Image>>,
    pub art: ResMut<'w, ArtWatch>,
    pub warnings: Res<'w, Warnings>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    server: Option<Res<'w, AssetServer>>,
    #[cfg(feature = "pbr")]
    meshes: super::meshes::maker::MeshMaker<'w>,
}

impl PieceMaker<'_> {
    /// Whether its look draws anything in its world. It warns of one that cannot.
    pub fn can_show(&self, thing: &Description) -> bool {
        let is_solid = matches!(thing.look.art, Art::Stones3d | Art::Meshes(_));
        let problem = match thing.is_flat {
            _ if is_off(thing.look) => return false,
            true if is_solid && !thing.is_cut => {
                "A look draws nothing, since its art is meshes and its world is 2D."
            }
            false if !cfg!(feature = "pbr") => {
                "Rocks or chunks are not drawn, since their world is 3D. Turn on the `pbr` feature, or give them `Look::none()`."
            }
            _ => return true,
        };
        self.warnings.once(problem);
        false
    }

    /// What a look's art shows. `None` while that is loading, or if it has none.
    pub fn make(&mut self, thing: &Description) -> Option<Drawing> {
        self.make_chosen(thing, |choices| thing.choose(choices))
    }

    /// The same, for the art that `choose` picks from a number of choices.
    fn make_chosen(
        &mut self,
        thing: &Description,
        choose: impl Fn(usize) -> Option<usize>,
    ) -> Option<Drawing> {
        let stones = if thing.is_flat { Art::BuiltIn(BuiltIn::Stones) } else { Art::Stones3d };
        let kept = [thing.look, thing.fallback].into_iter().find(|look| !look.has_lost_art());
        let art =
            kept.filter(|look| thing.is_flat || is_for_3d(look)).map_or(&stones, |look| &look.art);
        let mut choice = Choice::default();
        let mut pick = |choices: usize| {
            let index = choose(choices)?;
            choice = Choice { index: index as u32, out_of: choices as u32 };
            Some(index)
        };
        let (picture, shape, mesh) = match art {
            #[cfg(feature = "pbr")]
            Art::Stones3d | Art::Meshes(_) => {
                let mesh = match art {
                    Art::Meshes(all) => {
                        self.art.handle(&all[pick(all.len())?], self.server.as_deref())?
                    }
                    _ => self.meshes.stone(&mut pick)?,
                };
                (
                    default(),
                    Vec2::ONE,
                    Some(self.meshes.with_material(mesh, thing, *art == Art::Stones3d)?),
                )
            }
            _ => self.picture(art, &mut pick).map(|(picture, shape)| (picture, shape, None))?,
        };
        if thing.radius == 0. && mesh.is_none() {
            self.warnings.once(
                "A rock or chunk has a radius of 0, so its look draws nothing. Set `radius` on its \
                 field, or `chunk_radius` on its victim.",
            );
        }
        let size = shape * (2. * thing.radius / shape.max_element());
        let mut piece =
            new_piece(picture, size, thing.tint.unwrap_or_else(|| thing.look.tint.into()));
        piece.detail.choice = choice;
        size.is_finite().then_some((piece, mesh))
    }

    /// The picture that `pick` chooses from flat art, and its size in pixels.
    fn picture(
        &mut self,
        art: &Art,
        mut pick: impl FnMut(usize) -> Option<usize>,
    ) -> Option<(Picture, Vec2)> {
        let server = self.server.as_deref();
        let (image, cell) = match art {
            Art::BuiltIn(art) => {
                let (image, cell) =
                    art.cell(&mut self.images, pick(art.row().0 as usize)? as u32)?;
                (image, Some(cell))
            }
            Art::Images(images) => (self.art.handle(&images[pick(images.len())?], server)?, None),
            Art::Atlas(image, Cells::Layout(layout)) => {
                let image = self.art.handle(image, server)?;
                let cells = self.art.cells(layout, self.layouts.as_ref()?)?;
                (image, Some(cells[pick(cells.len())?].as_rect()))
            }
            Art::Atlas(image, Cells::Grid(grid)) => {
                let image = self.art.handle(image, server)?;
                let index = pick(grid.x.saturating_mul(grid.y) as usize)? as u32;
                let size = self.art.image(&image, &self.images)?.as_vec2() / grid.as_vec2();
                let min = UVec2::new(index % grid.x, index / grid.x).as_vec2() * size;
                (image, Some(Rect { min, max: min + size }))
            }
            Art::Stones3d | Art::Meshes(_) => return None,
        };
        let shape = match cell {
            Some(cell) => cell.size(),
            None => self.art.image(&image, &self.images)?.as_vec2(),
        };
        Some((Picture::new(image, cell), shape))
    }
}

/// Makes particles' paint.
#[derive(SystemParam)]
pub struct Painter<'w>(PieceMaker<'w>);

impl Painter<'_> {
    /// Whether any art has changed since the last frame, so that paint must be made again.
    pub fn art_has_changed(&self) -> bool {
        self.0.art.has_changed()
    }

    /// All that a thing of radius 1 may show. `None` while that is loading, or if it is not flat
    /// art.
    pub fn paint(&mut self, thing: &Description) -> Option<Palette> {
        if is_meshes(thing.look, thing.is_flat) || !self.0.can_show(thing) {
            return None;
        }
        let mut piece = |index: usize| {
            let (mut piece, _) =
                self.0.make_chosen(thing, |choices| (index < choices).then_some(index))?;
            thing.dress(&mut piece.detail, !thing.is_flat);
            Some(piece)
        };
        let choices = piece(0)?.detail.choice.out_of as usize;
        Some(Palette {
            pieces: (0..choices).map(piece).collect::<Option<_>>()?,
            tints: thing.look.tints.iter().map(Color::to_linear).collect(),
            flipbook: thing.look.flipbook,
            layers: thing.layers.cloned().unwrap_or_default(),
            has_shadow: thing.has_shadow && !thing.look.additive,
        })
    }
}
