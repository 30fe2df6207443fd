//! Finds the rocks that enter a persistent field.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::internal::{Birth, compose, seeded};

use crate::{
    law::{Arrival, Bounds},
    model::{Rockfield, RockfieldState, capacity},
    persistent::{
        law::{DriftLayers, Slot, SpacedCells, Window},
        model::{Memory, RockId, RockTrack},
    },
    step::spawning::{count_in, new_rock, spawn},
    zones::{
        law::rank_of,
        step::{fields::first_presences, thinning::Thinning},
    },
};

/// For each field with `no_overlap`, its cells and the settings and seed that they were made for.
/// It is only a cache.
#[derive(Default)]
pub(crate) struct SlotCache(EntityHashMap<((u64, u64), SpacedCells)>);

impl SlotCache {
    /// Forgets the cells of fields that have gone, changed or travelled far.
    pub fn trim<'a>(&mut self, state_of: impl Fn(Entity) -> Option<&'a RockfieldState>) {
        self.0.retain(|&field, (made_for, cells)| {
            state_of(field).is_some_and(|state| {
                let needed = capacity(state.density, &state.regions) as usize;
                *made_for == (state.fingerprint, state.seed) && cells.len() < 4096 + 2 * needed
            })
        });
    }
}

/// The rocks that enter a persistent field in this step, if any do.
pub(crate) fn admit(
    entity: Entity,
    field: &Rockfield,
    state: &mut RockfieldState,
    dt: f32,
    cache: &mut SlotCache,
) -> Option<Birth> {
    let new_cache = || ((state.fingerprint, state.seed), default());
    let cells = field.no_overlap.then(|| &mut cache.0.entry(entity).or_insert_with(new_cache).1);
    let (arrivals, tracks) = fill_slots(field, state, cells);
    count_in(state, &arrivals)?;
    let presences = first_presences(field, state, &arrivals, dt);
    let rocks = arrivals.into_iter().zip(tracks).map(|(arrival, (id, track, mut rng))| {
        let (mut transform, rock, drift) = new_rock(entity, field, state, arrival, &mut rng);
        // It has been turning since the clock began.
        let angle = f64::from(drift.spin.length()) * state.clock % core::f64::consts::TAU;
        let turn = Quat::from_scaled_axis(drift.spin.normalize_or_zero() * angle as f32);
        transform.rotation = compose(turn, transform.rotation);
        (transform, rock, drift, id, track)
    });
    Some(spawn(rocks.collect(), presences))
}

/// The rocks in the regions that are neither entities, destroyed nor absent. It notes them as
/// alive. Each has the generator that it takes the rest of its numbers from.
fn fill_slots(
    field: &Rockfield,
    state: &mut RockfieldState,
    mut spaced: Option<&mut SpacedCells>,
) -> (Vec<Arrival>, Vec<(RockId, RockTrack, WyRand)>) {
    let mut new = (Vec::new(), Vec::new());
    let flat = state.is_flat();
    let sizes = field.sizes();
    let Some(mut memory) = state.memory.take() else { return new };
    let tolerance = memory.tolerance(Vec3::ZERO);
    let offset = memory.offset;
    // A range, or zones that have changed, may let a rock in anywhere, so then every cell is
    // visited.
    let zones = (field.zones.as_slice(), field.elsewhere);
    let is_ranged = state.ranged_regions().is_some();
    let are_same = (memory.zones.0.as_slice(), memory.zones.1) == zones;
    let was_complete =
        core::mem::replace(&mut memory.is_complete, !is_ranged) && !is_ranged && are_same;
    if !are_same {
        memory.zones = (zones.0.to_vec(), zones.1);
    }
    // Otherwise only near a zone. With none elsewhere, no rock is further out.
    let travel = field.velocity.to_law(flat).fastest() * state.dt.abs()
        + state.carry.abs().max_element()
        + 4. * tolerance;
    let near_zones =
        field.zones.iter().map(|zone| zone.extent(flat).grown(travel)).reduce(Bounds::union);
    let shares = Thinning::new(field, state, 0.).shares;
    let Memory { sheets: layers, alive, destroyed, .. } = &mut memory;
    let layers = layers.get_or_insert_with(|| {
        DriftLayers::new(
            state.seed,
            state.density,
            field.velocity.to_law(flat),
            field.spacing(),
            flat,
        )
    });

    for (index, region) in state.regions.iter().enumerate() {
        let old = state
            .old_regions
            .get(index)
            .filter(|_| was_complete)
            .map(|old| old.bounds.grown(-tolerance));
        for (layer, &velocity) in layers.velocities.iter().enumerate() {
            let slide = velocity.as_dvec3() * state.clock + offset;
            let window = Window::new(&region.bounds, slide);
            let unsure = near_zones.map(|near| Window::new(&near, slide));
            let window = unsure
                .filter(|_| field.elsewhere == 0.)
                .map_or(window, |zones| window.within(zones));
            let known =
                old.map(|old| Window::new(&old, slide - velocity.as_dvec3() * f64::from(state.dt)));
            let spaced = spaced.as_deref_mut().map(|cells| (sizes, cells));
            let parts = [known, unsure].map(|window| window.unwrap_or(Window::EMPTY));
            layers.for_each_slot(layer, window, parts.into(), spaced, |Slot { id, home }| {
                let position = (home + slide).as_vec3();
                let rank = rank_of(id);
                if rank >= shares.at(position) || destroyed.contains_key(&id) || !alive.insert(id) {
                    return;
                }
                let mut rng = seeded(id);
                let (kind, radius) = sizes.draw(&mut rng);
                new.0.push(Arrival { position, velocity, radius, kind, rank });
                new.1.push((
                    RockId::from_bits(id),
                    RockTrack { home, velocity, radius, is_touched: false },
                    rng,
                ));
            });
        }
    }
    state.memory = Some(memory);
    new
}
