//! Shares a picture's visible pixels among shards.

use bevy::{math::DVec3, prelude::*};
use bevy_rubble_core::internal::determinism::seeded;
use rand::{RngExt, seq::SliceRandom};

use super::{
    outline::Outline,
    sites::{SAMPLES_A_SITE, by_weight, choose_sites},
};

/// The side of the blocks of pixels that each try only the sites near them.
const BLOCK: u32 = 16;

/// The shard that each pixel is in, or `u32::MAX` if it is clear, and each shard's outline in the unit square around the
/// origin, with y up. `alphas` are in rows from the top, and `shape` is the width and height that the picture is shown at.
pub fn share_pixels(
    alphas: &[u8],
    size: UVec2,
    shape: Vec2,
    count: usize,
) -> (Vec<u32>, Vec<Outline>) {
    let (rng, pixel_size) =
        (&mut seeded(count as u64), shape / shape.max_element() / size.as_vec2());
    // A faint halo goes with the nearest shard, but is no part of its outline.
    let solid = alphas.iter().max().map_or(1, |most| (most / 4).max(1));
    let weights =
        (0..).zip(alphas).map(|(index, &alpha): (u32, _)| (index, f64::from(alpha >= solid)));
    let place = |index: u32| {
        (UVec2::new(index % size.x, index / size.x).as_vec2() * pixel_size).extend(0.).as_dvec3()
    };
    // Twice, since even steps through rows would line up.
    let spread = by_weight(weights, 8 * SAMPLES_A_SITE * count);
    let mut samples: Vec<_> = spread
        .chunks(8)
        .map(|some| place(some[rng.random_range(0..some.len() as u32) as usize]))
        .collect();
    samples.shuffle(rng);
    let sites: Vec<_> =
        choose_sites(&samples, count).into_iter().map(DVec3::as_vec3).map(Vec3::xy).collect();

    let (mut owners, mut near) = (vec![u32::MAX; alphas.len()], Vec::new());
    let blocks = (0..size.y)
        .step_by(BLOCK as usize)
        .flat_map(|y| (0..size.x).step_by(BLOCK as usize).map(move |x| UVec2::new(x, y)));
    for low in blocks {
        let (corner, high) = (low.as_vec2() * pixel_size, (low + BLOCK).min(size));
        let reach = sites.iter().map(|it| it.distance(corner)).fold(f32::MAX, f32::min)
            + 2. * (BLOCK as f32 * pixel_size).length();
        near.splice(
            ..,
            (0..)
                .zip(sites.iter().copied())
                .filter(|(_, it): &(u32, Vec2)| it.distance(corner) <= reach),
        );
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let (index, at) = ((y * size.x + x) as usize, UVec2::new(x, y).as_vec2() * pixel_size);
            let nearest = near
                .iter()
                .filter(|_| alphas[index] > 0)
                .min_by_key(|it| it.1.distance_squared(at).to_bits());
            owners[index] = nearest.map_or(u32::MAX, |it| it.0);
        }
    }

    let mut corners = vec![Vec::new(); sites.len()];
    let corner = |x: usize, y: usize| {
        Vec3::new(x as f32 / size.x as f32 - 0.5, 0.5 - y as f32 / size.y as f32, 0.)
    };
    for (y, (owners, alphas)) in
        owners.chunks(size.x as usize).zip(alphas.chunks(size.x as usize)).enumerate()
    {
        let owner = |x: usize| owners.get(x).filter(|_| alphas[x] >= solid);
        for (x, &own) in (0..owners.len()).filter_map(|x| Some((x, owner(x)?))) {
            let sides = [(x.wrapping_sub(1), x), (x + 1, x + 1)]
                .into_iter()
                .filter(|&(beside, _)| owner(beside) != Some(&own));
            corners[own as usize].extend(sides.flat_map(|(_, x)| [corner(x, y), corner(x, y + 1)]));
        }
    }
    (owners, corners.iter().map(|points| Outline::new(points, true)).collect())
}
