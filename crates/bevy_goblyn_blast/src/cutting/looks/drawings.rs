//! Puts the art of new and loaded pieces in the world, and makes what the driver draws of each.

use bevy::{math::Affine3A, prelude::*};
use bevy_rubble_core::{
    Look,
    internal::{Drawing, Drawn, LOST_IMAGE, MeshSurface, PieceMesh, Shared, new_piece},
};

use super::{
    cache::Job,
    cut_art::CutArt,
    cuts::{Cut, PieceArt},
    meshes::measure,
    parts::{Model, Part, PartArt},
    plan::finish,
};
use crate::{
    looks::{
        appearance::{Appearance, SMALLEST},
        settings::ChunkLooks,
    },
    model::{BlastState, Chunk, ChunkArt, ChunkShape},
};

type UndrawnPiece = (With<ChunkShape>, Without<Drawn<Chunk>>);

pub(crate) fn draw_new_pieces(
    mut commands: Commands,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<(&Chunk, &ChunkArt), UndrawnPiece>,
) {
    let mut last = core::ptr::null();
    for (chunk, art) in &chunks {
        if let Some(shared) =
            art.victim.get::<Appearance>().and_then(|appearance| appearance.pieces_of(art.emission))
            && let Some(cut) = shared.get::<CutArt>().filter(|art| art.drawings.get().is_none())
            && !core::ptr::eq(core::mem::replace(&mut last, cut), cut)
        {
            let shared = shared.clone();
            let look = looks
                .for_pieces(art.look.get(), chunk.kind, state.settings.space.is_flat())
                .clone();
            commands.queue(move |world: &mut World| _ = draw(world, &shared, &look));
        }
    }
}

/// `None` while any of the art is loading.
fn draw(world: &mut World, shared: &Shared, look: &Look) -> Option<()> {
    let art = shared.get::<CutArt>().filter(|art| art.drawings.get().is_none())?;
    #[cfg(feature = "pbr")]
    for part in &art.parts {
        if let PartArt::Model(model) = &part.art
            && super::insides::awaits_colors(world, &model.surfaces)
        {
            return None;
        }
    }
    let cut_again = |part: &Part| match &part.art {
        PartArt::Picture(picture, _) if picture.image == LOST_IMAGE => Some(None),
        PartArt::Model(model)
            if model.surfaces.iter().any(|surface| surface.mesh == Handle::default())
                || measure(world, model)?.1 != model.vertices =>
        {
            Some(None)
        }
        _ => finish(world, part).map(Some),
    };
    let cuts: Vec<_> = match art.cuts.is_empty() {
        true => art.parts.iter().map(cut_again).collect::<Option<_>>()?,
        false => art.cuts.iter().cloned().map(Some).collect(),
    };
    let stays = |number| art.launched.get().is_some_and(|all| all.binary_search(&number).is_err());
    let of_part = |(part, cut): (&Part, Option<Job<Cut>>)| {
        let drawing = |cut: &Cut| {
            (0..cut.outlines.len())
                .map_while(|index| match &part.art {
                    _ if stays(part.first + index as u32) => Some(default()),
                    PartArt::Model(model) => mesh_drawing(world, part, model, cut, index, look),
                    _ => flat_drawing(world, part, cut, index),
                })
                .collect()
        };
        cut.as_deref().map(|cut| &**cut).map_or(Vec::new(), drawing)
    };
    art.drawings.set(art.parts.iter().zip(cuts).map(of_part).collect()).ok()
}

fn flat_drawing(world: &mut World, part: &Part, cut: &Cut, index: usize) -> Option<Drawing> {
    let (share, mut picture) = match (&cut.art, &part.art) {
        (PieceArt::Shards(atlas), _) => atlas.shard(index, &mut world.get_resource_mut()?)?,
        (PieceArt::Rectangles(all), PartArt::Picture(whole, _)) => {
            let mut picture = whole.clone();
            picture.crop(all[index]);
            (all[index], picture)
        }
        _ => return None,
    };
    let whole = part.upright().1;
    let middle = (share.center() - 0.5) * Vec2::new(1., -1.);
    let size = (share.size() * whole).abs();
    picture.offset = (middle - cut.outlines[index].middle.xy()) * whole / size.max(SMALLEST);
    picture.flip(false, whole.y < 0.);
    Some((new_piece(picture, size, part.tint), None))
}

fn mesh_drawing(
    world: &mut World,
    part: &Part,
    model: &Model,
    cut: &Cut,
    index: usize,
    _look: &Look,
) -> Option<Drawing> {
    let mut surfaces = Vec::new();
    match &cut.art {
        PieceArt::Meshes(pieces) => {
            for (surface, mesh) in &pieces[index].meshes {
                let mesh = mesh.handle(&mut world.get_resource_mut()?);
                surfaces.push(match surface {
                    Some(surface) => MeshSurface { mesh, ..model.surfaces[*surface].clone() },
                    #[cfg(feature = "pbr")]
                    None => MeshSurface {
                        mesh,
                        ..super::insides::inside_surface(
                            world,
                            &model.surfaces,
                            &pieces[index].spots,
                            _look,
                        )?
                    },
                    #[cfg(not(feature = "pbr"))]
                    None => continue,
                });
            }
        }
        _ => surfaces.clone_from(&model.surfaces),
    }
    let outline = &cut.outlines[index];
    let axes = part.frame().1;
    let radius = outline
        .points
        .iter()
        .fold(f32::MIN_POSITIVE, |most, &point| most.max((axes * point).length()));
    let pose =
        Affine3A::from_mat3((axes / radius).into()) * Affine3A::from_translation(-outline.middle);
    Some((
        new_piece(default(), Vec2::splat(2. * radius), part.tint),
        Some(PieceMesh { surfaces, pose, is_flat: model.is_flat }),
    ))
}
