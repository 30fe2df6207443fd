//! Makes particles of new chunks: the mover traces each one's whole flight at its birth.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    Brush, BrushKey, Frame, Particle, ParticleArc, ParticleThrow, Particles, Pen,
};

use super::{
    launcher::{Launcher, Newborn, Throw},
    mover::Flyer,
};
use crate::{
    law::{BlastSpace, Body, Forces, Impact, Sides, lying},
    model::{ArtReader, BlastSettings, BlastState, Blastable, ChunkTraits, Flight},
    terrain::law::{Ending, Level},
};

/// The most seconds that are traced, so that their times keep their digits. After them a particle
/// meets nothing.
const LONGEST_TRACE: f32 = 1000.;
/// In 3D, throws within this many radii are sorted as one.
const SORTED_TOGETHER: f32 = 16.;

/// The brush of one of a throw's emissions, if its chunks are particles.
pub(super) fn brush_of(world: &World, throw: &Throw, emission: &Blastable) -> Option<BrushKey> {
    let settings = &world.resource::<BlastState>().settings;
    if !throw.blastable.has_particles(emission, settings) {
        return None;
    }
    let appearance = match world.get_resource::<ArtReader>() {
        Some(art) => art.particle_key(world, emission, &throw.appearance)?,
        None => 0,
    };
    Some(BrushKey {
        look: emission.look.address(),
        appearance,
        kind: emission.kind,
        is_flat: settings.space.is_flat(),
        anchor: throw.anchor.map(|(entity, _)| entity),
    })
}

/// Adds a `launcher`'s chunks, one for each of the `serials`.
pub(super) fn add_particles(
    particles: &mut Particles,
    brush: BrushKey,
    mut launcher: Launcher,
    serials: impl Iterator<Item = u32>,
    level: &Level,
    arcs: &mut Vec<ParticleArc>,
) {
    let Launcher { throw, emission, state, .. } = launcher;
    let settings = &state.settings;
    let depth = settings.depth_at(settings.space.to_ground(throw.position).y);
    let depth = depth.filter(|_| brush.is_flat && throw.anchor.is_none());
    let place = throw.position.with_z(depth.unwrap_or(throw.position.z + launcher.depth));
    let shared = ParticleThrow {
        brush,
        place,
        spread: SORTED_TOGETHER * launcher.chunk.radius,
        lifetime: emission.lifetime_in(settings).unwrap_or(0.),
        time: throw.time,
        clock: state.clock,
    };
    let frame = throw.anchor.map(|(_, pose)| pose.into()).unwrap_or_default();
    let new_brush = || Brush::new(brush, emission.look.clone(), throw.appearance.clone(), frame);
    let level = level.frozen_at(1.);
    let mut tracer = Tracer {
        settings,
        level: Some(&level).filter(|_| throw.anchor.is_none()),
        z: place.z,
        arcs,
    };
    particles.add(&shared, new_brush, |pen| {
        for (index, serial) in (0..).zip(serials) {
            let mut newborn = launcher.chunk(index);
            newborn.chunk.serial = serial;
            tracer.write(&mut newborn, pen);
        }
    });
}

struct Tracer<'a> {
    settings: &'a BlastSettings,
    /// With none, chunks meet nothing.
    level: Option<&'a Level<'a>>,
    z: f32,
    /// Scratch space.
    arcs: &'a mut Vec<ParticleArc>,
}

impl Tracer<'_> {
    fn write(&mut self, newborn: &mut Newborn, pen: &mut Pen) {
        let Newborn { pose, chunk, flight, traits, path, .. } = newborn;
        let settings = self.settings;
        let flyer = Flyer { chunk, traits: traits.as_ref(), settings };
        let forces = ChunkTraits::forces(flyer.traits, settings);
        let faces_velocity = flyer.traits.is_some_and(|traits| traits.face_velocity);
        let lifetime = (chunk.deadline - chunk.launched) as f32;
        let traced = lifetime.min(LONGEST_TRACE);

        if let Some(level) = self.level.filter(|level| !level.is_bare) {
            // An instant, in which the mover takes it out of whatever it was born in.
            flyer.advance(flight, path.as_mut(), level, chunk.launched, 1e-6);
        }
        self.arcs.clear();
        self.arcs.push(free_arc(0., flight.body(), forces));
        if let Some(level) = self.level {
            let trace = flyer.advance(flight, path.as_mut(), level, chunk.launched, traced);
            if trace.ending == Ending::Bad {
                return;
            }
            let hugs = |a: &Impact, b: &Impact| is_hugging(a, b, settings.space, chunk.radius);
            add_bounces(self.arcs, trace.impacts.chunk_by(hugs), traced, forces);
            if let Some(last) = trace.impacts.last().filter(|_| trace.ending == Ending::Resting) {
                self.arcs.pop();
                if faces_velocity {
                    lay_down(flyer, last, pose);
                }
            }
        }
        self.arcs.truncate(Particle::MAX_ARCS);
        // From above, a vector keeps its height, for the shadow.
        let space = settings.space;
        let to_world =
            |vector| if space == BlastSpace::TopDown { vector } else { space.to_world(vector) };
        for arc in self.arcs.iter_mut() {
            arc.position = to_world(arc.position) + Vec3::Y * flight.floor;
            arc.velocity = to_world(arc.velocity);
            arc.acceleration = to_world(arc.acceleration);
        }

        pen.add(&Particle {
            born: chunk.launched,
            lifetime,
            fade: chunk.fade,
            shrink: chunk.shrink,
            radius: chunk.radius,
            variant: chunk.variant(),
            z: self.z,
            right: pose.rotation * Vec3::X,
            spin: flight.spin,
            faces_velocity,
            arcs: self.arcs,
        });
    }
}

/// An arc in the ground frame that goes on for good.
fn free_arc(start: f32, body: Body, forces: Forces) -> ParticleArc {
    ParticleArc {
        start,
        end: f32::MAX,
        position: body.position,
        velocity: body.velocity,
        acceleration: forces.acceleration(),
        drag: forces.drag,
    }
}

/// Whether a chunk of some `radius` all but stays on one surface from an impact to the `next`, as
/// on a slope, or on a wall that the wind holds it to.
fn is_hugging(impact: &Impact, next: &Impact, space: BlastSpace, radius: f32) -> bool {
    let climb = space.to_ground(impact.normal).dot(impact.rebound.velocity);
    let is_low =
        space.has_floor() && climb * (impact.seconds_left - next.seconds_left) < 0.1 * radius;
    impact.normal.dot(next.normal) > 0.995
        && (is_low || impact.rebound.slides && next.rebound.slides)
}

/// Ends the last of the `arcs` at each run of impacts in a trace of some `seconds`, and starts
/// another.
fn add_bounces<'a>(
    arcs: &mut Vec<ParticleArc>,
    runs: impl Iterator<Item = &'a [Impact]>,
    seconds: f32,
    forces: Forces,
) {
    let leaving = |impact: &Impact| {
        free_arc(
            seconds - impact.seconds_left,
            Body::new(impact.position, impact.rebound.velocity),
            forces,
        )
    };
    let mut add = |arc: ParticleArc| {
        if let Some(before) = arcs.last_mut() {
            before.end = arc.start;
        }
        arcs.push(arc);
    };
    for run in runs {
        let [first, middle, last] =
            [0, run.len() / 2, run.len() - 1].map(|index| leaving(&run[index]));
        if run.len() > 1 {
            add(slide(first, &middle, &last).unwrap_or(first));
        }
        add(last);
    }
}

/// One arc for a run of tiny hops, which goes through the starts of three of them on time.
fn slide(first: ParticleArc, middle: &ParticleArc, last: &ParticleArc) -> Option<ParticleArc> {
    // What a unit of velocity along x adds to the position by then, and what a unit of acceleration
    // along z does.
    let forces = Forces { gravity: -1., drag: first.drag, ..default() };
    let [to_middle, to_last] = [middle, last].map(|arc| {
        Body::new(Vec3::ZERO, Vec3::X).after(forces, arc.start - first.start).position.xz()
    });
    let [half_way, way] = [middle, last].map(|arc| arc.position - first.position);
    let determinant = Some(to_middle.perp_dot(to_last))
        .filter(|&size| size > 1e-3 * to_last.element_product())?;
    Some(ParticleArc {
        velocity: (half_way * to_last.y - way * to_middle.y) / determinant,
        acceleration: (way * to_middle.x - half_way * to_last.x) / determinant,
        ..first
    })
}

/// Turns a dart as an entity is turned when it comes to rest at the `last` impact.
fn lay_down(flyer: Flyer, last: &Impact, pose: &mut Transform) {
    for velocity in [last.arrives, last.rebound.velocity] {
        flyer.show(&Flight { velocity, ..default() }, pose, &Frame::WORLD, 0.);
    }
    if flyer.settings.space.has_floor() {
        pose.rotation = lying(pose.rotation, Sides::Wide.normals().iter().copied(), last.normal);
    }
}
