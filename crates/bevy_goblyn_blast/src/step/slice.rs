//! Cuts a victim in two.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{
    InvalidSetting,
    internal::{Loads, NON_NEGATIVE, Ron, check, check_option, check_vector, pose_in},
};

use super::shatter::{request, take_burst};
use crate::{
    law::BlastSpace,
    model::{Blast, BlastState, Burst, RequestKind, Slice},
};

pub(super) fn on_request(slice: On<Slice>, mut world: DeferredWorld) {
    match plane_of(&slice, world.resource::<BlastState>().settings.space) {
        Err(error) => error!("Slice ignored: {error}"),
        Ok(_) if world.resource::<Loads>().await_art => {
            let kind = RequestKind::Slice { normal: slice.normal, speed: slice.speed };
            world.resource_mut::<BlastState>().hold(
                slice.entity,
                Blast::new(slice.point, 0.),
                kind,
            );
        }
        Ok(plane) => {
            if let Some(burst) = halves(&world, &slice, plane) {
                request(&mut world, slice.entity, burst);
            }
        }
    }
}

fn plane_of(slice: &Slice, space: BlastSpace) -> Result<Ray3d, InvalidSetting> {
    check_vector("point", slice.point)?;
    check_option("speed", slice.speed, NON_NEGATIVE)?;
    let normal = Dir3::new(space.flatten(slice.normal));
    check(
        normal.is_ok(),
        "normal",
        Ron(slice.normal),
        "finite and not zero, and in 2D not along z",
    )?;
    Ok(Ray3d::new(slice.point, normal.unwrap_or(Dir3::X)))
}

/// The burst of a victim's halves, unless the `plane` misses it.
fn halves(world: &World, slice: &Slice, plane: Ray3d) -> Option<Burst> {
    let position = pose_in(world, slice.entity)?.translation();
    let blast = Blast::new(plane.origin, 0.).with_speed(0.);
    let mut burst = take_burst(world, slice.entity, position, &blast, Some(plane))?;
    let height = |offset: Vec3| plane.direction.dot(position - plane.origin + offset);
    if burst.pieces.is_empty() {
        // With no art, as on a server, it is a ball that gives two plain chunks.
        let radius = burst.blastable.radius;
        if burst.blastable.cut.is_some() {
            burst.blastable = burst.blastable.with_cut(2).with_chunks(2);
        }
        return (radius == 0. || height(Vec3::ZERO).abs() <= radius).then_some(burst);
    }

    let corners = burst.pieces.iter().flat_map(|piece| piece.corners());
    let speed = slice.speed.unwrap_or_else(|| corners.map(Vec3::length).fold(0., f32::max));
    for piece in &mut burst.pieces {
        piece.velocity = Some(plane.direction * speed.copysign(height(piece.offset)));
    }
    let ahead = burst.pieces.iter().filter(|piece| height(piece.offset) > 0.).count();
    (1..burst.pieces.len()).contains(&ahead).then_some(burst)
}
