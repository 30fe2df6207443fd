//! Flies chunks over a flat ground, and writes their `Transform`s.

use core::array;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rubble_core::internal::{
    fast_loops::{DirectMotion, PerThread, step_table, transform_to_move, write_global_transforms},
    geometry::{Frame, Frames, Poses, apply_spins, facing},
};

use super::{
    fast_loop::{Drags, fly_chunks_with_traits, fly_ordinary_chunks, place_ordinary_chunks},
    outcomes::{Ordered, StepOutcome, apply_outcomes, reporter},
};
use crate::law::has_heading;
use crate::model::{BlastSettings, BlastState, Chunk, ChunkLanded, ChunkTraits, Flight};

/// A flying chunk.
struct Flyer<'a> {
    entity: Entity,
    chunk: &'a Chunk,
    traits: Option<&'a ChunkTraits>,
    flight: &'a mut Flight,
    transform: &'a mut Transform,
    frame: &'a Frame,
}

impl Flyer<'_> {
    /// One step over the floor. This is the whole stage: `fast_loop` only does the same more quickly.
    fn fly(mut self, state: &BlastState, dt: f32, outcomes: &mut Vec<Ordered>) {
        let (settings, mut report) = (&state.settings, reporter(state, self.chunk, outcomes));
        let (mut body, forces) = (self.flight.body(), ChunkTraits::forces(self.traits, settings));
        if let Some(bad) = StepOutcome::if_bad(self.entity, &body, forces) {
            return report(bad);
        }
        let mut airborne = dt;
        if settings.space.is_weightless() {
            body = body.under(forces, dt);
        } else {
            airborne = body.fly(forces, self.chunk.bounce, dt, |impact| {
                report(StepOutcome::landed(
                    settings,
                    (self.entity, self.chunk),
                    impact,
                    self.flight.floor,
                    self.z(),
                ));
            });
        }
        self.flight.set_body(body);
        self.show(settings, airborne);
    }

    /// The same for a chunk that something else has flown.
    fn place(mut self, state: &BlastState, dt: f32, outcomes: &mut Vec<Ordered>) {
        let forces = ChunkTraits::forces(self.traits, &state.settings);
        match StepOutcome::if_bad(self.entity, &self.flight.body(), forces) {
            Some(bad) => reporter(state, self.chunk, outcomes)(bad),
            None => self.show(&state.settings, dt),
        }
    }

    fn z(&self) -> f32 {
        self.frame.point_to_world(self.transform.translation).z
    }

    /// Writes its `Transform`, after it has been `airborne` for some seconds.
    #[inline]
    fn show(&mut self, settings: &BlastSettings, airborne: f32) {
        let (flight, frame) = (&*self.flight, self.frame);
        self.transform.translation =
            frame.point_to_local(settings.translation(flight.position, flight.floor, self.z()));
        if self.traits.is_some_and(|traits| traits.face_velocity) {
            let velocity = settings.space.to_world(flight.velocity);
            if has_heading(velocity, self.chunk.radius) {
                self.transform.rotation =
                    facing(frame.vector_to_local(velocity)).unwrap_or(self.transform.rotation);
            }
        } else {
            apply_spins(
                array::from_mut(self.transform),
                [&frame.spin_to_local(flight.spin)],
                airborne,
            );
        }
    }
}

/// Flies chunks over the floor.
pub(crate) fn fly(flyers: Flyers) {
    flyers.step(fly_ordinary_chunks, fly_chunks_with_traits, |flyer, state, dt, outcomes| {
        flyer.fly(state, dt, outcomes)
    });
}

/// Writes the `Transform`s of chunks that something else has flown.
pub(crate) fn place(flyers: Flyers) {
    flyers.step(
        place_ordinary_chunks,
        |_, _, _, _, _| 0,
        |flyer, state, dt, outcomes| flyer.place(state, dt, outcomes),
    );
}

type Described = (Entity, &'static Chunk, Option<&'static ChunkTraits>);

/// Every flying chunk. The `Local`s are scratch space, and carry nothing from step to step.
#[derive(SystemParam)]
pub(crate) struct Flyers<'w, 's> {
    commands: Commands<'w, 's>,
    time: Res<'w, Time>,
    state: Res<'w, BlastState>,
    direct: Option<Res<'w, DirectMotion>>,
    children: Query<'w, 's, &'static ChildOf, With<Flight>>,
    chunks: ParamSet<
        'w,
        's,
        (
            Query<
                'static,
                'static,
                (Described, &'static mut Flight, &'static mut Transform, Has<Children>),
                Without<ChildOf>,
            >,
            Query<
                'static,
                'static,
                (Described, &'static mut Flight, &'static mut Transform, &'static ChildOf),
            >,
            Poses<'static, 'static>,
        ),
    >,
    landings: MessageWriter<'w, ChunkLanded>,
    outcomes: Local<'s, Vec<Ordered>>,
    frames: Local<'s, Frames>,
}

impl Flyers<'_, '_> {
    /// Gives runs of ordinary chunks to `fast` or `fast_with_traits`, and each other one to `plain`.
    #[inline(always)]
    fn step(
        mut self,
        fast: impl Fn(&BlastSettings, &mut [Flight], &mut [Transform], f32) -> usize + Sync,
        fast_with_traits: impl Fn(
            &BlastSettings,
            (&[Chunk], &[ChunkTraits], &mut Drags),
            &mut [Flight],
            &mut [Transform],
            f32,
        ) -> usize
        + Sync,
        plain: impl Fn(Flyer, &BlastState, f32, &mut Vec<Ordered>) + Sync,
    ) {
        let (state, direct, outcomes) = (&*self.state, self.direct.is_some(), &mut *self.outcomes);
        let (dt, frame) = (state.settings.delta_secs_f32(&self.time), &Frame::WORLD);
        let mut flying = self.chunks.p0();
        if let Ok(tables) = flying.contiguous_iter_mut() {
            for ((entities, chunks, traits), mut flights, mut transforms, is_parent) in tables {
                step_table(
                    (((entities, chunks), traits), (&mut *flights, PerThread(Drags::default()))),
                    if direct && !is_parent {
                        transforms.bypass_change_detection()
                    } else {
                        &mut transforms
                    },
                    outcomes,
                    |(((_, chunks), traits), (flights, drags)), row, transforms| match traits {
                        None => fast(&state.settings, &mut flights[row..], transforms, dt),
                        Some(traits) => fast_with_traits(
                            &state.settings,
                            (&chunks[row..], &traits[row..], &mut drags.0),
                            &mut flights[row..],
                            transforms,
                            dt,
                        ),
                    },
                    |(((entities, chunks), traits), (flights, _)), row, transform, outcomes| {
                        let (entity, chunk, flight) =
                            (entities[row], &chunks[row], &mut flights[row]);
                        let traits = traits.map(|traits| &traits[row]);
                        plain(
                            Flyer { entity, chunk, traits, flight, transform, frame },
                            state,
                            dt,
                            outcomes,
                        );
                    },
                );
            }
        } else {
            // Bevy gives no slices if the game has a sparse-set disabling component.
            for ((entity, chunk, traits), mut flight, mut transform, is_parent) in &mut flying {
                let (flight, transform) =
                    (&mut *flight, transform_to_move(&mut transform, direct && !is_parent));
                plain(
                    Flyer { entity, chunk, traits, flight, transform, frame },
                    state,
                    dt,
                    outcomes,
                );
            }
        }
        self.frames.update(self.children, &self.chunks.p2());
        for ((entity, chunk, traits), mut flight, mut transform, child_of) in &mut self.chunks.p1()
        {
            let (flight, transform, frame) =
                (&mut *flight, &mut *transform, self.frames.get(Some(child_of)));
            plain(Flyer { entity, chunk, traits, flight, transform, frame }, state, dt, outcomes);
        }
        if direct {
            // Before the outcomes, while the chunks that have come to rest still have their `Flight`.
            self.commands.run_system_cached(write_global_transforms::<Flight>);
        }
        apply_outcomes(outcomes, &mut self.commands, &mut self.landings);
    }
}
