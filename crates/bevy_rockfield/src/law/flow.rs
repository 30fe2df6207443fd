//! The rocks that enter a field's regions in one step.

use core::ops::Range;

use bevy::prelude::*;
use rand::{Rng, RngExt};

use super::{
    bounds::{Bounds, Region},
    crowd::{Crowd, TRIES},
    edge::Crossing,
    kinds::Sizes,
    velocities::{Velocities, random_shares},
};

/// The inflow through one region's edges: the low edge, then the high, for each axis.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct Gates {
    /// The part of its next rock that each edge has gathered, so that rocks enter at even
    /// intervals.
    pub gathered: [f64; 6],
    /// The rocks that each edge was due in the last step.
    pub due: [f32; 6],
}

impl Gates {
    pub fn new(rng: &mut impl Rng) -> Self {
        Self { gathered: [(); 6].map(|()| rng.random()), due: [0.; 6] }
    }
}

/// A rock that is not an entity: a new one, where it is at the end of the step, or an absent one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
pub(crate) struct Arrival {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    pub kind: u32,
    pub rank: f32,
}

/// One step of one field.
pub(crate) struct Flow<'a> {
    /// Rocks in a unit of area or volume.
    pub density: f64,
    pub velocities: Velocities,
    pub sizes: Sizes<'a>,
    /// The ranks to draw from, if the field is thinned.
    pub ranks: Option<Range<f32>>,
    pub dt: f32,
    /// The regions a step ago: none, when prewarming.
    pub old: &'a [Region],
    pub new: &'a [Region],
}

impl Flow<'_> {
    /// The rocks that the edges of all regions are due in this step.
    pub fn edge_total(&self) -> f64 {
        let per_region = (0..self.new.len()).filter_map(|index| {
            let crossings = self.crossings(index)?;
            Some((0..6).map(|edge| self.due(index, edge, crossings[edge])).sum::<f64>())
        });
        per_region.sum()
    }

    /// Adds the rocks that enter region `index`. `boost` multiplies the flow through its edges.
    /// Returns how many crossed an edge but were not new, as when another region held them.
    pub fn enter(
        &self,
        index: usize,
        boost: f64,
        gates: &mut Gates,
        mut crowd: Option<&mut Crowd>,
        rng: &mut impl Rng,
        arrivals: &mut Vec<Arrival>,
    ) -> u32 {
        let Some(crossings) = self.crossings(index) else {
            gates.due = [0.; 6];
            self.fill(index, crowd, rng, arrivals);
            return 0;
        };
        let mut not_new = 0;
        for (edge, crossing) in crossings.into_iter().enumerate() {
            let due = boost * self.due(index, edge, crossing);
            let gathered = gates.gathered[edge] + due;
            gates.gathered[edge] = gathered.fract();
            gates.due[edge] = due as f32;
            for _ in 0..gathered as u32 {
                let Some(arrival) = self.cross(index, edge, crossing, rng) else { continue };
                let is_new = |arrival: &Arrival| {
                    self.has_crossed(arrival, index, edge)
                        && self.is_new(arrival, index, Some(index))
                };
                if is_new(&arrival) {
                    let elsewhere = || self.cross(index, edge, crossing, rng).filter(is_new);
                    arrivals.extend(find_room(arrival, crowd.as_deref_mut(), elsewhere));
                } else {
                    not_new += 1;
                }
            }
        }
        not_new
    }

    /// How far rocks cross each edge, or `None` if the region is new or some could cross all of it.
    fn crossings(&self, index: usize) -> Option<[Crossing; 6]> {
        let old = self.old.get(index)?.bounds;
        let new = self.new[index].bounds;
        let mut crossings = [Crossing { slowest: 0., fastest: 0. }; 6];
        for (edge, crossing) in crossings.iter_mut().enumerate().take(2 * new.axes()) {
            let (axis, inward) = axis_and_inward(edge);
            let shift = inward * (side(&old, edge) - side(&new, edge));
            let speeds = match self.velocities {
                Velocities::Between { from, to, .. } => {
                    [from, to].map(|velocity| inward * f64::from(velocity[axis]))
                }
                // As if all came straight in at full speed. `has_crossed` leaves out those that
                // were too slow.
                Velocities::Round { speed, .. } => [speed.max.into(); 2],
            };
            let [a, b] = speeds.map(|speed| shift + speed * f64::from(self.dt));
            *crossing = Crossing { slowest: a.min(b), fastest: a.max(b) };
            if crossing.fastest >= new.size()[axis].into() {
                return None;
            }
        }
        Some(crossings)
    }

    fn due(&self, index: usize, edge: usize, crossing: Crossing) -> f64 {
        let bounds = &self.new[index].bounds;
        let length = f64::from(bounds.size()[edge / 2]).max(f64::MIN_POSITIVE);
        let in_lengths =
            Crossing { slowest: crossing.slowest / length, fastest: crossing.fastest / length };
        in_lengths.inflow(self.density * bounds.measure())
    }

    fn cross(
        &self,
        index: usize,
        edge: usize,
        crossing: Crossing,
        rng: &mut impl Rng,
    ) -> Option<Arrival> {
        let old = &self.old[index].bounds;
        let new = &self.new[index].bounds;
        let (axis, inward) = axis_and_inward(edge);
        let (distance, place) = crossing.entering(rng.random());
        let to_is_fastest = match self.velocities {
            Velocities::Between { from, to, .. } => inward * f64::from(to[axis] - from[axis]) >= 0.,
            Velocities::Round { .. } => true,
        };
        let share = if to_is_fastest { place } else { 1. - place };

        let mut arrival = self.draw(new, axis, share as f32, rng);
        arrival.position[axis] = (side(new, edge) + inward * distance * rng.random::<f64>()) as f32;
        // A rock that came in across a corner belongs to the edge on the first of its axes.
        let before = arrival.position - arrival.velocity * self.dt;
        let is_own =
            (0..axis).all(|first| (old.min[first]..=old.max[first]).contains(&before[first]));
        is_own.then_some(arrival)
    }

    /// Whether a rock that was drawn at an edge was outside it a step ago.
    fn has_crossed(&self, arrival: &Arrival, index: usize, edge: usize) -> bool {
        let (axis, inward) = axis_and_inward(edge);
        let before = f64::from(arrival.position[axis])
            - f64::from(arrival.velocity[axis]) * f64::from(self.dt);
        matches!(self.velocities, Velocities::Between { .. })
            || inward * (before - side(&self.old[index].bounds, edge)) < 0.
    }

    /// Draws the whole region and keeps the new rocks, so that work follows the count, never
    /// distance.
    pub fn fill(
        &self,
        index: usize,
        mut crowd: Option<&mut Crowd>,
        rng: &mut impl Rng,
        arrivals: &mut Vec<Arrival>,
    ) {
        let bounds = &self.new[index].bounds;
        let count = (self.density * bounds.measure() + rng.random::<f64>()) as usize;
        arrivals.reserve(count);
        let mut draw = || {
            Some(self.draw(bounds, 0, rng.random(), rng))
                .filter(|arrival| self.is_new(arrival, index, None))
        };
        arrivals
            .extend((0..count).filter_map(|_| find_room(draw()?, crowd.as_deref_mut(), &mut draw)));
    }

    fn draw(&self, bounds: &Bounds, axis: usize, share: f32, rng: &mut impl Rng) -> Arrival {
        let position = bounds.center() + bounds.size() * (random_shares(rng) - 0.5);
        let velocity = self.velocities.draw(axis, share, rng);
        let (kind, radius) = self.sizes.draw(rng);
        let rank =
            self.ranks.as_ref().map_or(0., |ranks| ranks.start.lerp(ranks.end, rng.random()));
        Arrival { position, velocity, radius, kind, rank }
    }

    /// Whether the rock was outside every old region and out of sight, and is in no earlier region.
    /// A rock that `crossed` into a region was outside it by construction, so that region's bounds
    /// are not tested: rounding could give the wrong answer.
    fn is_new(&self, arrival: &Arrival, index: usize, crossed: Option<usize>) -> bool {
        let before = arrival.position - arrival.velocity * self.dt;
        let was_held = self.old.iter().enumerate().any(|(other, old)| {
            if crossed == Some(other) {
                !old.is_clipped && old.may_show(before, arrival.radius)
            } else {
                old.holds(before, arrival.radius)
            }
        });
        !was_held
            && !self.new[..index].iter().any(|earlier| earlier.bounds.contains(arrival.position))
    }
}

/// `arrival`, moved to where `elsewhere` would put another if it overlaps the crowd. So the count
/// holds.
fn find_room(
    arrival: Arrival,
    crowd: Option<&mut Crowd>,
    mut elsewhere: impl FnMut() -> Option<Arrival>,
) -> Option<Arrival> {
    let Some(crowd) = crowd else { return Some(arrival) };
    // A thin strip of a wide region is seldom drawn.
    let others = (0..16 * TRIES).filter_map(|_| elsewhere()).map(|other| other.position);
    let mut places = [arrival.position].into_iter().chain(others).take(TRIES as usize);
    places
        .find(|&place| crowd.claim(place, arrival.radius))
        .map(|position| Arrival { position, ..arrival })
}

/// An edge's axis, and the sign of the inward direction along it.
fn axis_and_inward(edge: usize) -> (usize, f64) {
    (edge / 2, [1., -1.][edge % 2])
}

fn side(bounds: &Bounds, edge: usize) -> f64 {
    [bounds.min, bounds.max][edge % 2][edge / 2].into()
}
