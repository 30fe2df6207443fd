//! Finds the cells of a field's lattices that a camera sees. `particle.wgsl` reads these layouts.

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume},
    prelude::*,
    render::view::ExtractedView,
};

use super::{
    strokes::{Stroke, Viewer, code_of_window},
    table::{Row, Table},
};
use crate::{
    looks::batch::pipeline::{Instances, Run},
    model::{
        lattices::{ParticleField, Sheet},
        look::Flipbook,
        particles::records::texel,
    },
};

/// The most cells in one draw call. A camera that sees far more than its field's view has the
/// densest sheets left out.
const MAX_CELLS: f64 = 16e6;

/// Adds the draw calls for what a camera sees of a field, whose paint is in a `row` of the table.
pub(super) fn add_strokes(
    field: &ParticleField,
    row: &Row,
    viewer: &Viewer,
    table: &mut Table,
    strokes: &mut Vec<Stroke>,
) {
    // In 3D, places are measured from the camera, so that they keep their digits far from the
    // origin.
    let eye = if field.is_flat { Vec3::ZERO } else { viewer.view.world_from_view.translation() };
    let in_range = field.range.map(|range| seen_within(viewer.view, range));
    for sheet in &field.sheets {
        let seen = if field.is_flat { Some(seen_of_plane(viewer.view, sheet.z)) } else { in_range };
        for window in windows(field, seen) {
            let cells = cells_across(window, sheet, field.is_flat);
            let count = cells.as_dvec3().element_product() * sheet.lattices.len() as f64;
            if count > MAX_CELLS {
                continue;
            }
            let lattices = add_lattices(sheet, window.min.into(), eye, table);
            let middle = Vec3::from(window.center());
            let z = viewer.sort_key(if field.is_flat { middle.with_z(sheet.z) } else { middle });
            for (number, &image) in (0..).zip(&row.images) {
                let code = code_of_window(table.next_address());
                table.texels.extend([
                    [row.address, number, lattices, field.faces_velocity.into()],
                    cells.extend(0).to_array(),
                    texel(
                        Vec3::new(sheet.cell as f32, field.radius.min, field.radius.max),
                        flipbook_seconds(field),
                    ),
                    texel(Vec3::from(window.min) - eye, sheet.z),
                    texel(Vec3::from(window.max) - eye, field.range.unwrap_or(f32::MAX)),
                ]);
                let run = Run { of: Instances::Cells { image, code }, range: 0..count as u32 };
                strokes.push(Stroke { z, is_additive: row.is_additive, run });
            }
        }
    }
}

/// The boxes in which a field has rocks that may be `seen`.
fn windows(field: &ParticleField, seen: Option<Aabb3d>) -> Vec<Aabb3d> {
    let seen = seen.map(|seen| seen.grow(Vec3::splat(field.margin)));
    let within_sight = |bounds: &Aabb3d| {
        seen.map_or(*bounds, |seen| Aabb3d {
            min: bounds.min.max(seen.min),
            max: bounds.max.min(seen.max),
        })
    };
    let mut windows: Vec<_> = field.bounds.iter().map(within_sight).collect();
    windows.extend(seen.filter(|_| field.bounds.is_empty()));
    windows.retain(|window| window.min.cmple(window.max).all());
    windows
}

/// The most cells of a lattice that a `window` can touch, on each axis.
fn cells_across(window: Aabb3d, sheet: &Sheet, is_flat: bool) -> UVec3 {
    let cells = ((window.max - window.min).as_dvec3() / sheet.cell + 2.).as_uvec3();
    if is_flat { cells.with_z(1) } else { cells }
}

/// Adds each lattice's cell that holds `first`, and returns the address.
fn add_lattices(sheet: &Sheet, first: Vec3, eye: Vec3, table: &mut Table) -> u32 {
    let address = table.next_address();
    for lattice in &sheet.lattices {
        let cell = ((first.as_dvec3() - lattice.origin) / sheet.cell).floor();
        let corner = lattice.origin + cell * sheet.cell - eye.as_dvec3();
        table.texels.extend([
            texel(corner.as_vec3(), lattice.presence),
            cell.as_i64vec3().as_uvec3().extend(lattice.seed).to_array(),
            texel(lattice.heading, lattice.angle),
        ]);
    }
    address
}

/// The field's clock, within one round of its flipbook.
fn flipbook_seconds(field: &ParticleField) -> f32 {
    match field.paint.flipbook {
        Some(Flipbook::Loop(rate)) => {
            (field.clock.max(0.) % (field.paint.pieces.len() as f64 / f64::from(rate))) as f32
        }
        _ => 0.,
    }
}

/// The rays through a grid of points of a camera's picture, edges included, in the world.
fn rays(view: &ExtractedView, across: u8) -> impl Iterator<Item = (Vec3, Vec3)> {
    let view_from_clip = view.clip_from_view.inverse();
    (0..across * across).map(move |index| {
        let share =
            Vec2::new((index % across).into(), (index / across).into()) / f32::from(across - 1);
        let at_depth = |depth| view_from_clip.project_point3((2. * share - 1.).extend(depth));
        let near = at_depth(1.);
        let way = view.world_from_view.affine().transform_vector3(at_depth(0.5) - near);
        (view.world_from_view.transform_point(near), way.normalize())
    })
}

fn around(points: impl Iterator<Item = Vec3>) -> Aabb3d {
    Aabb3d::from_point_cloud(Isometry3d::IDENTITY, points)
}

/// A box around what a camera sees of the plane at `z`.
fn seen_of_plane(view: &ExtractedView, z: f32) -> Aabb3d {
    around(rays(view, 2).map(|(start, way)| (start + way * ((z - start.z) / way.z)).with_z(z)))
}

/// A box around what a camera sees within `range`. It may miss the last hundredths, where rocks
/// have all but gone.
fn seen_within(view: &ExtractedView, range: f32) -> Aabb3d {
    let eye = view.world_from_view.translation();
    let ends =
        rays(view, 7).flat_map(|(start, way)| [start, start + way * (range + start.distance(eye))]);
    let seen = around(ends);
    Aabb3d { min: seen.min.max((eye - range).into()), max: seen.max.min((eye + range).into()) }
}
