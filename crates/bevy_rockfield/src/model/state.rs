//! What a field remembers from step to step.

use bevy::{
    ecs::entity::{ComponentCloneCtx, SourceComponent},
    prelude::*,
};
use bevy_rand::prelude::WyRand;

use crate::law::{Gates, Region};

/// What a field remembers between steps. [`Rockfield`](crate::Rockfield) adds it; save it and roll it back with the rest.
/// A clone of a field's entity starts anew.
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
    /// How far parallax carries rocks in this step.
    pub(crate) carry: Vec3,
    /// The serial number of the last rock to enter.
    pub(crate) serial: u64,
    /// With refill: how many of the rocks that entered should still be here.
    pub(crate) expected: Option<u32>,
    /// With refill: destroyed rocks that are not yet made up for.
    pub(crate) owed: f64,
    /// Steps spent waiting for a first view.
    pub(crate) waited: u32,
    /// The setting that was last reported as bad, so that it is reported once.
    #[reflect(ignore)]
    pub(crate) reported: Option<&'static str>,
    /// Whether the field has said that it is at its limit.
    #[reflect(ignore)]
    pub(crate) reported_full: bool,
}

/// A copy of a field has none of the original's rocks, and must not draw the same new ones.
fn start_anew(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    let moved = source.read::<RockfieldState>().filter(|_| context.moving());
    context.write_target_component(moved.cloned().unwrap_or_default());
}

impl RockfieldState {
    /// Whether `point` was in one of the field's views at its last step.
    pub fn sees(&self, point: Vec3) -> bool {
        self.regions.iter().any(|region| region.view.contains(point))
    }

    /// The mean number of rocks that the (first) view should hold; 0 until there is a view.
    pub fn target(&self) -> f32 {
        self.regions.first().map_or(0., |first| (self.density * first.view.measure()) as f32)
    }

    /// The mean number of rocks in the regions, when they are full.
    pub(crate) fn when_full(&self) -> f64 {
        let own = |(index, region): (usize, &Region)| {
            region.bounds.measure_outside(&self.regions[..index])
        };
        self.density * self.regions.iter().enumerate().map(own).sum::<f64>()
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.regions.first().is_some_and(|first| first.bounds.is_flat())
    }
}

/// The mean number of rocks in `regions`, with overlaps counted twice, as filling them draws them.
pub(crate) fn capacity(density: f64, regions: &[Region]) -> f64 {
    regions.iter().map(|region| density * region.bounds.measure()).sum()
}
