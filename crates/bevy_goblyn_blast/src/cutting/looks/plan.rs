//! Cuts a victim, and tells the simulation where its pieces are.

use bevy::{math::Affine3A, prelude::*};
use bevy_rubble_core::internal::{Shared, Warnings};

use super::{
    cache::{Job, Need},
    cut_art::CutArt,
    cuts::{Cut, PieceArt},
    gather::parts_of,
    meshes,
    parts::{Part, PartArt},
    pictures,
};
use crate::{
    cutting::law::outline::{Outline, nearest_faces},
    looks::appearance::{Appearance, appearance_of},
    model::{BlastState, Blastable, Burst, ChunkShape, CutPiece, ReadArt},
};

const NOTHING: &str = "A victim's `cut` gives plain chunks, since it shows nothing that can be cut. Its art must be visible and have \
    loaded; text needs the `text` feature, and 3D meshes `pbr`.";

pub(super) struct Reader;

impl ReadArt for Reader {
    fn reach(&self, world: &World, shown: Entity, position: Vec3) -> Option<f32> {
        parts_of(world, shown, position).iter().map(Part::reach).reduce(f32::max)
    }

    fn pieces(&self, world: &World, shown: Entity, position: Vec3, count: u32) -> Vec<CutPiece> {
        let mut pieces = Vec::new();
        cut(world, shown, position, count, &mut pieces);
        pieces
    }

    fn describe(&self, world: &World, shown: EntityRef, burst: &mut Burst) {
        let art = match burst.blastable.pieces() {
            Some(count @ 1..=Blastable::MAX_CUT) => {
                cut(world, shown.id(), burst.position, count, &mut burst.pieces)
            }
            _ => default(),
        };
        burst.appearance = appearance_of(world, shown, burst, art);
    }

    fn describe_emitter(&self, emitter: EntityRef) -> Option<Shared> {
        emitter.get().cloned().map(Appearance::on_layers)
    }

    fn describe_landing(
        &self,
        world: &World,
        throws: &Blastable,
        appearance: &Shared,
        contact: Ray3d,
    ) -> Option<Shared> {
        crate::looks::plain::on_surface(world, throws, appearance, contact)
    }

    fn particle_key(
        &self,
        world: &World,
        emission: &Blastable,
        appearance: &Shared,
    ) -> Option<u64> {
        crate::looks::plain::particle_key(world, emission, appearance)
    }
}

/// A victim's parts. Each has one of `count` pieces, and the rest are shared out by size.
pub(super) fn counted_parts(world: &World, entity: Entity, origin: Vec3, count: u32) -> Vec<Part> {
    let mut parts = parts_of(world, entity, origin);
    // Rounded, so that parts of one size stay in order as the victim turns.
    let sizes: Vec<_> =
        parts.iter().map(|part| f32::from_bits((part.size().to_bits() + 0x155) & !0xfff)).collect();
    for part in parts.iter_mut() {
        part.count = 1;
    }
    for _ in parts.len()..count as usize {
        let neediest = parts
            .iter_mut()
            .zip(&sizes)
            .max_by_key(|(part, size)| (*size / (part.count as f32 + 0.5)).to_bits());
        if let Some((part, _)) = neediest {
            part.count += 1;
        }
    }
    parts
}

/// Starts a part's cut. `None` while its art is loading, or if it is needed ahead and must wait.
pub(super) fn start(world: &World, part: &Part, need: Need) -> Option<Job<Cut>> {
    match &part.art {
        PartArt::Model(model) => meshes::job(world, part, model, need),
        _ => pictures::job(world, part, need),
    }
}

/// A part's cut, in the pose that it has.
pub(super) fn finish(world: &World, part: &Part) -> Option<Job<Cut>> {
    let cut = start(world, part, Need::Now)?;
    #[cfg(feature = "pbr")]
    if let (PieceArt::Skinned(skin), PartArt::Model(model)) = (&cut.art, &part.art) {
        let posed =
            meshes::solids(super::skins::posed(skin, &model.joints).into_iter(), Vec3::ZERO);
        return Some(super::cache::lone_job(move || posed));
    }
    if let Some(problem) = cut.problem {
        world.resource::<Warnings>().once(problem);
    }
    Some(cut)
}

/// Fills `pieces`, and returns what the looks need to draw them.
fn cut(
    world: &World,
    entity: Entity,
    origin: Vec3,
    count: u32,
    pieces: &mut Vec<CutPiece>,
) -> Shared {
    let mut art = CutArt::default();
    let is_flat = world.resource::<BlastState>().settings.space.is_flat();
    for part in counted_parts(world, entity, origin, count) {
        if let Some(cut) = finish(world, &part) {
            let first = pieces.len() as u32;
            pieces.extend(cut.outlines.iter().map(|outline| place(&part, &cut, outline, is_flat)));
            art.parts.push(Part { first, ..part });
            art.cuts.push(cut);
        }
    }
    // A mesh that cannot be cut flies whole among the other pieces. By itself, that would not look broken.
    if art.cuts.iter().all(|cut| matches!(cut.art, PieceArt::Whole)) || pieces.is_empty() {
        let is_explained = art.cuts.iter().any(|cut| cut.problem.is_some())
            || !world.contains_resource::<Assets<Image>>();
        world.resource::<Warnings>().once_if(!is_explained, NOTHING);
        pieces.clear();
        return default();
    }
    Shared::new(art)
}

/// A piece's rotation, and the map from its cut's frame to its own.
pub(super) fn frame(part: &Part) -> (Quat, Mat3A) {
    match part.art {
        PartArt::Model(_) => (Quat::IDENTITY, part.pose.matrix3),
        _ => (part.upright().0, Mat3A::from_diagonal(part.upright().1.extend(1.))),
    }
}

fn place(part: &Part, cut: &Cut, outline: &Outline, is_flat: bool) -> CutPiece {
    let (rotation, axes) = frame(part);
    let start = part.pose.transform_point3(cut.origin);
    let points: Vec<_> = outline.points.iter().map(|&point| axes * point).collect();
    let sideways = is_flat && outline.points.iter().any(|it| it.z != 0.);
    let normals = axes.inverse().transpose();
    let faces: Vec<_> = if sideways {
        // A solid in a flat world turns only about z, and so lies on an edge of its silhouette.
        let flat = Outline::new(&points.iter().map(|it| it.with_z(0.)).collect::<Vec<_>>(), true);
        flat.faces
            .iter()
            .map(|&(normal, reach)| (normal, reach + flat.middle.dot(normal)))
            .collect()
    } else {
        let faces = outline
            .faces
            .iter()
            .map(|&(normal, reach)| ((normals * normal).normalize_and_length(), reach));
        faces
            .map(|((normal, stretch), reach)| (normal, reach / stretch))
            .filter(|it| it.1.is_finite())
            .collect()
    };
    let (radius, faces) = nearest_faces(&faces);
    let offset = Affine3A::from_rotation_translation(rotation, start)
        .transform_point3(axes * outline.middle);
    CutPiece { offset, rotation, radius: radius.max(0.), shape: ChunkShape { points, faces } }
}
