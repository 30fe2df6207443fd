//! Takes the game's requests. These observers work even while the simulation is gated.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{
    ShiftOrigin,
    internal::{
        Loaded, Loads, Particles, check_vector, despawn_all, edit_all, entities_with, pose_in,
        prepare_despawns, sort_by_place,
    },
};

use super::{
    chip,
    outcomes::take_off,
    shatter::{doomed, remove_victim, take_burst},
    slice,
    victims::Victim,
};
use crate::{
    law::BlastSpace,
    model::{
        Blast, BlastState, Burst, Chunk, ClearChunks, Flight, PushChunk, RequestKind, Shatter,
        Shattering, ThrowChunks, Tracker,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(queue_blast)
        .add_observer(shatter)
        .add_observer(chip::on_request)
        .add_observer(slice::on_request)
        .add_observer(throw)
        .add_observer(push)
        .add_observer(clear)
        .add_observer(shift)
        .add_observer(clear_particles::<ClearChunks>)
        .add_observer(clear_particles::<Loaded>);
}

fn queue_blast(blast: On<Blast>, mut state: ResMut<BlastState>, shattering: Res<Shattering>) {
    match blast.validate() {
        Err(error) => error!("Blast ignored: {error}"),
        Ok(()) if !state.admits() => {}
        Ok(()) if shattering.firing || shattering.depth > 0 => state.links.push(blast.clone()),
        Ok(()) => state.blasts.push(blast.clone()),
    }
}

fn shatter(request: On<Shatter>, mut world: DeferredWorld) {
    let Shatter { entity, blast } = request.clone();
    if let Err(error) = blast.validate() {
        return error!("Shatter ignored: {error}");
    }
    let victim = world.get_entity(entity).ok().and_then(|entity| Victim::of(&world, entity));
    if world.resource::<Loads>().await_art && victim.is_some_and(|victim| victim.blastable.is_cut())
    {
        return world.resource_mut::<BlastState>().hold(entity, blast, RequestKind::Shatter);
    }
    let position = pose_in(&world, entity).map(|pose| pose.translation());
    if let Some(burst) =
        position.and_then(|position| take_burst(&world, entity, position, &blast, None))
    {
        super::shatter::request(&mut world, entity, burst);
    }
}

fn throw(request: On<ThrowChunks>, mut state: ResMut<BlastState>) {
    let ThrowChunks { position, blastable, blast, velocity, floor } = request.clone();
    let sprite = Transform::from_translation(position);
    let burst = Burst { blast, blastable, position, velocity, floor, sprite, ..default() };
    match burst.blast.validate().and_then(|()| burst.validate()) {
        Err(error) => error!("ThrowChunks ignored: {error}"),
        Ok(()) if state.admits() => state.bursts.push(burst),
        Ok(()) => {}
    }
}

fn push(request: On<PushChunk>, mut commands: Commands) {
    let PushChunk { entity, velocity } = request.clone();
    if let Err(error) = check_vector("velocity", velocity) {
        return error!("PushChunk ignored: {error}");
    }
    commands.queue(move |world: &mut World| {
        let settings = world.resource::<BlastState>().settings.clone();
        let velocity = if settings.space == BlastSpace::TopDown {
            velocity
        } else {
            settings.space.to_ground(velocity)
        };
        if let Some(mut flight) = world.get_mut::<Flight>(entity) {
            flight.velocity += velocity;
        } else if let Some(resting) = world.get(entity)
            && let Some(pose) = pose_in(world, entity)
        {
            let flight =
                Flight { velocity, ..Flight::leaving(pose.translation(), resting, &settings) };
            take_off(world.entity_mut(entity), flight);
        }
    });
}

fn clear(_: On<ClearChunks>, mut commands: Commands, mut state: ResMut<BlastState>) {
    let mut bursts = state.clear();
    commands.queue(move |world: &mut World| {
        sort_by_place(&mut bursts, |burst| burst.position);
        prepare_despawns::<Transform>(world, doomed(&bursts));
        for burst in &bursts {
            burst.shattered().and_then(|victim| {
                remove_victim(world, victim, burst.blastable.keep, &burst.blast)
            });
        }
        world.resource_mut::<BlastState>().clear();
        despawn_all::<Chunk>(world, &entities_with::<Chunk>(world));
    });
}

fn clear_particles<E: Event>(_: On<E>, particles: Option<ResMut<Particles>>) {
    if let Some(mut particles) = particles {
        particles.clear();
    }
}

fn shift(shift: On<ShiftOrigin>, mut world: DeferredWorld) {
    if shift.validate().is_err() {
        return;
    }
    let offset = shift.offset;
    let space = world.resource::<BlastState>().settings.space;
    edit_all(&mut world, |flight: &mut Flight| {
        flight.position += space.along_ground(offset);
        flight.floor += if space.has_floor() { offset.y } else { 0. };
    });
    edit_all(&mut world, |tracker: &mut Tracker| tracker.shift(offset));

    if let Some(mut particles) = world.get_resource_mut::<Particles>() {
        particles.shift(offset);
    }

    let state = world.resource_mut::<BlastState>().into_inner();
    state.origin += offset.as_dvec3();
    let held = state.held.iter_mut().map(|request| &mut request.blast);
    for blast in state.blasts.iter_mut().chain(&mut state.links).chain(held) {
        blast.source += offset;
    }
    for burst in &mut state.bursts {
        burst.blast.source += offset;
        burst.position += offset;
        burst.sprite.translation += offset;
        burst.floor = burst.floor.map(|floor| floor + offset.y);
    }
    state.depth_is_stale = true;
}
