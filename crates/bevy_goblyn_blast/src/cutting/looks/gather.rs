//! Finds the parts that a victim and its descendants draw.

use core::ops::Range;

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{RenderLayers, VisibilityRange},
    },
    math::Affine3A,
    prelude::*,
    sprite::TextureSlice,
};
use bevy_rubble_core::{
    Piece,
    internal::{
        Billboard, LookClock, MeshSurface, Originals, Paint, PieceMesh, StandIn, SurfaceTraits,
        Warnings, ancestors, is_disabled, pose_in, shown_at, with_depth,
    },
};

use super::{
    meshes::measure,
    morphs::weights_of,
    parts::{Model, Part, PartArt},
};
use crate::{looks::appearance::picture_of, model::Blastable};

/// Which of a victim's art is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// The game's own, where that is visible.
    Visible,
    /// The game's own, even where it is hidden.
    All,
    /// What is on the screen, with any holes that it has.
    Drawn,
}

/// The parts under `root`, parents first, for a victim at `origin`. Art that is still loading is
/// left out.
pub(super) fn parts_of(world: &World, root: Entity, origin: Vec3, wanted: Wanted) -> Vec<Part> {
    let mut parts = parts_seen(world, root, origin, wanted, true);
    if parts.is_empty() {
        // It is out of range of every camera, and still breaks into its own pieces.
        parts = parts_seen(world, root, origin, wanted, false);
    }
    #[cfg(feature = "pbr")]
    super::fills::choose_fillings(world, &mut parts);
    parts
}

/// Whether an entity is the level of detail that the nearest camera sees, or else one that is seen
/// from close by.
fn is_in_range(world: &World, entity: EntityRef, pose: Affine3A, is_from_camera: bool) -> bool {
    let Some(range) = entity.get::<VisibilityRange>() else { return true };
    let middle =
        entity.get::<Aabb>().filter(|_| range.use_aabb).map_or(Vec3A::ZERO, |aabb| aabb.center);
    let middle = pose.transform_point3a(middle);
    let mut cameras =
        world.try_query_filtered::<(Entity, &Camera), With<Camera3d>>().filter(|_| is_from_camera);
    let active = cameras
        .iter_mut()
        .flat_map(|cameras| cameras.iter(world))
        .filter(|(_, camera)| camera.is_active);
    let distances = active.filter_map(|(camera, _)| {
        Some(pose_in(world, camera)?.translation_vec3a().distance(middle))
    });
    let distance = distances.reduce(f32::min).unwrap_or(0.);
    // Two levels fade into each other over a margin.
    let halfway = |margin: &Range<f32>| margin.start.midpoint(margin.end);
    (halfway(&range.start_margin)..halfway(&range.end_margin)).contains(&distance)
}

fn parts_seen(
    world: &World,
    root: Entity,
    origin: Vec3,
    wanted: Wanted,
    is_from_camera: bool,
) -> Vec<Part> {
    let Some(pose) = pose_in(world, root) else { return Vec::new() };
    let mut parts = Vec::new();
    let mut above = ancestors(world, root).map_while(|ancestor| world.get::<Visibility>(ancestor));
    let is_shown = above.find(|&own| own != Visibility::Inherited) != Some(&Visibility::Hidden);
    let mut next = vec![(root, Affine3A::from_translation(-origin) * pose.affine(), is_shown)];
    // The parent and the glTF mesh of the last part, if it is a primitive of one.
    let mut last_node = None;
    while let Some((entity, pose, is_shown)) = next.pop() {
        let Ok(entity) = world.get_entity(entity) else { continue };
        let is_shown = match entity.get() {
            Some(Visibility::Inherited) => is_shown,
            own => own != Some(&Visibility::Hidden),
        };
        let children = entity
            .get::<Children>()
            .into_iter()
            .flatten()
            .rev()
            .filter_map(|&child| world.get_entity(child).ok());
        let children = children.filter(|&child| {
            child.id() != root
                && !child.contains::<Blastable>()
                && !is_disabled(world, child)
                && (wanted == Wanted::Drawn || !child.contains::<StandIn>())
        });
        next.extend(children.filter_map(|child| {
            Some((
                child.id(),
                pose * child.get::<Transform>()?.compute_affine(),
                is_shown || !entity.contains::<Visibility>(),
            ))
        }));
        let in_world = Affine3A::from_translation(origin) * pose;
        let is_seen = || is_shown && is_in_range(world, entity, in_world, is_from_camera);
        if !pose.is_finite() || wanted != Wanted::All && !is_seen() {
            continue;
        }
        let pose = with_depth(pose.into());
        let layers = entity.get::<RenderLayers>().cloned();
        let own = Part {
            pose,
            layers,
            tint: LinearRgba::WHITE,
            entities: vec![entity.id()],
            ..default()
        };
        #[cfg(feature = "text")]
        super::text::add_glyphs(world, entity, &own, &mut parts);
        let is_replaced = entity
            .get::<Sprite>()
            .is_some_and(|sprite| Originals::of(world, &sprite.image).is_some());
        parts.extend(
            picture_part(world, entity, &own).filter(|_| !(is_replaced && wanted == Wanted::Drawn)),
        );
        let Some(part) = model_part(world, entity, own, origin, wanted) else { continue };
        let mesh =
            entity.get::<Mesh3d>().map(|mesh| Originals::of(world, mesh).unwrap_or(mesh.0.clone()));
        let label = mesh.as_ref().and_then(|mesh| mesh.path()?.label()?.split_once("/Primitive"));
        let node = entity
            .get::<ChildOf>()
            .map(ChildOf::parent)
            .zip(label.map(|(mesh, _)| mesh.to_owned()));
        let is_same_node = node.is_some() && node == last_node;
        last_node = node;
        match (parts.last_mut(), part.art) {
            (
                Some(Part { art: PartArt::Model(last), pose, entities, .. }),
                PartArt::Model(model),
            ) if is_same_node && *pose == part.pose => {
                entities.push(entity.id());
                last.surfaces.extend(model.surfaces);
                last.bounds =
                    [last.bounds[0].min(model.bounds[0]), last.bounds[1].max(model.bounds[1])];
                last.vertices += model.vertices;
                if last.weights.is_empty() {
                    last.weights = model.weights;
                }
            }
            (_, art) => parts.push(Part { art, ..part }),
        }
    }
    parts.retain(|part| {
        (part.tint.alpha > 0. || wanted == Wanted::All)
            && part.size().is_finite()
            && part.reach().is_finite()
            && part.reach() > 0.
    });
    parts.truncate(Blastable::MAX_CHUNKS as usize);
    parts
}

fn picture_part(world: &World, entity: EntityRef, own: &Part) -> Option<Part> {
    let whole = picture_of(world, entity).filter(|_| !entity.contains::<Billboard>())?;
    let place = Affine3A::from_translation((whole.picture.offset * whole.size).extend(0.))
        * Affine3A::from_scale(whole.size.extend(1.));
    let corners = whole
        .picture
        .corners(world.get_resource::<Assets<Image>>()?.get(&whole.picture.image)?.size_f32());
    let slices = entity.get::<Sprite>().map_or(Vec::new(), |sprite| {
        slices(sprite, (corners.zw() - corners.xy()).abs(), whole.size)
    });
    let part = Part {
        art: PartArt::Picture(whole.picture, slices),
        pose: own.pose * place,
        tint: whole.tint,
        ..own.clone()
    };
    (part.upright().1.element_product().is_normal()).then_some(part)
}

/// The slices of a nine-slice or tiled sprite with `pixels`, which is shown at `size`.
fn slices(sprite: &Sprite, pixels: Vec2, size: Vec2) -> Vec<[Rect; 2]> {
    let texture_rect = Rect::from_corners(Vec2::ZERO, pixels);
    let slices = match sprite.image_mode {
        SpriteImageMode::Sliced(ref slicer) => slicer.compute_slices(texture_rect, Some(size)),
        SpriteImageMode::Tiled { tile_x, tile_y, stretch_value } => {
            TextureSlice { texture_rect, draw_size: size, offset: Vec2::ZERO }
                .tiled(stretch_value, (tile_x, tile_y))
        }
        _ => Vec::new(),
    };
    let flip = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), Vec2::NEG_ONE, Vec2::ONE);
    let rect = |middle: Vec2, size: Vec2| Rect::from_center_size(0.5 + middle * flip, size.abs());
    let shares = |slice: TextureSlice| {
        [
            rect(slice.texture_rect.center() / pixels - 0.5, slice.texture_rect.size() / pixels),
            rect(slice.offset * Vec2::new(1., -1.) / size, slice.draw_size / size),
        ]
    };
    slices
        .into_iter()
        .map(shares)
        .filter(|rects| rects.iter().all(|rect| rect.size().min_element() > 0.))
        .collect()
}

fn model_part(
    world: &World,
    entity: EntityRef,
    mut part: Part,
    _origin: Vec3,
    wanted: Wanted,
) -> Option<Part> {
    let mut model = Model::default();
    let flat = entity.get::<Mesh2d>().map(|mesh| &mesh.0);
    let solid = entity.get::<Mesh3d>().map(|mesh| &mesh.0);
    if let Some(mesh) = flat.or(solid).filter(|_| !entity.contains::<SpriteMesh>()) {
        model.is_flat = flat.is_some();
        model.surfaces.push(MeshSurface {
            mesh: Originals::of(world, mesh)
                .filter(|_| wanted != Wanted::Drawn)
                .unwrap_or(mesh.clone()),
            paint: Paint::of(world, entity, model.is_flat)?,
            traits: SurfaceTraits::of(entity),
        });
        model.weights = weights_of(world, entity);
    } else {
        let mesh = entity.get::<PieceMesh>()?;
        let piece = entity.get::<Piece>()?;
        let radius = shown_at(piece, world.resource::<LookClock>().0).1.max_element() / 2.;
        part.pose = part.pose * Affine3A::from_scale(Vec3::splat(radius)) * mesh.pose;
        part.tint = piece.tint;
        model.surfaces = mesh.surfaces.clone();
        model.is_flat = mesh.is_flat;
    }
    if !model.is_flat && !cfg!(feature = "pbr") {
        world
            .resource::<Warnings>()
            .once("A victim's `Mesh3d` is not cut. Turn on bevy_goblyn_blast's `pbr` feature.");
        return None;
    }
    (model.bounds, model.vertices) = measure(world, &model)?;
    #[cfg(feature = "pbr")]
    if let Some(skin) = entity.get() {
        model.joints = super::skins::joints(world, skin, _origin)?;
        part.pose = Affine3A::IDENTITY;
    }
    Some(Part { art: PartArt::Model(model), ..part })
}
