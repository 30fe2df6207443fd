//! Makes the components of one burst's chunks.

use bevy::prelude::*;
use bevy_rand::prelude::WyRand;
use bevy_rubble_core::internal::{
    determinism::seeded,
    geometry::{facing, random_tumble},
};
use rand::RngExt;

use crate::{
    law::{
        BlastSpace, Launch, LaunchLaw, NEVER, default_chunk_radius, default_lifetime,
        outward_direction, start_velocity,
    },
    model::{BlastSettings, Blastable, Chunk, ChunkGrid, ChunkTraits, Flight, PackedBurst},
};

/// How far each of a victim's extras is in front of the one before, in 2D.
const EXTRA_DEPTH: f32 = 0.002;

/// Makes a burst's chunks of one sort. A setting that is not in use draws no random number, so that
/// seeds keep their games.
pub(super) struct Launcher<'a> {
    burst: &'a PackedBurst,
    sort: &'a Blastable,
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
    /// What all its chunks have in common.
    chunk: Chunk,
}

impl<'a> Launcher<'a> {
    /// `number` is 0 for the victim's own chunks, and counts its extras from 1.
    #[inline(always)]
    pub fn new(
        burst: &'a PackedBurst,
        (number, sort): (u8, &'a Blastable),
        settings: &'a BlastSettings,
        has_terrain: bool,
        clock: f64,
        seed: u64,
    ) -> Self {
        let (space, mut rng) = (settings.space, seeded(seed.wrapping_add(number.into())));
        let (law, victim_radius) = (burst.blast.launch_law(space), burst.blastable.radius);
        let radius = sort.chunk_radius.unwrap_or_else(|| {
            let cell = |grid: &ChunkGrid| grid.part(0).size() * grid.size * burst.sprite.scale.xy();
            let speed = law.speed.max(sort.outward_speed.max);
            default_chunk_radius(sort.grid.as_ref().map(cell), victim_radius, sort.chunks, speed)
        });
        let all_round = law.bursts_all_round(burst.position, victim_radius);
        Self {
            shared_velocity: (law.launch == Launch::Fountain && !all_round)
                .then(|| law.velocity_at(burst.position, &mut rng)),
            jitter: sort.jitter.unwrap_or(law.default_jitter(all_round)),
            lifetime: sort.lifetime.or(default_lifetime(space, sort.gravity_scale)),
            depth: if space.is_flat() { EXTRA_DEPTH * f32::from(number) } else { 0. },
            has_ground: space == BlastSpace::TopDown || space.has_floor() && !has_terrain,
            chunk: Chunk {
                kind: sort.kind,
                radius,
                victim: burst.victim,
                launched: clock,
                bounce: sort.bounce,
                ..default()
            },
            burst,
            sort,
            settings,
            all_round,
            law,
            rng,
        }
    }

    #[inline(always)]
    pub fn chunk(&mut self, index: u32, serial: u32) -> ((Transform, Chunk, Flight), ChunkTraits) {
        let (burst, sort, space) = (self.burst, self.sort, self.settings.space);
        let (mut rotation, spin) = random_tumble(space.is_flat(), sort.spin, &mut self.rng);
        let mut start = burst.position;
        if let Some(grid) = &sort.grid {
            start = burst.sprite.transform_point(grid.pivot(index).extend(0.));
            rotation = burst.sprite.rotation;
        }
        let mut flight = Flight { spin, ..self.flight_from(start) };
        flight.velocity = self.velocity(index, start, &flight);
        if sort.face_velocity {
            rotation = facing(space.to_world(flight.velocity)).unwrap_or_default();
            flight.spin = Vec3::ZERO;
        }
        let z = if self.depth > 0. { start.z + self.depth } else { start.z };
        let translation = self.settings.translation(flight.position, flight.floor, z);

        let lifetime = self.lifetime.map(|seconds| self.shortened(seconds, sort.lifetime_spread));
        let chunk = Chunk {
            index,
            serial,
            radius: self.shortened(self.chunk.radius, sort.size_spread),
            deadline: lifetime.map_or(NEVER, |seconds| self.chunk.launched + f64::from(seconds)),
            shrink: sort.shrink.min(lifetime.unwrap_or(0.)),
            fade: sort.fade.min(lifetime.unwrap_or(0.)),
            ..self.chunk
        };
        ((Transform { translation, rotation, ..default() }, chunk, flight), sort.traits())
    }

    #[inline(always)]
    fn shortened(&mut self, whole: f32, spread: f32) -> f32 {
        if spread > 0. { whole * (1. - spread * self.rng.random::<f32>()) } else { whole }
    }

    /// A flight from a point of the victim, in the world.
    #[inline(always)]
    fn flight_from(&self, start: Vec3) -> Flight {
        let mut flight = Flight::starting_at(start, self.burst.floor, self.settings);
        if self.settings.space == BlastSpace::TopDown {
            // A sprite stands upright, so what shows above its feet is height.
            let above = (start.y - self.burst.position.y).max(0.);
            flight.position += Vec3::new(0., -above, above);
        }
        if !self.settings.space.is_weightless() {
            flight.position.z += self.sort.height;
        }
        flight
    }

    #[inline(always)]
    fn velocity(&mut self, index: u32, start: Vec3, flight: &Flight) -> Vec3 {
        let (burst, sort, space) = (self.burst, self.sort, self.settings.space);
        let pushed = self.shared_velocity.unwrap_or_else(|| match self.all_round {
            // A cut piece flies out through its own place, and any other chunk any way.
            true => self.law.velocity_along(start - burst.position, &mut self.rng),
            false => self.law.velocity_at(start, &mut self.rng),
        });
        let stray =
            if index == 0 { Vec3::ZERO } else { self.law.stray(self.jitter, &mut self.rng) };
        let mut velocity = pushed + space.to_ground(burst.velocity) + stray;

        let is_on_ground = self.has_ground && flight.position.z <= 0.;
        if sort.outward_speed.max > 0. {
            let offset = sort.grid.as_ref().map_or(Vec3::ZERO, |grid| {
                let middle =
                    self.flight_from(burst.sprite.transform_point(grid.middle().extend(0.)));
                let rise = if space.has_floor() { flight.floor - middle.floor } else { 0. };
                flight.position - middle.position + Vec3::Z * rise
            });
            let way = start_velocity(
                outward_direction(offset, space, &mut self.rng),
                is_on_ground,
                space,
            );
            velocity += way * sort.outward_speed.at(self.rng.random());
        }
        start_velocity(velocity, is_on_ground, space)
    }
}
