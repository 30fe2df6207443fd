//! Makes pieces of cells. A cell may hold separate lumps, as of a mug and its handle, or only a
//! crumb.

use bevy::{math::DVec3, platform::collections::HashMap};

use super::cells::{Facet, area_vector};

/// The most lumps that a cell is split into.
const MAX_LUMPS: usize = 8;

/// Numbers, in sets that can be joined.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest number in the set.
    pub fn find(&mut self, mut number: u32) -> u32 {
        while let parent = self.0[number as usize]
            && parent != number
        {
            self.0[number as usize] = self.0[parent as usize];
            number = parent;
        }
        number
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b) as usize] = a.min(b);
    }
}

struct Lump {
    facets: Vec<Facet>,
    min: DVec3,
    max: DVec3,
    area: f64,
}

impl Lump {
    fn new(facets: Vec<Facet>) -> Self {
        let (min, max) = facets
            .iter()
            .flat_map(Facet::points)
            .fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        Self {
            area: facets.iter().map(|facet| area_vector(facet.points()).length()).sum(),
            facets,
            min,
            max,
        }
    }

    /// The distance between their boxes, or 0 if those all but touch.
    fn gap(&self, other: &Self) -> f64 {
        ((self.min - other.max).max(other.min - self.max).max_element() - 2e-3).max(0.)
    }

    fn take_in(&mut self, mut other: Self) {
        if other.facets.len() > self.facets.len() {
            core::mem::swap(self, &mut other);
        }
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
        self.area += other.area;
        self.facets.append(&mut other.facets);
    }
}

/// At most `count` pieces, each with its facets in the model's order. None has less than a `crumb`
/// of the mean area.
pub fn into_pieces(cells: Vec<Vec<Facet>>, count: usize, crumb: f64) -> Vec<Vec<Facet>> {
    let mut lumps: Vec<_> = cells.into_iter().flat_map(lumps_of).collect();
    let crumb = crumb * lumps.iter().map(|lump| lump.area).sum::<f64>() / count as f64;
    while let Some(smallest) = (0..lumps.len()).min_by_key(|&index| lumps[index].area.to_bits())
        && lumps.len() > 1
        && (lumps.len() > count || lumps[smallest].area < crumb)
    {
        let lump = lumps.swap_remove(smallest);
        let neighbour =
            lumps.iter_mut().min_by_key(|other| (other.gap(&lump).to_bits(), other.area.to_bits()));
        for (neighbour, lump) in neighbour.into_iter().zip([lump]) {
            neighbour.take_in(lump);
        }
    }
    for lump in lumps.iter_mut() {
        lump.facets.sort_by_key(|facet| facet.order);
    }
    lumps.into_iter().map(|lump| lump.facets).collect()
}

fn lumps_of(mut facets: Vec<Facet>) -> Vec<Lump> {
    facets.retain(Facet::has_area);
    let mut sets = Sets::new(facets.len());
    let mut by_point = HashMap::with_capacity(facets.len());
    for (number, facet) in (0..).zip(&facets) {
        for point in facet.points() {
            sets.join(number, *by_point.entry((point * 1e5).as_ivec3()).or_insert(number));
        }
    }
    let mut islands = vec![Vec::new(); facets.len()];
    for (number, facet) in (0..).zip(facets) {
        islands[sets.find(number) as usize].push(facet);
    }
    let mut islands: Vec<_> =
        islands.into_iter().filter(|island| !island.is_empty()).map(Lump::new).collect();
    islands.sort_by(|a, b| b.area.total_cmp(&a.area));

    // A cap shares no vertices with the surface that it closes, so what touches is one lump.
    let mut lumps = Vec::<Lump>::new();
    for mut island in islands {
        while let Some(nearest) =
            (0..lumps.len()).min_by_key(|&index| lumps[index].gap(&island).to_bits())
            && (lumps.len() == MAX_LUMPS || lumps[nearest].gap(&island) == 0.)
        {
            island.take_in(lumps.swap_remove(nearest));
        }
        lumps.push(island);
    }
    lumps
}
