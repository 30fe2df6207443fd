//! What a field remembers from step to step.

use bevy::{
    ecs::entity::{ComponentCloneCtx, SourceComponent},
    math::DVec3,
    prelude::*,
};
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::internal::{ANY_SIGN, check_number, check_vector};

use crate::{
    law::{Arrival, Gates, Region},
    orbit::law::Turn,
    persistent::model::{Memory, RockId},
};

/// What a field remembers between steps. [`Rockfield`](crate::Rockfield) adds it; save it and roll
/// it back with the rest. A clone of a field's entity starts anew.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn count_in_sight(field: Single<&RockfieldState>, rocks: Query<&Transform, With<Rock>>) {
///     let seen = rocks.iter().filter(|rock| field.sees(rock.translation)).count();
///     info!("{seen} rocks of about {}", field.target());
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(clone_behavior = Custom(start_anew))]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
pub struct RockfieldState {
    /// `None` until the field starts.
    pub(crate) rng: Option<WyRand>,
    /// Orders fields, so that they spawn in the same order on every run.
    pub(crate) seed: u64,
    /// Whether the field has a view and good settings in this step.
    pub(crate) running: bool,
    pub(crate) regions: Vec<Region>,
    /// The regions a step ago, moved by `carry`.
    pub(crate) old_regions: Vec<Region>,
    /// One for each region.
    pub(crate) gates: Vec<Gates>,
    /// Rocks in a unit of area or volume.
    pub(crate) density: f64,
    /// How far parallax and wind carry rocks in this step.
    pub(crate) carry: Vec3,
    /// In a field of particles, how far they have been carried in all.
    pub(crate) carried: DVec3,
    /// The wind, without the z that a flat field ignores.
    pub(crate) wind: Vec3,
    /// For how many more seconds a fall in density removes rocks at once, after a view that was
    /// absurdly thin.
    pub(crate) flooded_for: f32,
    /// The serial number of the last rock to enter.
    pub(crate) serial: u64,
    /// With refill: how many of the rocks that entered should still be here.
    pub(crate) expected: Option<u32>,
    /// With refill: destroyed rocks that are not yet made up for.
    pub(crate) owed: f64,
    /// Steps spent waiting for a first view.
    pub(crate) waited: u32,
    /// Seconds of the field's own time, so far and in this step.
    pub(crate) clock: f64,
    pub(crate) dt: f32,
    /// The sum of all origin shifts.
    pub(crate) origin: DVec3,
    /// The density a step ago.
    pub(crate) old_density: f64,
    /// Whether its rocks may come and go in sight, and so have ranks.
    pub(crate) is_ranked: bool,
    /// Rocks whose ranks keep them away for now. They still drift, and may come back.
    pub(crate) absent: Vec<Arrival>,
    /// Each zone's centre and velocity.
    pub(crate) zone_centers: Vec<Vec3>,
    pub(crate) zone_velocities: Vec<Vec3>,
    /// For a 3D camera: the height of what it first showed, and the default range.
    pub(crate) first_sight: Option<(f32, f32)>,
    /// The fingerprint of the settings that it started with.
    pub(crate) fingerprint: u64,
    /// Only a persistent field has it.
    pub(crate) memory: Option<Memory>,
    /// Only a field that has had an orbit has it. Its regions, zones, tracks and absent rocks are
    /// in that frame.
    pub(crate) turn: Option<Turn>,
    /// The setting that was last reported as bad, so that it is reported once.
    #[reflect(ignore)]
    pub(crate) reported: Option<&'static str>,
    /// Whether the field has said that it is at its limit.
    #[reflect(ignore)]
    pub(crate) reported_full: bool,
}

/// A copy of a field has none of the original's rocks, and must not draw the same new ones.
fn start_anew(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    let copy =
        |state: &RockfieldState| if context.moving() { state.clone() } else { state.restarted() };
    context.write_target_component(source.read().map(copy).unwrap_or_default());
}

impl RockfieldState {
    /// Whether `point` was in one of the field's views at its last step.
    pub fn sees(&self, point: Vec3) -> bool {
        self.regions.iter().any(|region| region.view.contains(self.to_field(point)))
    }

    /// A point of the world, in the field's own frame.
    #[inline]
    pub(crate) fn to_field(&self, point: Vec3) -> Vec3 {
        self.turn.as_ref().map_or(point, |turn| turn.to_field(point.into()).into())
    }

    #[inline]
    pub(crate) fn to_world(&self, point: Vec3) -> Vec3 {
        self.turn.as_ref().map_or(point, |turn| turn.to_world(point.into()).into())
    }

    /// The world velocity, in the field's own time, of a rock at `point` in the world that drifts
    /// at `velocity`.
    pub(crate) fn world_velocity(&self, point: Vec3, velocity: Vec3) -> Vec3 {
        self.turn.as_ref().map_or(velocity, |turn| turn.velocity(point, velocity))
    }

    /// The mean number of rocks that the (first) view should hold where no zone thins it; 0 until
    /// there is a view.
    pub fn target(&self) -> f32 {
        self.regions.first().map_or(0., |first| (self.density * first.view.measure()) as f32)
    }

    /// The seconds of its own time since the field was spawned or restarted. A persistent field's
    /// rocks follow from it. It runs while there is no view.
    pub fn clock(&self) -> f64 {
        self.clock
    }

    /// Sets the [`clock`](Self::clock), as for a player who joins late. A time beyond ±1e12 logs an
    /// error and changes nothing.
    pub fn set_clock(&mut self, seconds: f64) {
        match check_number("clock", seconds as f32, ANY_SIGN) {
            Ok(()) => self.clock = seconds,
            Err(error) => error!("set_clock ignored: {error}"),
        }
    }

    /// Where the field's own origin is in the world: the sum of every
    /// [`ShiftOrigin`](crate::ShiftOrigin) since it was spawned.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Sets the [`origin`](Self::origin), for a persistent field that is spawned in a world which
    /// has been shifted already. A point beyond ±1e12 logs an error and changes nothing.
    pub fn set_origin(&mut self, origin: DVec3) {
        match check_vector("origin", origin.as_vec3()) {
            Ok(()) => self.origin = origin,
            Err(error) => error!("set_origin ignored: {error}"),
        }
    }

    /// The rocks of a persistent field that have been destroyed, from the first on. One that the
    /// game despawns is listed from the next step.
    pub fn destroyed(&self) -> Vec<RockId> {
        let mut all: Vec<_> = self.memory.iter().flat_map(|memory| &memory.destroyed).collect();
        all.sort_unstable_by_key(|&(_, order)| order);
        all.into_iter().map(|(&id, _)| RockId::from_bits(id)).collect()
    }

    /// Follows an origin shift.
    pub(crate) fn shift(&mut self, offset: Vec3) {
        for region in self.regions.iter_mut() {
            region.shift(offset);
        }
        for rock in self.absent.iter_mut() {
            rock.position += offset;
        }
        for center in self.zone_centers.iter_mut() {
            *center += offset;
        }
        self.origin += offset.as_dvec3();
        let offset = if self.is_flat() { offset.with_z(0.) } else { offset };
        for turn in self.turn.iter_mut() {
            turn.center += Vec3A::from(offset);
        }
        if let Some(memory) = &mut self.memory {
            memory.offset += offset.as_dvec3();
            memory.magnitude += offset.abs().max_element();
        }
    }

    /// The state of a new field in the same world.
    pub(crate) fn restarted(&self) -> Self {
        Self { origin: self.origin, ..default() }
    }

    /// The mean number of rocks in the regions, when they are full.
    pub(crate) fn when_full(&self) -> f64 {
        let own = |(index, region): (usize, &Region)| {
            region.bounds.measure_outside(&self.regions[..index])
        };
        self.density * self.regions.iter().enumerate().map(own).sum::<f64>()
    }

    /// Its regions, if any of them is a 3D camera's.
    pub(crate) fn ranged_regions(&self) -> Option<&[Region]> {
        Some(&self.regions[..])
            .filter(|regions| regions.iter().any(|region| region.view.sight.is_some()))
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.regions.first().is_some_and(|first| first.bounds.is_flat())
    }
}

/// The mean number of rocks in `regions`, with overlaps counted twice, as filling them draws them.
pub(crate) fn capacity(density: f64, regions: &[Region]) -> f64 {
    regions.iter().map(|region| density * region.bounds.measure()).sum()
}
