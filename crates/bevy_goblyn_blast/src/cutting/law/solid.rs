//! Closes a model, which may be open, overlapping, unwelded or inside out, so that it has an inside.

use std::collections::BTreeMap;

use bevy::math::{DVec2, DVec3};
use rand::{Rng, RngExt};

use super::{
    cells::{Side, Triangle, area_vector},
    islands::Sets,
    sites::by_weight,
    weld::welds,
};

/// A shell is a sheet, with no inside, if closing it would take more than this share of its area.
const SHEET: f64 = 0.6;

/// Triangles that are joined by their vertices.
#[derive(Clone, Copy, Default)]
struct Shell {
    area: f64,
    holes: f64,
    volume: f64,
    bounds: Option<(DVec3, DVec3)>,
}

/// Adds what closes `triangles`, and turns round those that face inward. Returns the solid: welded triangles whose
/// edges all cancel.
pub fn close(points: &mut Vec<DVec3>, triangles: &mut Vec<Triangle>) -> Vec<[u32; 3]> {
    let (welded, boundary) = weld(points, triangles);
    let fans = fans(points, &boundary);
    let mut sets = Sets::new(points.len());
    for (a, b) in welded.iter().flat_map(|&[a, b, c]| [(a, b), (a, c)]) {
        sets.join(a, b);
    }
    let mut shells = vec![Shell::default(); points.len()];
    for (triangle, is_fan) in
        welded.iter().map(|it| (it, false)).chain(fans.iter().map(|it| (it, true)))
    {
        let shell = &mut shells[sets.find(triangle[0]) as usize];
        let corners = triangle.map(|it| points[it as usize]);
        *(if is_fan { &mut shell.holes } else { &mut shell.area }) += area_vector(corners).length();
        shell.volume += area_vector(corners).dot(corners[0]);
        shell.bounds = corners.into_iter().fold(shell.bounds, |all, it| {
            Some(all.map_or((it, it), |(min, max)| (min.min(it), max.max(it))))
        });
    }

    let mut largest: Vec<_> =
        shells.iter().filter(|it| it.volume > 0. && it.holes <= SHEET * it.area).collect();
    largest.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    let is_cavity = |(min, max): (DVec3, DVec3)| {
        largest
            .iter()
            .take(16)
            .flat_map(|it| it.bounds)
            .any(|outer| outer.0.cmplt(min).all() && outer.1.cmpgt(max).all())
    };
    // An open shell that faces inward, such as a bowl's lining, is seen from its open side.
    let is_sheet =
        |shell: &Shell| shell.holes > if shell.volume < 0. { 1e-3 } else { SHEET } * shell.area;
    let mut solid = Vec::new();
    let reverse = |[a, b, c]: [u32; 3]| [a, c, b];
    for (index, vertices) in welded.iter().chain(&fans).copied().enumerate() {
        let shell = &shells[sets.find(vertices[0]) as usize];
        let is_fan = index >= welded.len();
        let reversed =
            |own: Triangle| Triangle { vertices: reverse(own.vertices), side: Side::Reversed };
        if is_sheet(shell) {
            if !is_fan {
                triangles.push(reversed(triangles[index]));
            }
            continue;
        }
        let is_inside_out = shell.volume < 0. && !shell.bounds.is_some_and(is_cavity);
        let vertices = if is_inside_out { reverse(vertices) } else { vertices };
        solid.push(vertices);
        if is_fan {
            triangles.push(Triangle { vertices, side: Side::Inside });
        } else if is_inside_out {
            triangles[index] = reversed(triangles[index]);
        }
    }
    solid
}

/// The triangles, with one vertex for all those at a place, and the edges of their holes.
fn weld(points: &[DVec3], triangles: &[Triangle]) -> (Vec<[u32; 3]>, Vec<[u32; 2]>) {
    let mut welded: Vec<_> = triangles.iter().map(|triangle| triangle.vertices).collect();
    let mut boundary = Vec::new();
    let mut loose: Vec<_> = (0..points.len() as u32).collect();
    // The second round closes seams that do not quite meet.
    for reach in [1e-6, 1e-3] {
        if !loose.is_empty() {
            let same = welds(points, &loose, reach);
            for vertex in welded.as_flattened_mut().iter_mut() {
                *vertex = same[*vertex as usize];
            }
            boundary = unmatched_edges(&welded);
            loose = boundary.iter().map(|edge| edge[0]).collect();
        }
    }
    (welded, boundary)
}

/// The directed edges that no opposite one cancels.
fn unmatched_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let edges =
        triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).filter(|(a, b)| a != b);
    let mut edges: Vec<_> = edges
        .map(|(a, b)| u64::from(a.min(b)) << 33 | u64::from(a.max(b)) << 1 | u64::from(a < b))
        .collect();
    edges.sort_unstable();
    let unmatched = edges.chunk_by(|a, b| a >> 1 == b >> 1).flat_map(|uses| {
        let low = (uses[0] >> 33) as u32;
        let high = (uses[0] >> 1) as u32;
        let rising = uses.iter().filter(|&it| it & 1 == 1).count();
        core::iter::repeat_n(
            if 2 * rising > uses.len() { [low, high] } else { [high, low] },
            uses.len().abs_diff(2 * rising),
        )
    });
    unmatched.collect()
}

/// Closes each hole with a fan around a new point at its middle.
fn fans(points: &mut Vec<DVec3>, boundary: &[[u32; 2]]) -> Vec<[u32; 3]> {
    let mut sets = Sets::new(points.len());
    let mut holes = BTreeMap::<_, Vec<_>>::new();
    for &[a, b] in boundary.iter() {
        sets.join(a, b);
    }
    for &edge in boundary.iter() {
        holes.entry(sets.find(edge[0])).or_default().push(edge);
    }
    let mut fans = Vec::new();
    for edges in holes.into_values() {
        fans.extend(edges.iter().map(|&[a, b]| [b, a, points.len() as u32]));
        points.push(
            edges.iter().map(|edge| points[edge[0] as usize]).sum::<DVec3>() / edges.len() as f64,
        );
    }
    fans
}

/// About `count` random points in a solid, found by counting where a grid of lines along z crosses it.
pub fn points_within(
    points: &[DVec3],
    solid: &[[u32; 3]],
    count: usize,
    rng: &mut impl Rng,
) -> Vec<DVec3> {
    const LINES: f64 = 32.;
    // Off the middle, to miss the edges of a symmetric model.
    const SHIFT: DVec2 = DVec2::new(0.4871, 0.5237);
    let (min, max) = points.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), it| {
        (min.min(it.truncate()), max.max(it.truncate()))
    });
    let spacing = ((max - min) / LINES).max(DVec2::splat(1e-12));
    let mut crossings = Vec::new();
    for triangle in solid {
        let corners = triangle.map(|it| points[it as usize]);
        let [a, b, c] = corners.map(|it| (it.truncate() - min) / spacing - SHIFT);
        let low = a.min(b).min(c).ceil().as_ivec2();
        let high = a.max(b).max(c).floor().as_ivec2();
        let area = (b - a).perp_dot(c - a);
        for line in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let at = DVec2::new(line.0.into(), line.1.into());
            let weights = DVec3::new(
                (b - at).perp_dot(c - at),
                (c - at).perp_dot(a - at),
                (a - at).perp_dot(b - at),
            ) / area;
            if weights.cmpge(DVec3::ZERO).all() && weights.is_finite() {
                crossings.push((line, weights.dot(corners.map(|it| it.z).into()), -area.signum()));
            }
        }
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let spans = crossings.chunk_by(|a, b| a.0 == b.0).flat_map(|line| {
        line.windows(2).scan(0., |depth, pair| {
            *depth += pair[0].2;
            Some(((pair[0], pair[1].1), if *depth > 0. { pair[1].1 - pair[0].1 } else { 0. }))
        })
    });
    let place = |(((x, y), near, _), far): (((i32, i32), f64, f64), f64)| {
        let line = DVec2::new(x.into(), y.into())
            + SHIFT
            + 0.3 * (DVec2::new(rng.random(), rng.random()) - 0.5);
        (min + line * spacing).extend(near + (far - near) * rng.random::<f64>())
    };
    by_weight(spans, count).into_iter().map(place).collect()
}
