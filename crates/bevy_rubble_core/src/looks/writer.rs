//! Puts a look on an entity, and keeps it up to date without undoing what the game has set.

use core::marker::PhantomData;

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity_disabling::Disabled, query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    art::ArtWatch,
    look::{Art, Cells, Look, Moment},
    piece::Piece,
    sprites::{following_sprite, remove_sprite},
};
use crate::checks::Warnings;

/// Marks a piece that is drawn in a batch.
#[derive(Component, Clone)]
pub struct Batched;

/// Marks a piece whose look has a flipbook or a curve.
#[derive(Component, Clone)]
pub struct Animated;

/// Present when `BatchPlugin` is at work.
#[derive(Resource)]
pub struct Batching;

/// What the look of a `T` last gave its entity. Where the entity differs, the game has changed it.
#[derive(Component, Clone)]
pub struct Given<T: Component + Clone> {
    size: Vec2,
    tint: LinearRgba,
    layers: Option<Box<RenderLayers>>,
    owner: PhantomData<T>,
}

/// Entities that Bevy does not draw.
pub type Undrawn = (Without<Sprite>, Without<SpriteMesh>, Without<Mesh2d>, Without<Mesh3d>);

/// Entities that have no picture yet, from a look or from the game.
pub type WithoutLook<T> = (Without<Given<T>>, Undrawn);

/// An entity that has been given a look.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct WithLook<T: Component + Clone> {
    entity: Entity,
    piece: &'static mut Piece,
    given: &'static mut Given<T>,
    layers: Option<&'static RenderLayers>,
    is_batched: Has<Batched>,
    is_animated: Has<Animated>,
}

impl<T: Component + Clone> WithLookItem<'_, '_, T> {
    /// The look's `new` piece, with what the game and the simulation have set on the old one.
    fn merged(&mut self, mut new: Piece) -> Piece {
        let (old, given) = (&self.piece, &mut *self.given);
        let (size, tint) = (new.size, new.tint);
        if old.tint != given.tint {
            new.tint = old.tint;
        }
        if old.size != given.size {
            // The game's own size still follows the radius.
            let growth = size.max_element() / given.size.max_element();
            new.size = if growth.is_normal() { old.size * growth } else { old.size };
        }
        (new.detail.opacity, new.detail.order) = (old.detail.opacity, old.detail.order);
        (given.size, given.tint) = (size, tint);
        new
    }
}

/// Makes pieces from looks, and has them drawn.
#[derive(SystemParam)]
pub struct LookWriter<'w, 's> {
    commands: Commands<'w, 's>,
    images: ResMut<'w, Assets<Image>>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    art: ResMut<'w, ArtWatch>,
    server: Option<Res<'w, AssetServer>>,
    batching: Option<Res<'w, Batching>>,
    warnings: ResMut<'w, Warnings>,
}

impl LookWriter<'_, '_> {
    /// Whether art has loaded or changed shape, so that every piece must be updated.
    pub fn art_has_changed(&self) -> bool {
        self.art.has_changed()
    }

    /// The piece that `look` shows at `moment`. `None` while its art is loading, or if it has none.
    pub fn piece(&mut self, look: &Look, moment: Moment, radius: f32) -> Option<Piece> {
        let mut choice = (0, 0);
        let mut pick = |choices: usize| {
            look.choose(moment, choices).inspect(|&index| choice = (index as u32, choices as u32))
        };
        let server = self.server.as_deref();
        let (image, cell) = match &look.art {
            Art::BuiltIn(art) => {
                let (image, cell) =
                    art.cell(&mut self.images, pick(art.sheet().1 as usize)? as u32)?;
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
        };
        let shape = match cell {
            Some(cell) => cell.size(),
            None => self.art.image(&image, &self.images)?.as_vec2(),
        };
        if radius == 0. {
            self.warnings.once(
                "A rock or chunk has a radius of 0, so its look draws nothing. Set `radius` on its \
                 field, or `chunk_radius` on its victim.",
            );
        }
        let size = shape * (2. * radius / shape.max_element());
        let mut piece = Piece::new(image, cell, size, look.tint);
        piece.detail.choice = choice;
        size.is_finite().then_some(piece)
    }

    /// Has `entity` drawn as `piece`, on `layers` unless it has its own.
    pub fn attach<T: Component + Clone>(
        &mut self,
        entity: Entity,
        mut piece: Piece,
        (look, moment): (&Look, Moment),
        layers: Option<&RenderLayers>,
    ) {
        look.shade(&mut piece.detail, moment);
        if piece.detail.is_share {
            self.art.image(&piece.detail.image, &self.images);
        }
        let given = Given::<T> {
            size: piece.size,
            tint: piece.tint,
            layers: layers.cloned().map(Box::new),
            owner: PhantomData,
        };
        let batches = self.batches(look);
        let mut entity = self.commands.entity(entity);
        if batches {
            entity.try_insert((piece, given, Batched));
        } else {
            entity.try_insert((following_sprite(&piece, &self.images), piece, given));
        }
        if look.is_animated() {
            entity.try_insert(Animated);
        }
        if let Some(layers) = layers {
            entity.try_insert_if_new(layers.clone());
        }
    }

    /// Brings an entity up to date with its look. Without a `radius` it keeps its picture, as a cut piece does.
    pub fn update<T: Component + Clone>(
        &mut self,
        mut shown: WithLookItem<T>,
        radius: Option<f32>,
        (look, moment): (&Look, Moment),
        layers: Option<&RenderLayers>,
    ) {
        let new = radius.and_then(|radius| self.piece(look, moment, radius));
        let mut piece = new.map(|new| shown.merged(new)).unwrap_or_else(|| shown.piece.clone());
        look.shade(&mut piece.detail, moment);
        shown.piece.set_if_neq(piece);
        match (shown.is_animated, look.is_animated()) {
            (false, true) => _ = self.commands.entity(shown.entity).try_insert(Animated),
            (true, false) => _ = self.commands.entity(shown.entity).try_remove::<Animated>(),
            _ => {}
        }
        self.set_layers(&mut shown, layers);
        match (shown.is_batched, self.batches(look)) {
            (false, true) => {
                _ = self
                    .commands
                    .entity(shown.entity)
                    .queue_silenced(remove_sprite)
                    .try_insert(Batched)
            }
            (true, false) => {
                unbatch(self.commands.entity(shown.entity), &shown.piece, &self.images)
            }
            _ => {}
        }
    }

    /// Brings an [`Animated`] entity up to `moment`. It does less than [`update`](Self::update).
    #[inline]
    pub fn animate<T: Component + Clone>(
        &mut self,
        mut shown: WithLookItem<T>,
        radius: Option<f32>,
        (look, moment): (&Look, Moment),
    ) {
        let (choice, choices) = shown.piece.detail.choice;
        let turns_page = look.flipbook.is_some()
            && look.choose(moment, choices as usize) != Some(choice as usize);
        if let Some(new) =
            radius.filter(|_| turns_page).and_then(|radius| self.piece(look, moment, radius))
        {
            *shown.piece = shown.merged(new);
        }
        let detail = &mut shown.piece.bypass_change_detection().detail;
        let old = (detail.shade, detail.growth);
        look.shade(detail, moment);
        if old != (detail.shade, detail.growth) {
            shown.piece.set_changed();
        }
    }

    /// Stops drawing an entity. It loses its `Piece` too, unless no look could make that again.
    pub fn detach<T: Component + Clone>(&mut self, mut shown: WithLookItem<T>, keep_piece: bool) {
        self.set_layers(&mut shown, None);
        let mut entity = self.commands.entity(shown.entity);
        entity.queue_silenced(remove_sprite).try_remove::<(Given<T>, Batched, Animated)>();
        if !keep_piece {
            entity.try_remove::<Piece>();
        }
    }

    fn set_layers<T: Component + Clone>(
        &mut self,
        shown: &mut WithLookItem<T>,
        layers: Option<&RenderLayers>,
    ) {
        let given = shown.given.layers.as_deref();
        if given == layers || given != shown.layers {
            return;
        }
        shown.given.layers = layers.cloned().map(Box::new);
        let mut entity = self.commands.entity(shown.entity);
        match layers {
            Some(layers) => entity.try_insert(layers.clone()),
            None => entity.try_remove::<RenderLayers>(),
        };
    }

    fn batches(&mut self, look: &Look) -> bool {
        let batches = self.batching.is_some() && !look.unbatched;
        if look.additive && !batches {
            self.warnings.once(
                "An `additive` look is blended like any other, since sprites cannot add light. Turn on \
                 the `batch` feature, add BatchPlugin, and leave the look's `batching` on.",
            );
        }
        batches
    }
}

fn unbatch(mut entity: EntityCommands, piece: &Piece, images: &Assets<Image>) {
    entity.try_remove::<Batched>().try_insert_if_new(following_sprite(piece, images));
}

/// Gives a sprite to each batched piece that the game has kept by removing its `T`.
pub fn unbatch_kept<T: Component + Clone>(
    mut commands: Commands,
    images: Res<Assets<Image>>,
    kept: Query<(Entity, &Piece), (With<Given<T>>, With<Batched>, Without<T>)>,
) {
    kept.iter().for_each(|(entity, piece)| unbatch(commands.entity(entity), piece, &images));
}

/// A batched piece has no `Visibility`, which would cost every frame, until it has a parent to
/// inherit one from.
pub(super) fn let_children_inherit(
    mut commands: Commands,
    children: Query<Entity, (With<Batched>, With<ChildOf>, Without<Visibility>, Allow<Disabled>)>,
) {
    children.iter().for_each(|child| _ = commands.entity(child).try_insert(Visibility::Inherited));
}
