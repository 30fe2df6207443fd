//! Cuts a part's meshes.

use core::hash::{BuildHasher, Hash, Hasher};

use bevy::{
    ecs::change_detection::Tick,
    math::DVec3,
    mesh::{Indices, PrimitiveTopology},
    platform::hash::FixedHasher,
    prelude::*,
};
use bevy_rubble_core::internal::MeshSurface;

use super::{
    cache::{Job, LazyAsset, Need, Origin, lone_job},
    cuts::{BlendedMesh, Cut, Cuts, MeshPiece, PieceArt},
    merging::posed_copy,
    morphs::morphed,
    parts::{Model, Part},
    vertices::{Source, positions},
};
use crate::cutting::law::{
    cells::Facet,
    filling::{Fill, Filling},
    model::{Shape, ShapeRecipe, cut_flat},
    outline::Outline,
    pattern::{Fit, Pattern},
};

const MAX_TRIANGLES: usize = 1_000_000;

const ON_GPU: &str = "A victim's mesh is not cut, since it is kept only on the GPU. Add `RenderAssetUsages::MAIN_WORLD` to its `asset_usage`.";
const NO_TRIANGLES: &str = "A victim's mesh is not cut, since it is lines or points. Give it a `PrimitiveTopology` of triangles.";
const TOO_LARGE: &str = "A victim's mesh is not cut, since it has over the limit of 1,000,000 triangles. Name a simpler one with `CutFrom`.";

/// The meshes of some `surfaces`, and when any mesh last changed. `None` while one is loading.
fn read<'a>(world: &'a World, surfaces: &[MeshSurface]) -> Option<(Vec<&'a Mesh>, Tick)> {
    let assets = world.get_resource_ref::<Assets<Mesh>>()?;
    let changed = assets.last_changed();
    let assets = assets.into_inner();
    let meshes = surfaces.iter().map(|surface| assets.get(&surface.mesh)).collect::<Option<_>>()?;
    Some((meshes, changed))
}

fn origin<D>(surfaces: &[MeshSurface], changed: Tick, digest: D) -> Origin<D> {
    Origin {
        assets: surfaces.iter().map(|surface| surface.mesh.id().untyped()).collect(),
        changed,
        digest,
    }
}

/// A hash of the positions of some `meshes`, or of all that they have.
fn digest(meshes: &[&Mesh], is_whole: bool) -> u64 {
    let mut hasher = FixedHasher.build_hasher();
    for mesh in meshes {
        for (attribute, values) in mesh.try_attributes().into_iter().flatten() {
            if is_whole || attribute.id == Mesh::ATTRIBUTE_POSITION.id {
                hasher.write(values.get_bytes());
            }
        }
        match mesh.try_indices() {
            Ok(Indices::U16(indices)) if is_whole => indices.hash(&mut hasher),
            Ok(Indices::U32(indices)) if is_whole => indices.hash(&mut hasher),
            _ => {}
        }
    }
    hasher.finish()
}

fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points
        .filter(|point| point.is_finite())
        .fold(None, |all, point| {
            Some(all.map_or([point; 2], |[min, max]: [Vec3; 2]| [min.min(point), max.max(point)]))
        })
        .unwrap_or_default()
}

/// The corners of the box of a model's surfaces, and how many vertices they have.
pub(super) fn measure(world: &World, model: &Model) -> Option<([Vec3; 2], u32)> {
    let (meshes, changed) = read(world, &model.surfaces)?;
    let vertices = meshes.iter().map(|mesh| positions(mesh).len() as u32).sum();
    let around = |meshes: &[&Mesh]| {
        let kept = meshes
            .iter()
            .flat_map(|mesh| mesh.final_aabb)
            .flat_map(|aabb| [aabb.min, aabb.max].map(Vec3::from));
        bounds(
            meshes.iter().flat_map(|mesh| positions(mesh)).map(|&point| point.into()).chain(kept),
        )
    };
    if !model.weights.is_empty() && meshes.iter().all(|mesh| mesh.try_attributes().is_ok()) {
        let copies: Vec<_> = meshes.iter().map(|mesh| morphed(mesh, &model.weights)).collect();
        return Some((around(&copies.iter().collect::<Vec<_>>()), vertices));
    }
    let origin = origin(&model.surfaces, changed, || digest(&meshes, false));
    let job = world.resource::<Cuts>().bounds.job(origin, (), Need::Now, 0, || {
        let bounds = around(&meshes);
        move || bounds
    })?;
    Some((**job, vertices))
}

/// All that a model's cut depends on, but for its meshes.
#[derive(Clone, Hash)]
struct Style {
    count: u32,

    stretch: [i8; 3],
    /// For each surface and then the inside.
    are_mirrored: Vec<bool>,
    is_flat: bool,
    is_skinned: bool,
    filling: Filling,
}

/// `None` while a mesh is loading. A skinned model's pieces are in its bind pose.
pub(super) fn job(world: &World, part: &Part, model: &Model, need: Need) -> Option<Job<Cut>> {
    let (meshes, changed) = read(world, &model.surfaces)?;
    let corners: usize = meshes
        .iter()
        .map(|mesh| mesh.try_indices().map_or(positions(mesh).len(), |indices| indices.len()))
        .sum();
    let has_triangles = |mesh: &&Mesh| {
        matches!(
            mesh.primitive_topology(),
            PrimitiveTopology::TriangleList | PrimitiveTopology::TriangleStrip
        )
    };
    let problems = [
        (meshes.iter().any(|mesh| mesh.try_attributes().is_err()), ON_GPU),
        (!meshes.iter().all(has_triangles), NO_TRIANGLES),
        (corners > 3 * MAX_TRIANGLES, TOO_LARGE),
    ];
    if let Some((_, problem)) = problems.into_iter().find(|&(applies, _)| applies) {
        let [min, max] = model.bounds;
        let is_flat = model.is_flat;
        let corners = (0..8)
            .map(|corner| {
                Vec3::select(BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0), min, max)
            })
            .collect();
        // Without its skin, such a mesh could not be drawn.
        let outlines =
            model.joints.is_empty().then(|| outline(corners, is_flat)).into_iter().collect();
        return Some(lone_job(move || Cut { outlines, problem: Some(problem), ..default() }));
    }

    // A member that is mirrored is cut the right way out, and then wound back.
    let is_flipped = |surface: usize| {
        !model.is_flat
            && model
                .members
                .get(surface)
                .is_some_and(|member| member.poses[0].matrix3.determinant() < 0.)
    };
    let is_mirrored = !model.is_flat && part.is_mirrored();
    let is_rewound = |(number, surface): (usize, &MeshSurface)| {
        let is_mistake = || model.filling.of(number) != Fill::Empty && culls_back(world, surface);
        if is_flipped(number) { !is_mistake() } else { is_mirrored && is_mistake() }
    };
    let style = Style {
        count: part.count,
        stretch: part.stretch(),
        are_mirrored: model
            .surfaces
            .iter()
            .enumerate()
            .map(is_rewound)
            .chain([is_mirrored])
            .collect(),
        is_flat: model.is_flat,
        is_skinned: !model.joints.is_empty(),
        filling: model.filling.clone(),
    };
    let prepare = || {
        let mut sources = Vec::new();
        let mut first = 0;
        for (number, (mesh, &is_mirrored)) in meshes.iter().zip(&style.are_mirrored).enumerate() {
            let copy = match model.members.get(number) {
                Some(member) => posed_copy(mesh, member),
                None => morphed(mesh, &model.weights),
            };
            sources.push(Source { mesh: copy, first, is_flipped: is_flipped(number), is_mirrored });
            first += positions(mesh).len() as u32;
        }
        let style = style.clone();
        let pattern = part.pattern.clone();
        move || cut(&sources, &style, &pattern)
    };
    let Some(pattern) = part.pattern.key() else { return Some(lone_job(prepare())) };
    let origin = origin(&model.surfaces, changed, || digest(&meshes, true));
    let weights: Vec<_> = model.weights.iter().map(|weight| weight.to_bits()).collect();
    let bytes = 60 * corners + 8000 * part.count as usize;
    world.resource::<Cuts>().parts.job(origin, (&style, weights, pattern), need, bytes, prepare)
}

/// Whether a surface would be drawn inside out if it were mirrored.
fn culls_back(_world: &World, _surface: &MeshSurface) -> bool {
    #[cfg(feature = "pbr")]
    return super::fills::culled_face(_world, _surface) == StandardMaterial::default().cull_mode;
    #[cfg(not(feature = "pbr"))]
    true
}

fn outline(mut points: Vec<Vec3>, is_flat: bool) -> Outline {
    for point in points.iter_mut().filter(|_| is_flat) {
        point.z = 0.;
    }
    Outline::new(&points, is_flat)
}

fn points_of<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> Vec<Vec3> {
    let mut points = Vec::new();
    for mesh in meshes {
        points.extend(positions(mesh).iter().copied().map(Vec3::from));
    }
    points
}

/// A piece that is ready to be drawn.
fn finished(meshes: Vec<BlendedMesh>, is_flat: bool) -> (Outline, MeshPiece) {
    let points = points_of(meshes.iter().map(|own| &own.mesh));
    let meshes = meshes.into_iter().map(|own| (own.surface, LazyAsset::new(own.mesh))).collect();
    (
        outline(points, is_flat),
        MeshPiece {
            meshes,
            #[cfg(feature = "pbr")]
            spots: Vec::new(),
        },
    )
}

fn cut(sources: &[Source], style: &Style, pattern: &Pattern) -> Cut {
    let all = points_of(sources.iter().map(|source| &source.mesh));
    let mut triangles = Vec::new();
    for source in sources.iter().filter(|source| !positions(&source.mesh).is_empty()) {
        triangles.append(&mut source.triangles());
    }
    triangles.retain(|triangle| triangle.iter().all(|&vertex| all[vertex as usize].is_finite()));
    let [min, max] = bounds(triangles.as_flattened().iter().map(|&vertex| all[vertex as usize]))
        .map(Vec3::as_dvec3);
    let mut scale = DVec3::from(style.stretch.map(|power| ops::exp2(power.into()).into()));
    scale.z *= f64::from(!style.is_flat);
    let squash = pattern.squash((max - min) * scale);
    scale *= squash;
    let middle = min.midpoint(max);
    let size = ((max - min) * scale).max_element().max(1e-60);
    let fit = Fit { middle, scale: scale / size };
    // A material may read a vertex's own position, so that stays, unless it is too far off to be
    // cut exactly.
    let origin = if middle.length() > 16. * min.distance(max) && !style.is_skinned {
        middle.as_vec3()
    } else {
        Vec3::ZERO
    };
    // A point that no triangle uses may be anywhere.
    let is_in_cube = |point: DVec3| point.abs().cmple(DVec3::splat(0.501)).all();
    let fitted = all.iter().map(|&point| fit.apply(point));
    let points = fitted.map(|point| if is_in_cube(point) { point } else { DVec3::ZERO });
    let shape = Shape::new(points.collect(), triangles.into_iter());
    let recipe = ShapeRecipe { count: style.count as usize, pattern, fit };

    let outsides = |facets: &Vec<Facet>| -> Vec<_> {
        let of_source = |(surface, source): (usize, &Source)| {
            let own = source.first..source.first + positions(&source.mesh).len() as u32;
            source.outside(
                surface,
                facets.iter().filter(|facet| own.contains(&facet.of.vertices[0])),
                origin,
            )
        };
        sources.iter().enumerate().filter_map(of_source).collect()
    };
    #[cfg(feature = "pbr")]
    if !style.is_flat {
        let surface_of = |vertex| super::vertices::surface_of(sources, vertex);
        let model = crate::cutting::law::model::cut_solid(
            shape,
            &recipe,
            squash,
            &style.filling,
            surface_of,
        );
        let to_mesh = |point: DVec3| (point / fit.scale + middle - origin.as_dvec3()).as_vec3();
        let pieces = model.pieces.iter().map(|facets| {
            let mut meshes = outsides(facets);
            meshes.extend(super::insides::inside_mesh(
                facets,
                to_mesh,
                fit.scale,
                style.are_mirrored.last() == Some(&true),
            ));
            (meshes, super::insides::spots_near(facets, &model.surface, sources))
        });
        if style.is_skinned {
            return Cut {
                art: PieceArt::Skinned(super::skins::skin(pieces.collect(), sources)),
                ..default()
            };
        }
        return solids(pieces, origin);
    }
    let (outlines, pieces) =
        cut_flat(&shape, &recipe).iter().map(|facets| finished(outsides(facets), true)).unzip();
    Cut { outlines, origin, art: PieceArt::Meshes(pieces), ..default() }
}

/// The cut of some solid pieces.
#[cfg(feature = "pbr")]
pub(super) fn solids(
    pieces: impl Iterator<Item = (Vec<BlendedMesh>, Vec<super::cuts::Spot>)>,
    origin: Vec3,
) -> Cut {
    let pieces = pieces.map(|(meshes, spots)| (finished(meshes, false), spots));
    let (outlines, pieces) =
        pieces.map(|((outline, piece), spots)| (outline, MeshPiece { spots, ..piece })).unzip();
    Cut { outlines, origin, art: PieceArt::Meshes(pieces), ..default() }
}
