//! Shares a picture's visible pixels among shards.

use bevy::{math::DVec3, prelude::*};
use bevy_rubble_core::internal::{scramble, seeded};
use rand::{RngExt, seq::SliceRandom};

use super::{
    outline::Outline,
    sites::{SAMPLES_A_SITE, by_weight, choose_sites},
};

/// The side of the blocks of pixels that each try only the sites near them.
const BLOCK: u32 = 16;

/// How far a grid's site may be from its cell's middle, in cells.
const WANDER: f32 = 0.42;

/// The shard that each pixel of a picture of this `size` is in, with one for each of a grid's `cells`.
pub fn share_by_grid(size: UVec2, cells: UVec2) -> Vec<u32> {
    let site = |index: u32| {
        let bits = scramble(index.into());
        let wander =
            Vec2::new(f32::from(bits as u16), f32::from((bits >> 16) as u16)) / 32_768. - 1.;
        UVec2::new(index % cells.x, index / cells.x).as_vec2() + 0.5 + WANDER * wander
    };
    let pixel_size = cells.as_vec2() / size.as_vec2();
    let sites: Vec<_> =
        (0..cells.element_product()).map(|index| site(index) - pixel_size / 2.).collect();
    nearest_sites(&sites, size, pixel_size)
}

/// The nearest of some `sites` to each pixel, in rows. Of two as near, the first.
fn nearest_sites(sites: &[Vec2], size: UVec2, pixel_size: Vec2) -> Vec<u32> {
    let mut owners = vec![u32::MAX; size.element_product() as usize];
    let corners = |length| (0..length).step_by(BLOCK as usize);
    for low in corners(size.y).flat_map(|y| corners(size.x).map(move |x| UVec2::new(x, y))) {
        let corner = low.as_vec2() * pixel_size;
        let nearest = sites.iter().map(|site| site.distance(corner)).fold(f32::MAX, f32::min);
        let reach = nearest + 2. * (BLOCK as f32 * pixel_size).length();
        let near: Vec<_> =
            (0..).zip(sites).filter(|(_, site)| site.distance(corner) <= reach).collect();

        let high = (low + BLOCK).min(size);
        for y in low.y..high.y {
            for x in low.x..high.x {
                let at = UVec2::new(x, y).as_vec2() * pixel_size;
                let owner = near.iter().min_by_key(|(_, site)| site.distance_squared(at).to_bits());
                owners[(y * size.x + x) as usize] = owner.map_or(u32::MAX, |&(index, _)| index);
            }
        }
    }
    owners
}

/// The shard that each pixel is in, or `u32::MAX` if it is clear, and each shard's outline in the unit square around the
/// origin, with y up. `alphas` are in rows from the top, and `shape` is the width and height that the picture is shown at.
pub fn share_pixels(
    alphas: &[u8],
    size: UVec2,
    shape: Vec2,
    count: usize,
) -> (Vec<u32>, Vec<Outline>) {
    let rng = &mut seeded(count as u64);
    let pixel_size = shape / shape.max_element() / size.as_vec2();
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

    let mut owners = nearest_sites(&sites, size, pixel_size);
    for (owner, _) in owners.iter_mut().zip(alphas).filter(|&(_, &alpha)| alpha == 0) {
        *owner = u32::MAX;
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
