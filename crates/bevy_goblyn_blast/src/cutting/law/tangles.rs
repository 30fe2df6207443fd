//! Tells whether outlines cross so often that working out their union would take far longer than
//! the rest of a cut.

use bevy::math::DVec2;

/// The crossings that any outlines may have, and how many edges earn one more.
const FREE_CROSSINGS: usize = 12;
const EDGES_A_CROSSING: usize = 16;
/// The most edges that each is tried against, on average.
const TRIES_AN_EDGE: usize = 128;

/// What counts as a crossing.
#[derive(Clone, Copy)]
pub enum Counting {
    /// Edges that lie along each other do too. Rounding makes those cross again and again.
    Touches,
    Crossings,
}

struct Edge {
    ends: [DVec2; 2],
    min: DVec2,
    max: DVec2,
}

impl Edge {
    /// Whether `other` reaches from one side of its line to the other, by at least `margin`.
    fn splits(&self, other: &Self, margin: f64) -> bool {
        let along = (self.ends[1] - self.ends[0]).normalize_or_zero();
        let [a, b] = other.ends.map(|end| along.perp_dot(end - self.ends[0]));
        a.min(b) < -margin && a.max(b) > margin
    }

    fn meets(&self, other: &Self, margin: f64) -> bool {
        self.min.y <= other.max.y
            && other.min.y <= self.max.y
            && !self.ends.iter().any(|end| other.ends.contains(end))
            && self.splits(other, margin)
            && other.splits(self, margin)
    }
}

pub fn is_tangled(outlines: &[Vec<[f64; 2]>], counting: Counting) -> bool {
    let margin = match counting {
        Counting::Touches => -1e-9,
        Counting::Crossings => 1e-9,
    };
    let mut edges = Vec::new();
    for outline in outlines {
        for (index, &start) in outline.iter().enumerate() {
            let ends = [start, outline[(index + 1) % outline.len()]].map(DVec2::from);
            edges.push(Edge { ends, min: ends[0].min(ends[1]), max: ends[0].max(ends[1]) });
        }
    }
    edges.sort_unstable_by(|a, b| a.min.x.total_cmp(&b.min.x));

    // A sweep along x.
    let mut crossings = 0;
    let mut tries = 0;
    for (index, edge) in edges.iter().enumerate() {
        for other in edges[index + 1..].iter().take_while(|other| other.min.x <= edge.max.x) {
            crossings += usize::from(edge.meets(other, margin));
            tries += 1;
        }
        if crossings > FREE_CROSSINGS + edges.len() / EDGES_A_CROSSING
            || tries > TRIES_AN_EDGE * edges.len()
        {
            return true;
        }
    }
    false
}
