//! Shares a picture's visible pixels among shards.

use bevy::prelude::*;
use bevy_rubble_core::internal::{scramble, seeded};
use rand::{RngExt, seq::SliceRandom};

use super::{
    outline::Outline,
    pattern::{Fit, Pattern},
    sites::SAMPLES_A_SITE,
};

/// The side of the blocks of pixels that each try only the sites near them.
const BLOCK: u32 = 32;

/// How far a grid's site may be from its cell's middle, in cells.
const WANDER: f32 = 0.42;

/// The shard that each pixel of a picture of this `size` is in, with one for each of a grid's
/// `cells`.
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
    let mut near = Vec::new();
    let corners = |length| (0..length).step_by(BLOCK as usize);
    for low in corners(size.y).flat_map(|y| corners(size.x).map(move |x| UVec2::new(x, y))) {
        let high = (low + BLOCK).min(size);
        let middle = (low + high).as_vec2() / 2. * pixel_size;
        let nearest =
            sites.iter().map(|site| site.distance_squared(middle)).fold(f32::MAX, f32::min);
        let reach = nearest.sqrt() + 1.01 * (BLOCK as f32 * pixel_size).length();
        near.clear();
        near.extend(
            (0..)
                .zip(sites.iter().copied())
                .filter(|(_, site)| site.distance_squared(middle) <= reach * reach),
        );

        for y in low.y..high.y {
            let mut x = low.x;
            while x < high.x {
                let at = UVec2::new(x, y).as_vec2() * pixel_size;
                let Some((owner, way)) = nearest_and_way(&near, at) else { break };
                let end =
                    high.x.min(x.saturating_add((way / pixel_size.x) as u32).saturating_add(1));
                owners[(y * size.x + x) as usize..(y * size.x + end) as usize].fill(owner);
                x = end;
            }
        }
    }
    owners
}

/// The number of the site that is nearest `to` a point, and how far along +x from there it surely
/// stays so.
fn nearest_and_way(sites: &[(u32, Vec2)], to: Vec2) -> Option<(u32, f32)> {
    let &(owner, own) = sites.iter().min_by_key(|(_, site)| site.distance_squared(to).to_bits())?;
    let distance = own.distance_squared(to);
    let mut way = f32::MAX;
    for &(_, other) in sites.iter().filter(|&&(number, _)| number != owner) {
        // Less what rounding might take. The lead shrinks evenly towards a site that lies ahead.
        let lead = other.distance_squared(to) * (1. - 1e-4) - distance;
        if lead <= 0. {
            way = 0.;
        } else if other.x > own.x {
            way = way.min(lead / (2. * (other.x - own.x)));
        }
    }
    Some((owner, way))
}

/// What a picture is to be cut into.
#[derive(Clone, Copy)]
pub struct ShardRecipe<'a> {
    /// The width and height that it is shown at.
    pub shape: Vec2,
    pub count: usize,
    pub pattern: &'a Pattern,
    /// The sites that an earlier cut chose, if they must stay.
    pub sites: &'a [Vec2],
}

/// A picture's shards. Their points are in the unit square around the origin, with y up.
pub struct Shards {
    /// The shard that each pixel is in, or `u32::MAX` if it is clear.
    pub owners: Vec<u32>,
    pub outlines: Vec<Outline>,
    pub sites: Vec<Vec2>,
}

/// `alphas` are in rows from the top.
pub fn share_pixels(alphas: &[u8], size: UVec2, recipe: ShardRecipe) -> Shards {
    let ShardRecipe { shape, count, pattern, .. } = recipe;
    let rng = &mut seeded(count as u64);
    let shape = shape * pattern.squash(shape.extend(0.).as_dvec3()).xy().as_vec2();
    let pixel_size = shape / shape.max_element() / size.as_vec2();
    let downward = Vec2::new(1., -1.);
    let fit = Fit {
        middle: ((0.5 / size.as_vec2() - 0.5) * downward).extend(0.).as_dvec3(),
        scale: (shape / shape.max_element() * downward).extend(0.).as_dvec3(),
    };
    // A faint halo goes with the nearest shard, but is no part of its outline.
    let solid = alphas.iter().max().map_or(1, |most| (most / 4).max(1));
    let place = |index: u32| {
        (UVec2::new(index % size.x, index / size.x).as_vec2() * pixel_size).extend(0.).as_dvec3()
    };
    // Twice, since even steps through rows would line up.
    let spread = evenly_among(alphas, solid, 8 * SAMPLES_A_SITE * count);
    let mut samples: Vec<_> = spread
        .chunks(8)
        .map(|some| place(some[rng.random_range(0..some.len() as u32) as usize]))
        .collect();
    samples.shuffle(rng);
    let chosen = match recipe.sites {
        [] if samples.is_empty() => Vec::new(),
        [] => pattern.sites(&samples, count, fit, rng),
        pinned => pinned.iter().map(|site| fit.apply(site.extend(0.))).collect(),
    };
    let sites: Vec<_> = chosen.iter().map(|site| site.as_vec3().xy()).collect();

    let mut owners = nearest_sites(&sites, size, pixel_size);
    for (owner, &alpha) in owners.iter_mut().zip(alphas) {
        *owner = if alpha == 0 { u32::MAX } else { *owner };
    }

    // Each outline is of the corners at the ends of its runs of solid pixels.
    let mut corners = vec![Vec::new(); sites.len()];
    let corner = |x: usize, y: usize| {
        Vec3::new(x as f32 / size.x as f32 - 0.5, 0.5 - y as f32 / size.y as f32, 0.)
    };
    let width = size.x as usize;
    let mut row = Vec::new();
    for (y, (owners, alphas)) in owners.chunks(width).zip(alphas.chunks(width)).enumerate() {
        row.clear();
        row.extend(
            owners
                .iter()
                .zip(alphas)
                .map(|(&owner, &alpha)| if alpha >= solid { owner } else { u32::MAX }),
        );
        let mut start = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let end = start + run.len();
            if let Some(own) = corners.get_mut(run[0] as usize) {
                own.extend([
                    corner(start, y),
                    corner(start, y + 1),
                    corner(end, y),
                    corner(end, y + 1),
                ]);
            }
            start = end;
        }
    }
    Shards {
        owners,
        outlines: corners.iter().map(|points| Outline::new(points, true)).collect(),
        sites: chosen.iter().map(|&site| fit.undo(site).xy()).collect(),
    }
}

/// The pixels that `count` even steps through those of at least a `solid` alpha come to.
fn evenly_among(alphas: &[u8], solid: u8, count: usize) -> Vec<u32> {
    const RUN: usize = 8;

    let weight = |run: &[u8]| run.iter().filter(|&&alpha| alpha >= solid).count();
    let step = weight(alphas) as f64 / count as f64;
    let steps_in = |pixels: usize| (pixels as f64 / step + 0.5) as usize;
    let mut so_far = 0;
    let mut chosen = Vec::with_capacity(count);
    for (first, run) in (0..).step_by(RUN).zip(alphas.chunks(RUN)) {
        if steps_in(so_far + weight(run)) == chosen.len() {
            so_far += weight(run);
            continue;
        }
        for (index, _) in (first..).zip(run).filter(|&(_, &alpha)| alpha >= solid) {
            so_far += 1;
            chosen.resize(steps_in(so_far), index);
        }
    }
    chosen
}
