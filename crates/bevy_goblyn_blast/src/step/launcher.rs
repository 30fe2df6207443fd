//! Makes the components of one throw's chunks.

use core::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::{
    Span,
    internal::{Shared, facing, random_tumble, scramble, seeded},
};
use rand::RngExt;

use crate::{
    law::{
        BlastSpace, Launch, LaunchLaw, NEVER, Pose, Sides, default_chunk_radius, less_by_up_to,
        outward_direction, random_within, start_velocity,
    },
    model::{
        Blast, BlastState, Blastable, Burst, Chunk, ChunkArt, ChunkGrid, ChunkShape, ChunkTraits,
        CutPiece, EmitterList, Emitting, Flight, Trace,
    },
    terrain::model::TerrainPath,
};

/// How far each of a victim's extras is in front of the one before, in 2D.
const EXTRA_DEPTH: f32 = 0.002;

/// By default, a cut piece leaves the middle at some such multiple of its distance from there, in a
/// second.
const BURST_RATE: RangeInclusive<f32> = 3.0..=5.0;

/// The share of the spin that a piece gets if no blast moves it: a half, or one that falls.
const GENTLE_SPIN: f32 = 0.15;

/// The chunks of a `Blastable` and its extras, from one place at one time.
pub(crate) struct Throw<'a> {
    pub blastable: &'a Blastable,
    pub blast: Blast,
    /// In the world. From above, it is on the ground, and the chunks start at a `height` over it.
    pub position: Vec3,
    pub height: f32,
    /// What the chunks inherit, in the ground frame.
    pub velocity: Vec3,
    pub floor: Option<f32>,
    /// On the plugin's clock.
    pub time: f64,
    pub seed: u64,
    /// How its victim or its emitter looked.
    pub appearance: Shared,
    /// The emitter that its particles follow, and that one's pose. The rest of the throw is then in
    /// that frame.
    pub anchor: Option<(Entity, Pose)>,
    /// Its victim and pieces, unless an emitter throws it.
    pub burst: Option<&'a Burst>,
}

impl<'a> Throw<'a> {
    /// The pieces that one of its emissions throws. With none, that throws plain chunks.
    fn pieces_of(&self, emission: &Blastable) -> &'a [CutPiece] {
        self.burst.filter(|_| emission.cut.is_some()).map_or(&[], |burst| &burst.pieces)
    }

    /// How many chunks one of its emissions throws.
    pub(super) fn count_of(&self, emission: &Blastable) -> u32 {
        match self.pieces_of(emission) {
            [] => emission.count(),
            pieces => pieces.len() as u32,
        }
    }
}

/// A chunk that is yet to be spawned.
pub(crate) struct Newborn {
    pub pose: Transform,
    pub chunk: Chunk,
    pub flight: Flight,
    pub traits: Option<ChunkTraits>,
    pub art: Option<ChunkArt>,
    pub shape: Option<ChunkShape>,
    pub path: Option<TerrainPath>,
    pub emitting: Option<Emitting>,
    /// Its flight so far, if it has touched anything.
    pub trace: Option<Trace>,
}

/// Makes the chunks of one of a throw's emissions.
pub(super) struct Launcher<'a> {
    pub throw: &'a Throw<'a>,
    pub emission: &'a Blastable,
    pub state: &'a BlastState,
    seed: u64,
    rng: WyRand,
    law: LaunchLaw,
    all_round: bool,
    /// The velocity that the blast gives the victim, unless each chunk goes its own way.
    shared_velocity: Option<Vec3>,
    /// The pose of what a grid cuts.
    sprite: Transform,
    pieces: &'a [CutPiece],
    /// The middle of all the cells or pieces, in the world.
    middle: Option<Vec3>,
    /// How far in front of the throw its chunks are.
    pub depth: f32,
    /// What all its chunks have in common.
    pub chunk: Chunk,
    traits: Option<ChunkTraits>,
    art: Option<ChunkArt>,
    emitters: Option<Shared>,
}

impl<'a> Launcher<'a> {
    /// `number` is 0 for the victim's own chunks, and counts its extras from 1.
    pub fn new(
        throw: &'a Throw,
        number: u8,
        emission: &'a Blastable,
        state: &'a BlastState,
    ) -> Self {
        let space = state.settings.space;
        let seed = throw.seed.wrapping_add(number.into());
        let mut rng = seeded(seed);
        let law = throw.blast.launch_law(space);
        let all_round = law.bursts_all_round(throw.position, throw.blastable.radius);
        let is_fountain = law.launch == Launch::Fountain && !all_round;

        let sprite =
            throw.burst.map_or(Transform::from_translation(throw.position), |burst| burst.sprite);
        let pieces = throw.pieces_of(emission);
        let middle = match &emission.grid {
            Some(grid) => Some(sprite.transform_point(grid.middle().extend(0.))),
            None => (pieces.len() > 1).then(|| {
                throw.position
                    + pieces.iter().map(|piece| piece.offset).sum::<Vec3>() / pieces.len() as f32
            }),
        };

        let cell = |grid: &ChunkGrid| grid.part(0).size() * grid.size * sprite.scale.xy();
        let cell = emission.grid.as_ref().map(cell);
        let own_speed = law.speed.max(emission.outward_speed.max);
        let speed = if own_speed > 0. { own_speed } else { throw.velocity.length() };
        let usual_radius =
            default_chunk_radius(cell, throw.blastable.radius, emission.count(), speed);

        let has_art = !emission.look.is_empty() || !throw.appearance.is_empty();
        Self {
            shared_velocity: is_fountain.then(|| law.velocity_at(throw.position, &mut rng)),
            depth: if space.is_flat() { EXTRA_DEPTH * f32::from(number) } else { 0. },
            chunk: Chunk {
                kind: emission.kind,
                radius: emission.chunk_radius.unwrap_or(usual_radius),
                victim: throw.burst.and_then(|burst| burst.victim),
                launched: throw.time,
                bounce: emission.effective_bounce(),
                sides: cell.map_or(Sides::Any, Sides::of),
                ..default()
            },
            traits: Some(emission.traits(&state.settings)).filter(|traits| *traits != default()),
            art: has_art.then(|| ChunkArt {
                look: emission.look.clone(),
                victim: throw.appearance.clone(),
                emission: if throw.burst.is_some() { number } else { ChunkArt::EMITTED },
            }),
            emitters: (!emission.emits.is_empty()).then(|| {
                let mut emitters = emission.emits.clone();
                for emitter in &mut emitters {
                    emitter.throws.particles |= throw.blastable.particles || emission.particles;
                }
                Shared::new(EmitterList(emitters))
            }),
            throw,
            emission,
            state,
            seed,
            rng,
            law,
            all_round,
            sprite,
            pieces,
            middle,
        }
    }

    #[inline]
    pub fn chunk(&mut self, index: u32) -> Newborn {
        let emission = self.emission;
        let settings = &self.state.settings;
        let space = settings.space;
        let (mut rotation, mut spin) = random_tumble(space.is_flat(), emission.spin, &mut self.rng);
        let mut start = self.throw.position;
        let mut radius = self.chunk.radius * less_by_up_to(emission.size_spread, &mut self.rng);
        let piece = self.pieces.get(index as usize);
        if let Some(piece) = piece {
            start += piece.offset;
            rotation = piece.rotation;
            radius = piece.radius;
            spin *= if piece.velocity.is_some() { GENTLE_SPIN } else { 1. };
        } else if let Some(grid) = &emission.grid {
            start = self.sprite.transform_point(grid.pivot(index).extend(0.));
            rotation = self.sprite.rotation;
        } else if let Some(offset) = self.throw.burst.and_then(|burst| burst.chipped_at) {
            start += offset;
        }

        let mut flight = Flight { spin, ..self.flight_from(start, radius) };
        if emission.start_radius > 0. {
            let offset = random_within(space.is_flat(), &mut self.rng) * emission.start_radius;
            let lowest = flight.position.z.min(0.);
            start += offset;
            flight.position += space.to_ground(offset);
            if self.has_ground() {
                flight.position.z = lowest + (flight.position.z - lowest).abs();
            }
        }
        flight.lands_at = flight.lands_at.and(Some(flight.position.z.min(radius)));
        flight.velocity = match piece.and_then(|piece| piece.velocity) {
            Some(own) => space.to_ground(own) + self.throw.velocity,
            None => self.velocity(index, start, &flight),
        };
        if emission.face_velocity {
            rotation = facing(space.to_world(flight.velocity)).unwrap_or_default();
            flight.spin = Vec3::ZERO;
        }

        let share_of_life = less_by_up_to(emission.lifetime_spread, &mut self.rng);
        let lifetime = emission.lifetime_in(settings).map(|seconds| seconds * share_of_life);
        let translation = settings.translation(flight.position, flight.floor, start.z + self.depth);
        let emitters_seed = || scramble(scramble(self.seed) ^ u64::from(index));
        Newborn {
            pose: Transform { translation, rotation, ..default() },
            chunk: Chunk {
                index: piece.and_then(|piece| piece.number).unwrap_or(index),
                radius,
                deadline: lifetime.map_or(NEVER, |seconds| self.throw.time + f64::from(seconds)),
                shrink: emission.shrink.min(lifetime.unwrap_or(0.)),
                fade: emission.fade.min(lifetime.unwrap_or(0.)),
                ..self.chunk
            },
            flight,
            traits: self.traits.clone(),
            art: self.art.clone(),
            shape: piece.map(|piece| piece.shape.clone()),
            path: self.state.has_terrain.then(default),
            emitting: self
                .emitters
                .clone()
                .map(|emitters| Emitting::new(emitters, emitters_seed())),
            trace: None,
        }
    }

    fn has_ground(&self) -> bool {
        let is_there = self.state.settings.space == BlastSpace::TopDown || self.state.has_floor();
        is_there && self.throw.anchor.is_none()
    }

    /// A flight from a point of the victim, in the world.
    #[inline]
    fn flight_from(&self, start: Vec3, radius: f32) -> Flight {
        let settings = &self.state.settings;
        let mut flight = Flight::starting_at(start, radius, self.throw.floor, settings);
        if settings.space == BlastSpace::TopDown {
            // A sprite stands upright, so what shows above its feet is height.
            let above = (start.y - self.throw.position.y).max(0.);
            flight.position += Vec3::new(0., -above, above + self.throw.height);
        }
        if !settings.space.is_weightless() {
            flight.position.z += self.emission.height;
        }
        flight
    }

    #[inline]
    fn velocity(&mut self, index: u32, start: Vec3, flight: &Flight) -> Vec3 {
        let space = self.law.space;
        let pushed = match self.shared_velocity {
            Some(velocity) => velocity,
            // A cut piece flies out through its own place, and any other chunk any way.
            None if self.all_round => {
                self.law.velocity_along(start - self.throw.position, &mut self.rng)
            }
            None => self.law.velocity_at(start, &mut self.rng),
        };
        let strength = self.throw.blast.strength_at(start, space);
        let mut velocity =
            pushed * strength * less_by_up_to(self.throw.blast.speed_spread, &mut self.rng)
                + self.throw.velocity;
        if index > 0 {
            let jitter =
                self.emission.jitter.unwrap_or(self.law.default_jitter(self.all_round) * strength);
            velocity += self.law.stray(jitter, &mut self.rng);
        }

        let is_on_ground = self.has_ground() && flight.position.z <= flight.ground();
        if self.emission.outward_speed.max > 0. {
            let way = outward_direction(self.offset_from_middle(flight), space, &mut self.rng);
            let speed = self.emission.outward_speed.at(self.rng.random());
            velocity += start_velocity(way, is_on_ground, space) * speed;
        } else if self.emission.bursts_apart() {
            let rate = Span::from(BURST_RATE).at(self.rng.random());
            velocity += start_velocity(self.offset_from_middle(flight), is_on_ground, space) * rate;
        }
        start_velocity(velocity, is_on_ground, space)
    }

    /// Where a `flight` starts among the cells or pieces, in the ground frame. Zero for a chunk
    /// that is not cut.
    fn offset_from_middle(&self, flight: &Flight) -> Vec3 {
        let Some(middle) = self.middle else { return Vec3::ZERO };
        let middle = self.flight_from(middle, 0.);
        flight.position - middle.position + Vec3::Z * (flight.floor - middle.floor)
    }
}
