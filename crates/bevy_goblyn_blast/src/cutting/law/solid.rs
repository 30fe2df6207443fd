//! Closes a model, which may be open, overlapping, unwelded or inside out, so that it has an
//! inside.

use core::ops::RangeInclusive;
use std::collections::BTreeMap;

use bevy::{
    math::{DVec2, DVec3},
    platform::collections::HashMap,
};
use rand::{Rng, RngExt};

use super::{
    cells::{Side, Triangle, area_vector},
    filling::{Fill, Inward},
    islands::Sets,
    sites::by_weight,
    weld::welds,
};

/// A shell is a sheet, with no inside, if closing it would take more than this share of its area.
const SHEET: f64 = 0.6;
/// The same for one that is only seen from its open side, and for one that may be an outline.
const LINING: f64 = 1e-3;
const OUTLINE: f64 = 0.25;

/// What has an inside.
pub struct Solid {
    /// Welded triangles whose edges all cancel.
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex of those, a number that all of its shell share, with any cavities in that.
    pub shells: Vec<u32>,
    /// For each of the model's vertices, whether it is on one of those.
    pub is_filled: Vec<bool>,
}

/// Triangles that are joined by their vertices.
#[derive(Clone, Copy)]
struct Shell {
    number: u32,
    area: f64,
    holes: f64,
    /// The middle of each hole, times its area.
    hole_moment: DVec3,
    volume: f64,
    min: DVec3,
    max: DVec3,
    is_two_sided: bool,
}

/// What is done with a shell.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Filled,
    /// A hole in the shell of this number.
    CavityOf(u32),
    TurnedAndFilled,
    Backed,
    LeftAlone,
}

impl Shell {
    fn new(number: u32) -> Self {
        Self {
            number,
            area: 0.,
            holes: 0.,
            hole_moment: DVec3::ZERO,
            volume: 0.,
            min: DVec3::MAX,
            max: DVec3::MIN,
            is_two_sided: true,
        }
    }

    fn add(&mut self, corners: [DVec3; 3], is_fan: bool) {
        let area = area_vector(corners);
        if is_fan {
            self.holes += area.length();
            self.hole_moment += corners[2] * area.length();
        } else {
            self.area += area.length();
        }
        self.volume += area.dot(corners[0]);
        for corner in corners {
            self.min = self.min.min(corner);
            self.max = self.max.max(corner);
        }
    }

    fn holds(&self, min: DVec3, max: DVec3) -> bool {
        self.min.cmplt(min).all() && self.max.cmpgt(max).all()
    }

    /// `bodies` are the largest shells that face outward.
    fn treatment(&self, bodies: &[&Self], inward: Inward) -> Treatment {
        let is_alone = inward == Inward::TurnedIfAlone;
        let is_inward = self.volume < 0.;
        let around = bodies.iter().rfind(|body| is_inward && body.holds(self.min, self.max));
        let may_turn = inward == Inward::Turned || is_alone && bodies.is_empty();
        let is_outline =
            is_inward && around.is_none() && !may_turn && self.holes <= OUTLINE * self.area;
        if is_outline && !self.is_two_sided {
            return Treatment::LeftAlone;
        }

        // The far side of a bowl that is drawn on both sides shows through its mouth, unless
        // something stops that up.
        let mouth = self.hole_moment / self.holes;
        let is_stopped =
            bodies.iter().any(|&body| body.number != self.number && body.holds(mouth, mouth));
        let is_seen_within = is_inward || self.is_two_sided && is_alone && !is_stopped;
        if self.holes > if is_seen_within { LINING } else { SHEET } * self.area {
            Treatment::Backed
        } else if let Some(body) = around {
            Treatment::CavityOf(body.number)
        } else if is_inward {
            Treatment::TurnedAndFilled
        } else {
            Treatment::Filled
        }
    }
}

/// Adds what closes `triangles`, and turns round those that face inward by mistake. `fill_at` gives
/// a vertex's fill.
pub fn close(
    points: &mut Vec<DVec3>,
    triangles: &mut Vec<Triangle>,
    inward: Inward,
    fill_at: impl Fn(u32) -> Fill,
) -> Solid {
    let fills: Vec<_> = triangles.iter().map(|triangle| fill_at(triangle.vertices[0])).collect();
    let closed: Vec<_> =
        (0..triangles.len()).filter(|&index| fills[index] != Fill::Empty).collect();
    let corners = closed.iter().map(|&index| triangles[index].vertices).collect();
    let (welded, boundary) = weld(points, corners);
    let fans = fans(points, &boundary);
    let mut sets = Sets::new(points.len());
    for &[a, b, c] in &welded {
        sets.join(a, b);
        sets.join(a, c);
    }
    let shell_of: Vec<_> = (0..points.len() as u32).map(|vertex| sets.find(vertex)).collect();

    // Measure each shell, and choose what to do with it.
    let mut shells = HashMap::<_, _>::new();
    let corners = |vertices: [u32; 3]| vertices.map(|vertex| points[vertex as usize]);
    for (&vertices, &index) in welded.iter().zip(&closed) {
        let shell = shells
            .entry(shell_of[vertices[0] as usize])
            .or_insert_with_key(|&number| Shell::new(number));
        shell.add(corners(vertices), false);
        shell.is_two_sided &= fills[index] == Fill::TwoSided;
    }
    for &vertices in &fans {
        if let Some(shell) = shells.get_mut(&shell_of[vertices[0] as usize]) {
            shell.add(corners(vertices), true);
        }
    }
    let treatments = treatments(&shells, points.len(), inward);
    let treatment_of = |vertices: [u32; 3]| treatments[shell_of[vertices[0] as usize] as usize];

    let mut solid = Vec::new();
    let mut is_filled = vec![false; points.len()];
    for (&vertices, &index) in welded.iter().zip(&closed) {
        let own = triangles[index].vertices;
        let back = Triangle { vertices: reversed(own), side: Side::Reversed };
        let needs_back = fills[index] != Fill::TwoSided;
        let treatment = treatment_of(vertices);
        match treatment {
            Treatment::Backed if needs_back => triangles.push(back),
            Treatment::TurnedAndFilled if needs_back => triangles[index] = back,
            _ => {}
        }
        if let Some(outward) = treatment.outward(vertices) {
            solid.push(outward);
            is_filled[own[0] as usize] = true;
        }
    }
    for vertices in fans.into_iter().filter_map(|fan| treatment_of(fan).outward(fan)) {
        solid.push(vertices);
        triangles.push(Triangle { vertices, side: Side::Inside });
    }
    let with_cavities = |&number: &u32| match treatments[number as usize] {
        Treatment::CavityOf(body) => body,
        _ => number,
    };
    Solid { triangles: solid, shells: shell_of.iter().map(with_cavities).collect(), is_filled }
}

impl Treatment {
    /// A triangle of the shell as the solid has it, if it does.
    fn outward(self, vertices: [u32; 3]) -> Option<[u32; 3]> {
        match self {
            Self::Filled | Self::CavityOf(_) => Some(vertices),
            Self::TurnedAndFilled => Some(reversed(vertices)),
            Self::Backed | Self::LeftAlone => None,
        }
    }
}

fn reversed([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, c, b]
}

/// The treatment of each shell, by its number, which is under `count`.
fn treatments(shells: &HashMap<u32, Shell>, count: usize, inward: Inward) -> Vec<Treatment> {
    const MAX_BODIES: usize = 16;

    let is_body = |shell: &&Shell| shell.volume > 0. && shell.holes <= SHEET * shell.area;
    let mut bodies: Vec<_> = shells.values().filter(is_body).collect();
    bodies.sort_by(|a, b| b.volume.total_cmp(&a.volume).then(a.number.cmp(&b.number)));
    bodies.truncate(MAX_BODIES);

    let mut treatments = vec![Treatment::LeftAlone; count];
    for (&number, shell) in shells {
        treatments[number as usize] = shell.treatment(&bodies, inward);
    }
    treatments
}

/// The triangles, with one vertex for all those at a place, and the edges of their holes.
fn weld(points: &[DVec3], mut welded: Vec<[u32; 3]>) -> (Vec<[u32; 3]>, Vec<[u32; 2]>) {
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
        let rising = uses.iter().filter(|&half_edge| half_edge & 1 == 1).count();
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

/// The whole numbers that may be the x of a point of a triangle at `y`.
fn across([a, b, c]: [DVec2; 3], y: i32) -> RangeInclusive<i32> {
    let y = f64::from(y);
    let mut least = f64::MAX;
    let mut most = f64::MIN;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.y != to.y && (from.y.min(to.y)..=from.y.max(to.y)).contains(&y) {
            let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            least = least.min(x);
            most = most.max(x);
        }
    }
    (least - 1e-6).ceil() as i32..=(most + 1e-6).floor() as i32
}

/// About `count` random points in a solid, found by counting where a grid of lines along z crosses
/// it.
pub fn points_within(
    points: &[DVec3],
    solid: &[[u32; 3]],
    count: usize,
    rng: &mut impl Rng,
) -> Vec<DVec3> {
    const LINES: f64 = 32.;
    // Off the middle, to miss the edges of a symmetric model.
    const SHIFT: DVec2 = DVec2::new(0.4871, 0.5237);
    let (min, max) = points.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), point| {
        (min.min(point.truncate()), max.max(point.truncate()))
    });
    let spacing = ((max - min) / LINES).max(DVec2::splat(1e-12));
    let mut crossings = Vec::new();
    for triangle in solid {
        let corners = triangle.map(|vertex| points[vertex as usize]);
        let [a, b, c] = corners.map(|corner| (corner.truncate() - min) / spacing - SHIFT);
        let low = a.min(b).min(c).ceil().as_ivec2();
        let high = a.max(b).max(c).floor().as_ivec2();
        let area = (b - a).perp_dot(c - a);
        for line in (low.y..=high.y).flat_map(|y| across([a, b, c], y).map(move |x| (x, y))) {
            let at = DVec2::new(line.0.into(), line.1.into());
            let weights = DVec3::new(
                (b - at).perp_dot(c - at),
                (c - at).perp_dot(a - at),
                (a - at).perp_dot(b - at),
            ) / area;
            if weights.cmpge(DVec3::ZERO).all() && weights.is_finite() {
                crossings.push((
                    line,
                    weights.dot(corners.map(|corner| corner.z).into()),
                    -area.signum(),
                ));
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
