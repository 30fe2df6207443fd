//! The rocks of a persistent field, as a pure function of its seed.
//!
//! A *drift layer* is an endless grid of cells that slides at one velocity. Each cell has a few
//! *slots*, whose places come from a hash. Saved worlds hold the ids that this gives, so none of it
//! may change.

use bevy::{
    math::{DVec3, I64Vec3},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_rubble_core::internal::{scramble, seeded};

use crate::law::{Bounds, Sizes, TRIES, Velocities, neighbours};

/// The layers of a field whose rocks have a range of velocities.
const LAYERS: u32 = 64;
/// The steps between one layer's velocity and the next's, in 64ths of the range on each axis. They
/// spread the velocities evenly.
const VELOCITY_STEPS: UVec3 = UVec3::new(1, 27, 45);
const SLOTS_A_CELL: u32 = 4;

/// One rock's id, and its place on its layer.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub id: u64,
    pub home: DVec3,
}

/// A box on a layer.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    min: DVec3,
    max: DVec3,
}

impl Window {
    pub const EMPTY: Self = Self { min: DVec3::MAX, max: DVec3::MIN };

    /// The part of a layer that `bounds` covers, when the layer has slid by `slide`.
    pub fn new(bounds: &Bounds, slide: DVec3) -> Self {
        Self { min: bounds.min.as_dvec3() - slide, max: bounds.max.as_dvec3() - slide }
    }

    /// The part of it that is within `other`.
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// How far `point` is inside it: negative outside.
    fn depth_of(&self, point: DVec3) -> f64 {
        (point - self.min).min(self.max - point).min_element()
    }
}

/// The slots and radii of the cells of a field whose rocks must not overlap. It is only a cache.
pub(crate) type SpacedCells = HashMap<I64Vec3, Vec<(Slot, f32)>>;

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_rockfield"]
#[type_name = "Sheets"]
pub(crate) struct DriftLayers {
    seed: u64,
    /// One for each layer.
    pub velocities: Vec<Vec3>,
    cell_size: f64,
    /// The slots in a cell. Saved worlds have this name.
    seats: u32,
    flat: bool,
}

impl DriftLayers {
    /// The most slots that a cell may need to be as wide as a rock.
    pub const MAX_SLOTS: u32 = 256;

    /// `spacing` is how wide a cell must be: the largest rock's diameter, if rocks must not
    /// overlap.
    pub fn new(seed: u64, density: f64, velocities: Velocities, spacing: f32, flat: bool) -> Self {
        let layers = if density == 0. {
            0
        } else if velocities.are_alike() {
            1
        } else {
            LAYERS
        };
        let velocity = |layer: u32| {
            velocities.at(((VELOCITY_STEPS * layer % LAYERS).as_vec3() + 0.5) / LAYERS as f32)
        };
        let slots = (Self::slots_across(density, spacing, flat) as u32)
            .clamp(SLOTS_A_CELL, Self::MAX_SLOTS);
        let measure = (f64::from(slots * layers) / density).min(1e36) as f32;
        let cell_size = if flat { measure.sqrt() } else { ops::cbrt(measure) }.into();
        Self {
            seed,
            velocities: (0..layers).map(velocity).collect(),
            cell_size,
            seats: slots,
            flat,
        }
    }

    /// Refuses loaded layers whose cells do not hold their slots at this `density`. Tiny cells
    /// would take for ever to visit.
    #[cfg(feature = "saving")]
    pub fn check(&self, density: f64) -> bevy_rubble_core::internal::Checked {
        use bevy_rubble_core::internal::{check, check_count, check_vector};

        check_count("seats", self.seats.into(), Self::MAX_SLOTS)?;
        self.velocities.iter().try_for_each(|&velocity| check_vector("velocities", velocity))?;
        let slots = f64::from(self.seats) * self.velocities.len() as f64;
        let measure = self.cell_size.powi(if self.flat { 2 } else { 3 });
        let fits = density == 0.
            || slots > 0. && (0.99..1.01).contains(&(measure / (slots / density).min(1e36)));
        check(fits, "cell_size", self.cell_size, "that of its field's density and `seats`")
    }

    /// The rocks in a cell that is `spacing` wide.
    pub fn slots_across(density: f64, spacing: f32, flat: bool) -> f64 {
        let side = f64::from(spacing);
        (density * side * side * if flat { 1. } else { side }).ceil()
    }

    /// Visits the slots in `window`, but for those in `known` and not in `unsure`. Only the cells
    /// at the rim of `known` cost anything. With `spaced`, rocks of those sizes do not overlap.
    pub fn for_each_slot(
        &self,
        layer: usize,
        window: Window,
        (known, unsure): (Window, Window),
        mut spaced: Option<(Sizes, &mut SpacedCells)>,
        mut visit: impl FnMut(Slot),
    ) {
        if window.min.cmpgt(window.max).any() {
            return;
        }
        let first = self.cell_at(window.min);
        let last = self.cell_at(window.max);
        // The cells strictly between these two have nothing in `window` that is not known.
        let low = I64Vec3::select(known.min.cmple(window.min), first - 1, self.cell_at(known.min));
        let high = I64Vec3::select(known.max.cmpge(window.max), last + 1, self.cell_at(known.max));
        let unsure_low = self.cell_at(unsure.min);
        let unsure_high = self.cell_at(unsure.max);
        let is_wanted = |&Slot { home, .. }: &Slot| {
            window.depth_of(home) >= 0.
                && (known.depth_of(home) <= 0. || unsure.depth_of(home) >= 0.)
        };
        for z in first.z..last.z + 1 {
            for y in first.y..last.y + 1 {
                let crosses_known =
                    low.y < y && y < high.y && (self.flat || low.z < z && z < high.z);
                let crosses_unsure = (unsure_low.y..=unsure_high.y).contains(&y)
                    && (unsure_low.z..=unsure_high.z).contains(&z);
                let mut x = first.x;
                while x <= last.x {
                    let is_unsure = crosses_unsure && (unsure_low.x..=unsure_high.x).contains(&x);
                    if crosses_known && low.x < x && x < high.x && !is_unsure {
                        x = if crosses_unsure && x < unsure_low.x {
                            high.x.min(unsure_low.x)
                        } else {
                            high.x
                        };
                        continue;
                    }
                    let cell = I64Vec3::new(x, y, z);
                    match &mut spaced {
                        None => {
                            for id in self.ids(layer, cell) {
                                let slot = self.slot(cell, id, id);
                                if is_wanted(&slot) {
                                    visit(slot);
                                }
                            }
                        }
                        Some((sizes, cells)) => {
                            let slots = self.spaced_cell(cell, *sizes, cells).iter();
                            for slot in slots.map(|&(slot, _)| slot).filter(is_wanted) {
                                visit(slot);
                            }
                        }
                    }
                    x += 1;
                }
            }
        }
    }

    fn cell_at(&self, point: DVec3) -> I64Vec3 {
        // The limit keeps sums of cells from overflowing.
        let cell =
            (point / self.cell_size).map(|cells| cells.clamp(-1e18, 1e18).floor()).as_i64vec3();
        if self.flat { cell.with_z(0) } else { cell }
    }

    fn ids(&self, layer: usize, cell: I64Vec3) -> impl Iterator<Item = u64> + use<> {
        let hash = [layer as i64, cell.z, cell.y, cell.x]
            .into_iter()
            .fold(self.seed, |hash, coordinate| scramble(hash) ^ coordinate.cast_unsigned());
        let hash = scramble(hash);
        (0..self.seats).map(move |slot| scramble(hash.wrapping_add(slot.into())))
    }

    /// The slot whose place in `cell` is given by `bits`: 21 for each axis.
    fn slot(&self, cell: I64Vec3, id: u64, bits: u64) -> Slot {
        let share =
            |shift: u32| f64::from((bits >> shift) as u32 & 0x1f_ffff) / f64::from(0x20_0000);
        let within = DVec3::new(share(43), share(22), if self.flat { 0. } else { share(1) });
        Slot { id, home: (cell.as_dvec3() + within) * self.cell_size }
    }

    /// A cell's slots, each moved until it overlaps no other. Cells take turns like the colours of
    /// a chequerboard, and each keeps clear of those before it, so the order of asking cannot
    /// matter.
    fn spaced_cell<'a>(
        &self,
        cell: I64Vec3,
        sizes: Sizes,
        cells: &'a mut SpacedCells,
    ) -> &'a [(Slot, f32)] {
        if !cells.contains_key(&cell) {
            let turn = |cell: I64Vec3| (cell & 1).to_array();
            let mut taken = Vec::new();
            for other in neighbours(self.flat).map(|step| cell + step.as_i64vec3()) {
                if turn(other) < turn(cell) {
                    taken.extend_from_slice(self.spaced_cell(other, sizes, cells));
                }
            }
            let others = taken.len();
            let mut rocks: Vec<_> =
                self.ids(0, cell).map(|id| (id, sizes.draw(&mut seeded(id)).1)).collect();
            rocks.sort_by(|a, b| b.1.total_cmp(&a.1));
            for (id, radius) in rocks {
                let places = core::iter::successors(Some(id), |&bits| Some(scramble(bits)))
                    .take(TRIES as usize);
                // A little apart, since positions are rounded to `f32`.
                let is_free = |slot: &Slot| {
                    taken.iter().all(|(other, size)| {
                        slot.home.distance(other.home) >= 1.002 * f64::from(radius + size)
                    })
                };
                let free = places.map(|bits| self.slot(cell, id, bits)).find(is_free);
                taken.extend(free.map(|slot| (slot, radius)));
            }
            cells.insert(cell, taken.split_off(others));
        }
        &cells[&cell]
    }
}
