//! Shows what is left of a chipped victim in place of its art.
//!
//! A mesh gets another with only the pieces that are left, and children for the inside faces. A
//! sprite gets a clear image, so that the game can go on animating it, and a child that shows each
//! frame with its holes.

use bevy::{
    camera::visibility::RenderLayers,
    math::{Affine3A, U16Vec4},
    platform::collections::HashMap,
    prelude::*,
    sprite::Anchor,
};
use bevy_rubble_core::internal::{Originals, StandIn};

use super::{
    cuts::PieceArt,
    gather::Wanted,
    order::Order,
    parts::{Model, Part, PartArt},
    plan::finish,
    remnants::outside_left,
};
use crate::{looks::appearance::picture_of, model::Remainder};

/// The most frames of a sprite that are kept with their holes.
const MAX_FRAMES: usize = 256;

/// On an entity whose art has been replaced.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct Holes {
    victim: Option<Entity>,
    /// For each of its part's pieces.
    gone: Vec<bool>,
    /// The mesh that is shown.
    mesh: Option<AssetId<Mesh>>,
    /// A sprite's frames, by their image and cell.
    frames: HashMap<(AssetId<Image>, U16Vec4), Handle<Image>>,
    /// A clear image for each of a sprite's own.
    clear: HashMap<AssetId<Image>, Handle<Image>>,
}

type Restyled =
    Or<(Changed<Sprite>, Changed<Anchor>, Changed<Mesh2d>, Changed<Mesh3d>, Changed<RenderLayers>)>;

/// Finds the victims whose holes may be out of date, and the art that has none any more.
pub(super) fn show_remainders(
    mut commands: Commands,
    victims: Query<(Entity, Ref<Remainder>)>,
    replaced: Query<(Entity, &Holes)>,
    stale: Query<(), Or<(Without<Holes>, Restyled)>>,
    originals: Res<Originals>,
) {
    for (entity, holes) in &replaced {
        if holes.victim.is_none_or(|victim| !victims.contains(victim)) {
            commands.queue(move |world: &mut World| _ = mend(world, entity));
        }
    }
    for (victim, remainder) in &victims {
        if remainder.is_changed() || remainder.parts.iter().any(|part| stale.contains(part.entity))
        {
            commands.queue(move |world: &mut World| _ = show(world, victim));
        }
    }
    if originals.0.len() > replaced.count() {
        commands.queue(forget_unused);
    }
}

fn forget_unused(world: &mut World) {
    world.resource_scope(|world, mut originals: Mut<Originals>| {
        originals.0.retain(|id, _| {
            let meshes = world.get_resource::<Assets<Mesh>>();
            id.try_typed().is_ok_and(|id| world.resource::<Assets<Image>>().contains(id))
                || id.try_typed::<Mesh>().is_ok_and(|id| meshes.is_some_and(|all| all.contains(id)))
        });
    });
}

/// Gives an entity its own art back, unless its victim is only disabled.
fn mend(world: &mut World, entity: Entity) -> Option<()> {
    if world
        .get::<Holes>(entity)?
        .victim
        .is_some_and(|victim| world.get::<Remainder>(victim).is_some())
    {
        return None;
    }
    remove_stand_ins(world, entity);
    if let Some(original) = mesh_of(world, entity).and_then(|shown| Originals::of(world, shown)) {
        set_mesh(world, entity, original);
    }
    if let Some(original) =
        world.get::<Sprite>(entity).and_then(|sprite| Originals::of(world, &sprite.image))
    {
        world.get_mut::<Sprite>(entity)?.image = original;
    }
    world.entity_mut(entity).remove::<Holes>();
    Some(())
}

fn show(world: &mut World, victim: Entity) -> Option<()> {
    let order = Order::of(world, world.get_entity(victim).ok()?)?;
    let remainder = order.remainder?.clone();
    for part in order.parts(world, Vec3::ZERO, Wanted::All).iter().filter(|part| part.pin.is_some())
    {
        for &entity in &part.entities {
            world.entity_mut(entity).entry::<Holes>().or_default().get_mut().victim = Some(victim);
        }
        let gone = (part.first..part.first + part.count)
            .map(|number| remainder.has_lost(number))
            .collect();
        match &part.art {
            PartArt::Model(model) => show_model(world, victim, part, model, gone),
            _ => show_sprite(world, part, gone),
        };
    }
    Some(())
}

fn mesh_of(world: &World, entity: Entity) -> Option<&Handle<Mesh>> {
    world
        .get::<Mesh3d>(entity)
        .map(|mesh| &mesh.0)
        .or(world.get::<Mesh2d>(entity).map(|mesh| &mesh.0))
}

fn set_mesh(world: &mut World, entity: Entity, mesh: Handle<Mesh>) {
    if let Some(mut own) = world.get_mut::<Mesh3d>(entity) {
        own.0 = mesh;
    } else if let Some(mut own) = world.get_mut::<Mesh2d>(entity) {
        own.0 = mesh;
    }
}

fn stand_ins(world: &World, entity: Entity) -> Vec<Entity> {
    let children = world.get::<Children>(entity).into_iter().flatten().copied();
    children.filter(|&child| world.get::<StandIn>(child).is_some()).collect()
}

fn remove_stand_ins(world: &mut World, entity: Entity) {
    for child in stand_ins(world, entity) {
        world.despawn(child);
    }
}

fn show_model(
    world: &mut World,
    _victim: Entity,
    part: &Part,
    model: &Model,
    gone: Vec<bool>,
) -> Option<()> {
    let is_shown = |&entity: &Entity| {
        let shown = mesh_of(world, entity).map(Handle::id);
        world.get::<Holes>(entity).is_some_and(|holes| holes.gone == gone && holes.mesh == shown)
    };
    if part.entities.iter().all(is_shown) {
        return Some(());
    }
    let cut = finish(world, part)?;
    let PieceArt::Meshes(pieces) = &cut.art else { return None };
    let left: Vec<_> = pieces
        .iter()
        .zip(&gone)
        .filter(|(_, is_gone)| !**is_gone)
        .map(|(piece, _)| piece)
        .collect();
    let is_whole = left.len() == pieces.len();

    for (number, (&entity, surface)) in part.entities.iter().zip(&model.surfaces).enumerate() {
        let mut shown = surface.mesh.clone();
        if !is_whole {
            let mesh =
                outside_left(&left, number, &surface.mesh, cut.origin, world.get_resource()?)?;
            shown = world.resource_mut::<Assets<Mesh>>().add(mesh);
            world
                .resource_mut::<Originals>()
                .0
                .insert(shown.id().untyped(), surface.mesh.clone().untyped());
        }
        let mut holes = world.get_mut::<Holes>(entity)?;
        holes.gone.clone_from(&gone);
        holes.mesh = Some(shown.id());
        set_mesh(world, entity, shown);
        remove_stand_ins(world, entity);
    }
    #[cfg(feature = "pbr")]
    if !is_whole {
        super::exposed::spawn_insides(world, _victim, part, model, &left, cut.origin);
    }
    Some(())
}

fn show_sprite(world: &mut World, part: &Part, gone: Vec<bool>) -> Option<()> {
    let entity = part.entities[0];
    let whole = picture_of(world, world.entity(entity))?;
    let original = &whole.picture.image;
    let mut holes = core::mem::take(&mut *world.get_mut::<Holes>(entity)?);
    if holes.gone != gone || holes.frames.len() > MAX_FRAMES {
        holes.frames.clear();
        holes.gone = gone;
    }
    let key = (original.id(), whole.picture.cell);
    let frame = holes.frames.get(&key).cloned().or_else(|| {
        // As it is in its entity's frame, in which it does not lean.
        let size = part.upright().1.abs().extend(1.);
        let cut = finish(world, &Part { pose: Affine3A::from_scale(size), ..part.clone() })?;
        let PieceArt::Shards(atlas) = &cut.art else { return None };
        let image = atlas.without(&holes.gone, world.resource())?;
        let handle = world.resource_mut::<Assets<Image>>().add(image);
        Some(holes.frames.entry(key).or_insert(handle).clone())
    });
    let clear =
        holes.clear.entry(original.id()).or_insert_with(|| clear_copy(world, original)).clone();
    *world.get_mut::<Holes>(entity)? = holes;

    let shown = (
        Sprite {
            image: frame?,
            color: whole.tint.into(),
            custom_size: Some(whole.size),
            ..default()
        },
        Anchor(-whole.picture.offset),
        part.layers.clone().unwrap_or_default(),
    );
    match stand_ins(world, entity).first() {
        Some(&child) => _ = world.entity_mut(child).insert(shown),
        None => _ = world.spawn((shown, StandIn, ChildOf(entity))),
    }
    let mut sprite = world.get_mut::<Sprite>(entity)?;
    if sprite.image != clear {
        sprite.image = clear;
    }
    Some(())
}

/// An image as large as `original`, so that its sprite keeps its size.
fn clear_copy(world: &mut World, original: &Handle<Image>) -> Handle<Image> {
    let mut images = world.resource_mut::<Assets<Image>>();
    let mut clear = Image { data: None, ..default() };
    clear.texture_descriptor.size =
        images.get(original).map(|image| image.texture_descriptor.size).unwrap_or_default();
    let clear = images.add(clear);
    world.resource_mut::<Originals>().0.insert(clear.id().untyped(), original.clone().untyped());
    clear
}
