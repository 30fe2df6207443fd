//! Puts a piece on an entity, and has it shown, without undoing what the game has set.

use core::marker::PhantomData;

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{
        bundle::NoBundleEffect, entity_disabling::Disabled, query::QueryData, system::SystemParam,
    },
    prelude::*,
};

use super::{
    description::Description,
    maker::PieceMaker,
    markers::{Animated, Batched, Batching, Billboard, Drawing, Drawn, GivenLayers, PieceMesh},
    shadow::Shadow,
    sprites::{LookSprite, following_sprite, remove_sprite},
};
use crate::model::{look::Flipbook, over_life::LookClock, piece::Piece};

/// What an entity has from its look so far.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Canvas<T: Component> {
    entity: Entity,
    pub piece: Option<&'static mut Piece>,
    mesh: Option<&'static PieceMesh>,
    layers: Option<&'static RenderLayers>,
    given_layers: Option<&'static GivenLayers>,
    is_drawn: Has<Drawn<T>>,
    has_sprite: Has<LookSprite>,
    is_batched: Has<Batched>,
    is_billboard: Has<Billboard>,
    has_shadow: Has<Shadow>,
    is_animated: Has<Animated>,
}

/// New pieces, by the way that they are shown. Each list is inserted at once, with one move between
/// tables.
#[derive(Default)]
pub(super) struct NewPieces {
    sprites: Vec<(Entity, Piece)>,
    batched: Vec<(Entity, Piece)>,
    billboards: Vec<(Entity, Piece)>,
    shadowed: Vec<(Entity, Piece)>,
    meshes: Vec<(Entity, Piece, PieceMesh)>,
}

#[derive(SystemParam)]
pub(super) struct LookWriter<'w, 's> {
    pub maker: PieceMaker<'w>,
    commands: Commands<'w, 's>,
    batching: Option<Res<'w, Batching>>,
    clock: Res<'w, LookClock>,
    new: Local<'s, NewPieces>,
}

impl LookWriter<'_, '_> {
    /// Brings an entity up to date. Without a `drawing`, as while art loads, it keeps the one that
    /// it has.
    pub fn draw<T: Component>(
        &mut self,
        mut canvas: CanvasItem<T>,
        thing: &Description,
        drawing: Option<Drawing>,
    ) {
        let (mut piece, mesh) = match (drawing, &canvas.piece) {
            (Some((mut piece, mesh)), old) => {
                if let Some(tint) = thing.own_tint() {
                    piece.multiply_tint(tint);
                }
                for old in old.iter() {
                    piece.keep_changes(old);
                }
                (piece, mesh)
            }
            (None, Some(old)) if canvas.is_drawn => ((**old).clone(), canvas.mesh.cloned()),
            (None, _) => return,
        };
        let detail = &mut piece.detail;
        let is_billboard = !thing.is_flat && mesh.is_none();
        thing.dress(detail, is_billboard);
        if detail.picture.is_share {
            self.maker.art.image(&detail.picture.image, &self.maker.images);
        }
        let is_idle =
            thing.life.deadline == f64::MAX && thing.look.flipbook == Some(Flipbook::OverLife);
        self.maker.warnings.once_if(is_idle, "A look's `OverLife` flipbook stays at its first frame, since its rock or chunk has no `lifetime`.");
        let entity = canvas.entity;
        let batches = is_billboard || mesh.is_none() && self.batches(thing);
        self.maker.warnings.once_if(mesh.is_some() && thing.look.additive, "A look's `additive` does nothing, since its art is meshes. Give them a material with `AlphaMode::Add`.");
        self.set_layers(&canvas, thing.layers);
        let is_animated = thing.look.flipbook.is_some() && !thing.is_cut || thing.is_changing;
        self.set(entity, canvas.is_animated, is_animated.then_some(Animated));

        let has_shadow = batches && thing.has_shadow && !thing.look.additive;
        if canvas.piece.is_none() && !canvas.is_drawn && !canvas.has_sprite {
            return match mesh {
                Some(mesh) => self.new.meshes.push((entity, piece, mesh)),
                None if is_billboard => self.new.billboards.push((entity, piece)),
                None if has_shadow => self.new.shadowed.push((entity, piece)),
                None if batches => self.new.batched.push((entity, piece)),
                None => self.new.sprites.push((entity, piece)),
            };
        }
        match (canvas.has_sprite, mesh.is_none() && !batches) {
            (true, false) => _ = self.commands.entity(entity).queue_silenced(remove_sprite),
            (false, true) => {
                let sprite = following_sprite(&piece, &self.maker.images, self.clock.0);
                self.commands.entity(entity).try_insert_if_new(sprite);
            }
            _ => {}
        }
        self.set(entity, canvas.is_batched, batches.then_some(Batched));
        self.set(entity, canvas.has_shadow, has_shadow.then(Shadow::default));
        self.set(entity, canvas.is_billboard, is_billboard.then_some(Billboard));
        self.set(entity, canvas.is_drawn, Some(Drawn::<T>(PhantomData)));
        if canvas.mesh != mesh.as_ref() {
            self.set(entity, mesh.is_none(), mesh);
        }
        match &mut canvas.piece {
            Some(old) => _ = old.set_if_neq(piece),
            None => _ = self.commands.entity(entity).try_insert(piece),
        }
    }

    /// Stops drawing an entity.
    pub fn erase<T: Component>(&mut self, canvas: CanvasItem<T>) {
        if canvas.is_drawn {
            self.set_layers(&canvas, None);
            let mut entity = self.commands.entity(canvas.entity);
            entity.queue_silenced(remove_sprite);
            entity
                .try_remove::<(Piece, PieceMesh, Drawn<T>, Batched, Billboard, Shadow, Animated)>();
        }
    }

    /// Inserts this frame's new pieces.
    pub fn finish<T: Component>(&mut self) {
        let NewPieces { sprites, batched, billboards, shadowed, meshes } = &mut *self.new;
        let commands = &mut self.commands;
        let drawn = || Drawn::<T>(PhantomData);
        let sprite = |piece: &Piece| following_sprite(piece, &self.maker.images, self.clock.0);
        insert(commands, sprites, |(entity, piece)| (entity, (sprite(&piece), piece, drawn())));
        // From the back, so that no row has to move into a gap. Only sprites are drawn in table
        // order.
        for list in [&mut *batched, shadowed, billboards] {
            list.reverse();
        }
        insert(commands, batched, |(entity, piece)| (entity, (piece, Batched, drawn())));
        insert(commands, shadowed, |(entity, piece)| {
            (entity, (piece, Batched, Shadow(0.), drawn()))
        });
        insert(commands, billboards, |(entity, piece)| {
            (entity, (piece, Batched, Billboard, drawn()))
        });
        insert(commands, meshes, |(entity, piece, mesh)| (entity, (piece, mesh, drawn())));
    }

    /// Inserts or removes a component, if the entity does not have it as `wanted`.
    fn set<C: Component>(&mut self, entity: Entity, has: bool, wanted: Option<C>) {
        match (has, wanted) {
            (false, Some(wanted)) => _ = self.commands.entity(entity).try_insert(wanted),
            (true, None) => _ = self.commands.entity(entity).try_remove::<C>(),
            _ => {}
        }
    }

    fn set_layers<T: Component>(&mut self, canvas: &CanvasItem<T>, layers: Option<&RenderLayers>) {
        let given = canvas.given_layers.map(|given| &given.0);
        if given != layers && given == canvas.layers {
            let mut entity = self.commands.entity(canvas.entity);
            match layers {
                Some(layers) => entity.try_insert((layers.clone(), GivenLayers(layers.clone()))),
                None => entity.try_remove::<(RenderLayers, GivenLayers)>(),
            };
        }
    }

    fn batches(&self, thing: &Description) -> bool {
        let adds_light = thing.look.additive && cfg!(feature = "batch");
        let batches = (self.batching.is_some() || adds_light) && !thing.look.unbatched;
        if thing.look.additive && !batches {
            self.maker.warnings.once(
                "An `additive` look is blended like any other, since sprites cannot add light. Turn on \
                 the `batch` feature, and leave the look's `batching` on.",
            );
        }
        batches
    }
}

/// Unlike `Commands::try_insert_batch`, it does not warn of an entity that the game has despawned
/// meanwhile.
fn insert<T, B: Bundle<Effect: NoBundleEffect>>(
    commands: &mut Commands,
    list: &mut Vec<T>,
    bundle: impl FnMut(T) -> (Entity, B),
) {
    if !list.is_empty() {
        let batch: Vec<_> = core::mem::take(list).into_iter().map(bundle).collect();
        commands.queue(move |world: &mut World| _ = world.try_insert_batch(batch));
    }
}

type InheritsNothing = (With<Batched>, With<ChildOf>, Without<Visibility>, Allow<Disabled>);

/// A batched piece has no `Visibility`, which would cost every frame, until it has a parent to
/// inherit one from.
pub(super) fn let_children_inherit(
    mut commands: Commands,
    children: Query<Entity, InheritsNothing>,
) {
    for child in children.iter() {
        commands.entity(child).try_insert(Visibility::Inherited);
    }
}
