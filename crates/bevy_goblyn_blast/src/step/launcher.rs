//! Makes the components of one burst's chunks.

use bevy::prelude::*;
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::internal::{
    determinism::{scramble, seeded},
    geometry::{facing, random_tumble},
};
use rand::RngExt;

use crate::{
    law::{
        BlastSpace, Launch, LaunchLaw, NEVER, Sides, default_chunk_radius, outward_direction,
        random_within, shortened, start_velocity,
    },
    model::{
        BlastSettings, Blastable, Chunk, ChunkArt, ChunkGrid, ChunkShape, ChunkTraits, CutPiece,
        Flight, PackedBurst,
    },
};

/// How far each of a victim's extras is in front of the one before, in 2D.
const EXTRA_DEPTH: f32 = 0.002;

/// Makes the chunks of one of a burst's emissions. A setting that is not in use draws no random number, so that
/// seeds keep their games.
pub(crate) struct Launcher<'a> {
    burst: &'a PackedBurst,
    emission: &'a Blastable,
    number: u8,
    /// Its pieces, if it is cut, and the middle of them all.
    pieces: (&'a [CutPiece], Vec3),
    settings: &'a BlastSettings,
    /// Whether height 0 is solid ground.
    has_ground: bool,
    rng: WyRand,
    law: LaunchLaw,
    all_round: bool,
    /// The velocity that the blast gives the victim, unless each chunk goes its own way.
    shared_velocity: Option<Vec3>,
    jitter: f32,
    lifetime: Option<f32>,
    depth: f32,
    /// In the ground frame.
    inherited: Vec3,
    /// In a view from above, the height that it throws from.
    lift: f32,
    seed: u64,
    /// What all its chunks have in common.
    chunk: Chunk,
}

impl<'a> Launcher<'a> {
    /// `number` is 0 for the victim's own chunks, and counts its extras from 1.
    #[inline(always)]
    pub fn new(
        burst: &'a PackedBurst,
        (number, emission): (u8, &'a Blastable),
        settings: &'a BlastSettings,
        has_floor: bool,
        clock: f64,
        seed: u64,
    ) -> Self {
        let (space, mut rng) = (settings.space, seeded(seed.wrapping_add(number.into())));
        let (law, victim_radius) = (burst.blast.launch_law(space), burst.blastable.radius);
        let cell = |grid: &ChunkGrid| grid.part(0).size() * grid.size * burst.sprite.scale.xy();
        let cell = emission.grid.as_ref().map(cell);
        let radius = emission.chunk_radius.unwrap_or_else(|| {
            let speed = law.speed.max(emission.outward_speed.max);
            default_chunk_radius(cell, victim_radius, emission.count(), speed)
        });
        let pieces = burst.pieces_of(emission);
        let all_round = law.bursts_all_round(burst.position, victim_radius);
        Self {
            shared_velocity: (law.launch == Launch::Fountain && !all_round)
                .then(|| law.velocity_at(burst.position, &mut rng)),
            jitter: emission.jitter.unwrap_or(law.default_jitter(all_round)),
            lifetime: emission.lifetime_in(settings),
            depth: if space.is_flat() { EXTRA_DEPTH * f32::from(number) } else { 0. },
            has_ground: space == BlastSpace::TopDown || has_floor,
            chunk: Chunk {
                kind: emission.kind,
                radius,
                victim: burst.victim,
                launched: clock,
                bounce: emission.bounce,
                sides: cell.map_or(Sides::Any, Sides::of),
                ..default()
            },
            pieces: (
                pieces,
                burst.position
                    + pieces.iter().map(|it| it.offset).sum::<Vec3>() / pieces.len().max(1) as f32,
            ),
            inherited: space.to_ground(burst.velocity),
            lift: 0.,
            seed: seed.wrapping_add(number.into()),
            burst,
            number,
            emission,
            settings,
            all_round,
            law,
            rng,
        }
    }

    /// Has it throw from a height above its burst's position, with a ground-frame velocity in place of its burst's.
    pub fn in_flight(self, lift: f32, inherited: Vec3) -> Self {
        Self { lift, inherited, ..self }
    }

    /// The seed of whatever its chunk `index` emits.
    pub fn seed_of(&self, index: u32) -> u64 {
        scramble(scramble(self.seed) ^ u64::from(index))
    }

    pub fn emission(&self) -> &'a Blastable {
        self.emission
    }

    #[inline(always)]
    pub fn chunk(&mut self, index: u32, serial: u32) -> (Transform, Chunk, Flight) {
        let (burst, emission, space) = (self.burst, self.emission, self.settings.space);
        let (mut rotation, spin) = random_tumble(space.is_flat(), emission.spin, &mut self.rng);
        let mut start = burst.position;
        if let Some(grid) = &emission.grid {
            start = burst.sprite.transform_point(grid.pivot(index).extend(0.));
            rotation = burst.sprite.rotation;
        }
        let piece = self.pieces.0.get(index as usize);
        if let Some(piece) = piece {
            (start, rotation) = (start + piece.offset, piece.rotation);
        }
        let mut flight = Flight { spin, ..self.flight_from(start) };
        piece.inspect(|piece| flight.raise_floor(piece.radius, space));
        if emission.start_radius > 0. {
            let offset = random_within(space.is_flat(), &mut self.rng) * emission.start_radius;
            start += offset;
            flight.position += space.to_ground(offset);
            flight.position.z =
                if self.has_ground { flight.position.z.abs() } else { flight.position.z };
        }
        flight.velocity = self.velocity(index, start, &flight);
        if emission.face_velocity {
            rotation = facing(space.to_world(flight.velocity)).unwrap_or_default();
            flight.spin = Vec3::ZERO;
        }
        let z = if self.depth > 0. { start.z + self.depth } else { start.z };
        let translation = self.settings.translation(flight.position, flight.floor, z);

        let lifetime = self
            .lifetime
            .map(|seconds| shortened(seconds, emission.lifetime_spread, &mut self.rng));
        let chunk = Chunk {
            index,
            serial,
            radius: shortened(
                piece.map_or(self.chunk.radius, |piece| piece.radius),
                emission.size_spread,
                &mut self.rng,
            ),
            deadline: lifetime.map_or(NEVER, |seconds| self.chunk.launched + f64::from(seconds)),
            shrink: emission.shrink.min(lifetime.unwrap_or(0.)),
            fade: emission.fade.min(lifetime.unwrap_or(0.)),
            ..self.chunk
        };
        (Transform { translation, rotation, ..default() }, chunk, flight)
    }

    #[inline(always)]
    pub fn traits(&self) -> ChunkTraits {
        self.emission.traits(self.settings)
    }

    pub fn shape(&self, index: u32) -> ChunkShape {
        self.pieces.0[index as usize].shape.clone()
    }

    #[inline(always)]
    pub fn art(&self) -> ChunkArt {
        let (look, victim) = (self.emission.look.clone(), self.burst.appearance.clone());
        ChunkArt { look, victim, emission: self.number }
    }

    /// A flight from a point of the victim, in the world.
    #[inline(always)]
    fn flight_from(&self, start: Vec3) -> Flight {
        let mut flight = Flight::starting_at(start, self.burst.floor, self.settings);
        if self.settings.space == BlastSpace::TopDown {
            // A sprite stands upright, so what shows above its feet is height.
            let above = (start.y - self.burst.position.y).max(0.);
            flight.position += Vec3::new(0., -above, above + self.lift);
        }
        if !self.settings.space.is_weightless() {
            flight.position.z += self.emission.height;
        }
        flight
    }

    #[inline(always)]
    fn velocity(&mut self, index: u32, start: Vec3, flight: &Flight) -> Vec3 {
        let (burst, emission, space) = (self.burst, self.emission, self.settings.space);
        let pushed = self.shared_velocity.unwrap_or_else(|| match self.all_round {
            // A cut piece flies out through its own place, and any other chunk any way.
            true => self.law.velocity_along(start - burst.position, &mut self.rng),
            false => self.law.velocity_at(start, &mut self.rng),
        });
        let stray =
            if index == 0 { Vec3::ZERO } else { self.law.stray(self.jitter, &mut self.rng) };
        let mut velocity =
            shortened(pushed, burst.blast.speed_spread, &mut self.rng) + self.inherited + stray;

        let is_on_ground = self.has_ground && flight.position.z <= 0.;
        if emission.outward_speed.max > 0. {
            let middle = emission
                .grid
                .as_ref()
                .map(|grid| burst.sprite.transform_point(grid.middle().extend(0.)));
            let offset = middle.or((self.pieces.0.len() > 1).then_some(self.pieces.1)).map_or(
                Vec3::ZERO,
                |middle| {
                    let middle = self.flight_from(middle);
                    let rise = if space.has_floor() { flight.floor - middle.floor } else { 0. };
                    flight.position - middle.position + Vec3::Z * rise
                },
            );
            let way = start_velocity(
                outward_direction(offset, space, &mut self.rng),
                is_on_ground,
                space,
            );
            velocity += way * emission.outward_speed.at(self.rng.random());
        }
        start_velocity(velocity, is_on_ground, space)
    }
}
