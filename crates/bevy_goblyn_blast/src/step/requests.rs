//! Takes the game's requests. These observers work even while the simulation is gated.

use bevy::{
    ecs::{entity_disabling::Disabled, world::DeferredWorld},
    prelude::*,
};
use bevy_rubble_core::{ShiftOrigin, internal::geometry::pose_in};

use super::{
    expiry::despawn_all,
    shatter::{Shattering, despawn_shattered, report, take_burst},
};
use crate::model::{
    Blast, BlastState, Blastable, Burst, Chunk, ClearChunks, Flight, Shatter, Shattered,
    ThrowChunks,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Shattering>()
        .add_observer(queue_blast)
        .add_observer(shatter)
        .add_observer(throw)
        .add_observer(clear)
        .add_observer(shift);
}

fn queue_blast(blast: On<Blast>, mut state: ResMut<BlastState>) {
    match blast.validate() {
        Err(error) => error!("Blast ignored: {error}"),
        Ok(()) if state.admits() => state.blasts.push(blast.clone()),
        Ok(()) => {}
    }
}

fn shatter(request: On<Shatter>, mut world: DeferredWorld) {
    let Shatter { entity, blast } = request.clone();
    if let Err(error) = blast.validate() {
        return error!("Shatter ignored: {error}");
    }
    let Some(burst) = pose_in(&world, entity)
        .and_then(|pose| take_burst(&world, entity, pose.translation(), &blast))
    else {
        return;
    };
    if let Err(error) = burst.validate() {
        return world.commands().queue(report(entity, error));
    }
    if !(world.resource_mut::<BlastState>().admits()
        && world.resource_mut::<Shattering>().0.insert(entity))
    {
        return;
    }
    let position = burst.position;
    world.resource_mut::<BlastState>().bursts.push(burst);
    let mut commands = world.commands();
    commands.trigger(Shattered { entity, position, blast });
    commands.entity(entity).try_remove::<Blastable>();
    commands
        .queue(move |world: &mut World| _ = world.resource_mut::<Shattering>().0.remove(&entity));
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

fn clear(_: On<ClearChunks>, mut commands: Commands, mut state: ResMut<BlastState>) {
    let bursts = state.clear();
    commands.queue(move |world: &mut World| {
        despawn_shattered(world, &bursts);
        let mut chunks = world.query_filtered::<Entity, (With<Chunk>, Allow<Disabled>)>();
        let chunks = chunks.iter(world).collect();
        despawn_all(world, chunks);
    });
}

fn shift(
    shift: On<ShiftOrigin>,
    mut state: ResMut<BlastState>,
    mut flights: Query<&mut Flight, Allow<Disabled>>,
) {
    if shift.validate().is_err() {
        return;
    }
    let (offset, space) = (shift.offset, state.settings.space);
    // Heights are measured from the floor, so the floor takes the vertical part.
    let rise = if space.has_floor() { offset.y } else { 0. };
    for mut flight in &mut flights {
        flight.position += space.to_ground(offset - Vec3::Y * rise);
        flight.floor += rise;
    }
    state.blasts.iter_mut().for_each(|blast| blast.source += offset);
    for burst in &mut state.bursts {
        burst.blast.source += offset;
        burst.position += offset;
        burst.sprite.translation += offset;
        burst.floor = burst.floor.map(|floor| floor + offset.y);
    }
    state.depth_is_stale = true;
}
