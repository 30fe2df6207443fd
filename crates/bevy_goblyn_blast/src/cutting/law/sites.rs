//! Where the middles of pieces go.

use bevy::math::DVec3;

/// How many points of a body each site is chosen from.
pub const SAMPLES_A_SITE: usize = 24;

/// Up to `count` distinct `samples`, which are in random order, that share the rest about evenly.
pub fn choose_sites(samples: &[DVec3], count: usize) -> Vec<DVec3> {
    let mut sites: Vec<_> = samples.iter().copied().take(count).collect();
    // Lloyd's method. More rounds would make the pieces all alike.
    for _ in 0..3 {
        let mut sums = vec![(DVec3::ZERO, 0.); sites.len()];
        for &sample in samples {
            let sum = &mut sums[nearest(&sites, sample)];
            *sum = (sum.0 + sample, sum.1 + 1.);
        }
        for (site, sum) in sites.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0.) {
            *site = sum.0 / sum.1;
        }
    }
    let mut distinct = Vec::<DVec3>::new();
    for site in sites {
        let on_body = samples[nearest(samples, site)];
        distinct.extend(
            distinct.iter().all(|other| other.distance_squared(on_body) > 1e-14).then_some(on_body),
        );
    }
    distinct
}

/// The place among `points` of the one that is nearest `to` another.
pub fn nearest(points: &[DVec3], to: DVec3) -> usize {
    let distances = points.iter().map(|point| point.distance_squared(to)).enumerate();
    distances.fold((0, f64::MAX), |best, next| if next.1 < best.1 { next } else { best }).0
}

/// The items that `count` even steps through their total weight come to.
pub fn by_weight<T: Copy>(items: impl Iterator<Item = (T, f64)> + Clone, count: usize) -> Vec<T> {
    let step = items.clone().map(|(_, weight)| weight).sum::<f64>() / count as f64;
    let mut so_far = 0.;
    let mut chosen = Vec::new();
    for (item, weight) in items.filter(|&(_, weight)| weight > 0.) {
        so_far += weight;
        chosen.resize((so_far / step + 0.5) as usize, item);
    }
    chosen
}
