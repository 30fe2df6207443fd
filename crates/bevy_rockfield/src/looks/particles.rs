//! Tells the renderer where the lattices of each field of particles are now. That follows from the
//! field's clock.

use core::f64::consts::TAU;
use std::collections::BTreeMap;

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    math::bounding::{Aabb3d, BoundingVolume, IntersectsVolume},
    prelude::*,
};
use bevy_rubble_core::internal::{
    Drawable, Lattice, Painter, ParticleField, ParticleFields, Sheet, Visibilities, Warnings,
    is_meshes, scramble, seeded,
};
use rand::{Rng, RngExt};

use super::rocks::RockStyles;
use crate::{
    law::{
        ART_REACH, RockKind,
        lattices::{PER_OCTAVE, cell_side, lattices_for},
    },
    model::{Rock, Rockfield, RockfieldState, RockfieldView},
};

/// The seconds in which rocks grow in or shrink out, in a field with no `density_transition`.
const USUAL_TRANSITION: f32 = 0.5;
/// The different z that a field's `depth` is spread over.
const DEPTHS: i32 = 8;

/// How much is there of each lattice of one kind, by its number.
type Presences = BTreeMap<i32, f32>;

type Field<'a> = (Entity, &'a Rockfield, &'a RockfieldView, &'a RockfieldState);

/// `known` has each field's seed, and the presences of its kinds.
pub(super) fn show_particles(
    mut shown: ResMut<ParticleFields>,
    (time, warnings): (Res<Time>, Res<Warnings>),
    fields: Query<Field, Allow<Disabled>>,
    visibilities: Visibilities,
    styles: RockStyles,
    mut painter: Painter,
    mut known: Local<EntityHashMap<(u64, Vec<Presences>)>>,
) {
    let has_started = |entity| {
        fields.get(entity).is_ok_and(|(_, field, _, state)| field.particles && state.rng.is_some())
    };
    known.retain(|&entity, _| has_started(entity));
    shown.0.retain(|&entity, _| has_started(entity));

    for (entity, field, view, state) in fields.iter().filter(|(entity, ..)| has_started(*entity)) {
        let kinds = shown.0.entry(entity).or_default();
        // A field that is on hold stays as it was last shown.
        if state.running && field.validate().is_ok() {
            let (seed, presences) = known.entry(entity).or_default();
            let is_new = presences.is_empty() || *seed != state.seed;
            let seconds = field.density_transition.unwrap_or(USUAL_TRANSITION);
            let step = if is_new || seconds == 0. { 1. } else { time.delta_secs() / seconds };
            *seed = state.seed;
            presences.resize(field.kinds.len().max(1), default());

            kinds.clear();
            for (kind, presences) in (0..).zip(presences) {
                let flock = Flock { field, state, kind };
                approach(presences, flock.density(), step);
                let rock = Rock { kind, ..Rock::new(entity, 1.) };
                let row = (&rock, None, None);
                let Some(mut thing) = Rock::describe(&styles, &row) else { continue };
                warnings.once_if(
                    is_meshes(thing.look, thing.is_flat),
                    "A Rockfield of `particles` draws no meshes, which is what its rocks are in 3D unless it has a Look of flat art, such as `Look::glow()`.",
                );
                thing.faces_velocity = field.face_velocity;
                kinds.extend(painter.paint(&thing).map(|paint| ParticleField {
                    paint,
                    is_flat: state.is_flat(),
                    is_hidden: false,
                    faces_velocity: field.face_velocity,
                    radius: flock.kind().and_then(|kind| kind.radius).unwrap_or(field.radius),
                    margin: ART_REACH * field.sizes().largest() + field.margin,
                    range: state.regions.iter().find_map(|region| Some(region.view.sight?.range)),
                    bounds: if is_of_cameras(view) { Vec::new() } else { bounds_of(state) },
                    clock: state.clock,
                    sheets: flock.sheets(presences),
                }));
            }
        }
        for kind in kinds {
            kind.is_hidden = visibilities.is_hidden(entity);
        }
    }
}

pub(super) fn warn_of_unseen_particles(warnings: Res<Warnings>, fields: Query<&Rockfield>) {
    warnings.once_if(
        !cfg!(feature = "batch") && fields.iter().any(|field| field.particles),
        "A Rockfield of `particles` is not drawn. Turn on the `batch` feature.",
    );
}

/// Moves `presences` by a `step` toward those of a `density`.
fn approach(presences: &mut Presences, density: f64, step: f32) {
    let wanted = lattices_for(density);
    for number in wanted.clone() {
        presences.entry(number).or_default();
    }
    presences.retain(|number, presence| {
        *presence = (*presence + if wanted.contains(number) { step } else { -step }).min(1.);
        *presence > 0.
    });
}

fn is_of_cameras(view: &RockfieldView) -> bool {
    match view {
        RockfieldView::Auto | RockfieldView::Camera(_) => true,
        RockfieldView::Union(views) => views.iter().all(is_of_cameras),
        _ => false,
    }
}

/// Boxes around a field's regions. Those that overlap become one, so that no rock is drawn twice.
fn bounds_of(state: &RockfieldState) -> Vec<Aabb3d> {
    let mut all: Vec<Aabb3d> = Vec::new();
    for region in &state.regions {
        let mut own = Aabb3d::from_min_max(region.bounds.min, region.bounds.max);
        while let Some(index) = all.iter().position(|other| other.intersects(&own)) {
            own = own.merge(&all.swap_remove(index));
        }
        all.push(own);
    }
    all
}

/// The rocks of one kind in a field.
struct Flock<'a> {
    field: &'a Rockfield,
    state: &'a RockfieldState,
    kind: u32,
}

impl Flock<'_> {
    fn kind(&self) -> Option<&RockKind> {
        self.field.kinds.get(self.kind as usize)
    }

    fn density(&self) -> f64 {
        let all: f64 = self.field.kinds.iter().map(|kind| f64::from(kind.weight)).sum();
        self.state.density * self.kind().map_or(1., |kind| f64::from(kind.weight) / all)
    }

    /// The lattices that are present, with a sheet for each octave and z.
    fn sheets(&self, presences: &Presences) -> Vec<Sheet> {
        let is_flat = self.state.is_flat();
        let depth = self.field.depth;
        let depths = if is_flat && depth.min < depth.max { DEPTHS } else { 1 };
        let mut sheets = BTreeMap::new();
        for (&number, &presence) in presences {
            let octave = number.div_euclid(PER_OCTAVE);
            let level = number.rem_euclid(depths);
            let sheet = sheets.entry((octave, level)).or_insert_with(|| Sheet {
                cell: cell_side(octave, is_flat),
                z: depth.at((level as f32 + 0.5) / depths as f32),
                lattices: Vec::new(),
            });
            sheet.lattices.push(self.lattice(number, presence));
        }
        sheets.into_values().collect()
    }

    fn lattice(&self, number: i32, presence: f32) -> Lattice {
        let Self { field, state, kind } = *self;
        let mut rng =
            seeded(state.seed ^ scramble(u64::from(kind) << 32 | u64::from(number as u32)));
        let shares = Vec3::new(rng.random(), rng.random(), rng.random());
        let velocity = field.velocity.to_law(state.is_flat()).at(shares);
        let spin = f64::from(field.spin.at(rng.random()));
        Lattice {
            origin: state.origin + state.carried + velocity.as_dvec3() * state.clock,
            seed: rng.next_u32(),
            heading: (velocity + state.wind).normalize_or(Vec3::X),
            angle: (spin * state.clock % TAU) as f32,
            presence,
        }
    }
}
