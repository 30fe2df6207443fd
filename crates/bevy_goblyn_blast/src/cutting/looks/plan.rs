//! Cuts a victim, and tells the simulation where its pieces are.

use bevy::{math::Affine3A, prelude::*};
use bevy_rubble_core::{
    Piece,
    internal::{Shared, Warnings},
};

use super::{
    cache::{Job, Need},
    cut_art::CutArt,
    cuts::{Cut, PieceArt},
    gather::{Wanted, parts_of},
    meshes,
    morphs::has_morph_weights,
    order::Order,
    parts::{Part, PartArt, Pin},
    pictures,
};
use crate::{
    cutting::law::outline::{Outline, nearest_faces},
    looks::appearance::{Appearance, appearance_of},
    model::{BlastState, Blastable, Burst, ChunkShape, CutPiece, PinnedPart, ReadArt, Remainder},
};

const NOTHING: &str = "A victim's `cut` gives plain chunks, since it shows nothing that can be cut. Its art must be visible and have \
    loaded; text needs the `text` feature, and 3D meshes `pbr`.";

pub(super) struct Reader;

impl ReadArt for Reader {
    fn reach(&self, world: &World, shown: Entity, position: Vec3) -> Option<f32> {
        parts_of(world, shown, position, Wanted::Visible).iter().map(Part::reach).reduce(f32::max)
    }

    fn pieces(&self, world: &World, victim: EntityRef, position: Vec3) -> Vec<CutPiece> {
        let mut pieces = Vec::new();
        if let Some(order) = Order::of(world, victim) {
            cut(world, order.parts(world, position, Wanted::Visible), order.remainder, &mut pieces);
        }
        pieces
    }

    fn describe(&self, world: &World, shown: EntityRef, burst: &mut Burst, slice: Option<Ray3d>) {
        let Burst { victim, blast, blastable, position, pieces, .. } = burst;
        let remainder = victim.and_then(|victim| world.get(victim));
        let art = Order::new(shown.id(), blastable, remainder).map(|order| match slice {
            Some(plane) => cut(world, order.sliced_parts(world, *position, plane), None, pieces),
            None => cut(world, order.hit_parts(world, *position, blast.source), remainder, pieces),
        });
        burst.appearance = appearance_of(world, shown, burst, art.unwrap_or_default());
    }

    fn pin(&self, world: &World, burst: &Burst) -> Option<Vec<PinnedPart>> {
        let art = burst.appearance.get::<Appearance>()?.cut_art()?;
        art.parts.iter().zip(&art.cuts).map(|(part, cut)| pin(world, part, cut)).collect()
    }

    fn narrow(&self, burst: &Burst) {
        if let Some(art) = burst.appearance.get().and_then(Appearance::cut_art) {
            art.launched
                .get_or_init(|| burst.pieces.iter().filter_map(|piece| piece.number).collect());
        }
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

/// How a part was cut, if it can be shown with pieces missing.
fn pin(world: &World, part: &Part, cut: &Cut) -> Option<PinnedPart> {
    let is_plain = |&entity: &Entity| {
        let entity = world.entity(entity);
        let is_drawn = entity.contains::<Sprite>()
            || entity.contains::<Mesh2d>()
            || entity.contains::<Mesh3d>();
        is_drawn && !entity.contains::<Piece>() && !has_morph_weights(entity)
    };
    let can_have_holes = match (&part.art, &cut.art) {
        (PartArt::Picture(..), PieceArt::Shards(_)) => true,
        (PartArt::Model(model), PieceArt::Meshes(_)) => model.joints.is_empty(),
        // One that is wholly clear has no pieces.
        (_, PieceArt::Whole) => cut.outlines.is_empty() && cut.problem.is_none(),
        _ => false,
    };
    let pin = Pin {
        stretch: part.stretch(),
        sites: cut.sites.iter().map(|site| site * part.flips()).collect(),
    };
    (can_have_holes && part.entities.iter().all(is_plain)).then(|| PinnedPart {
        entity: part.entities[0],
        cut: Shared::new(Part { pin: Some(pin), ..part.clone() }),
    })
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

/// Fills `pieces` with those that a `remainder` has not lost, and returns what the looks need to
/// draw them.
fn cut(
    world: &World,
    parts: Vec<Part>,
    remainder: Option<&Remainder>,
    pieces: &mut Vec<CutPiece>,
) -> Shared {
    let mut art = CutArt::default();
    let is_flat = world.resource::<BlastState>().settings.space.is_flat();
    let mut next = remainder.map_or(0, |remainder| remainder.pieces.len() as u32);
    for mut part in parts {
        let Some(cut) = finish(world, &part) else { continue };
        if part.pin.is_none() {
            part.first = next;
            next += cut.outlines.len() as u32;
        }
        for (number, outline) in (part.first..).zip(&cut.outlines) {
            // A site that the pixels did not choose may have none.
            let is_empty =
                outline.points.is_empty() && (part.pin.is_some() || part.pattern.key().is_none());
            if !is_empty && !remainder.is_some_and(|remainder| remainder.has_lost(number)) {
                pieces.push(CutPiece {
                    number: Some(number),
                    ..place(&part, &cut, outline, is_flat)
                });
            }
        }
        art.parts.push(part);
        art.cuts.push(cut);
    }
    // A mesh that cannot be cut flies whole among the other pieces. By itself, that would not look
    // broken.
    if art.cuts.iter().all(|cut| matches!(cut.art, PieceArt::Whole)) || pieces.is_empty() {
        let is_explained = art.cuts.iter().any(|cut| cut.problem.is_some())
            || remainder.is_some()
            || !world.contains_resource::<Assets<Image>>();
        world.resource::<Warnings>().once_if(!is_explained, NOTHING);
        pieces.clear();
        return default();
    }
    Shared::new(art)
}

fn place(part: &Part, cut: &Cut, outline: &Outline, is_flat: bool) -> CutPiece {
    let (rotation, axes) = part.frame();
    let start = part.pose.transform_point3(cut.origin);
    let points: Vec<_> = outline.points.iter().map(|&point| axes * point).collect();
    let sideways = is_flat && outline.points.iter().any(|point| point.z != 0.);
    let normals = axes.inverse().transpose();
    let faces: Vec<_> = if sideways {
        // A solid in a flat world turns only about z, and so lies on an edge of its silhouette.
        let flat =
            Outline::new(&points.iter().map(|point| point.with_z(0.)).collect::<Vec<_>>(), true);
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
            .filter(|(_, reach)| reach.is_finite())
            .collect()
    };
    let (radius, faces) = nearest_faces(&faces);
    let offset = Affine3A::from_rotation_translation(rotation, start)
        .transform_point3(axes * outline.middle);
    CutPiece {
        offset,
        rotation,
        radius: radius.max(0.),
        shape: ChunkShape { points, faces },
        ..default()
    }
}
