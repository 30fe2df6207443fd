//! Takes the game's requests. These observers work even while the simulation is gated.

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_rubble_core::{
    ShiftOrigin,
    internal::{
        entities::{despawn_all, entities_with},
        geometry::pose_in,
    },
};

use super::shatter::{announce, despawn_shattered, report, take_burst};
use crate::model::{
    Blast, BlastState, Burst, Chunk, ClearChunks, Flight, HeightTerrain, PackedBurst, Shatter,
    Shattering, TerrainPath, ThrowChunks, TileTerrain,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(queue_blast)
        .add_observer(shatter)
        .add_observer(throw)
        .add_observer(clear)
        .add_observer(shift);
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
    let Some(burst) = pose_in(&world, entity)
        .and_then(|pose| take_burst(&world, entity, pose.translation(), &blast))
    else {
        return;
    };
    if let Err(error) = burst.validate() {
        return world.commands().queue(report(entity, error));
    }
    if !(world.resource_mut::<BlastState>().admits()
        && world.resource_mut::<Shattering>().victims.insert(entity))
    {
        return;
    }
    let position = burst.position;
    world.resource_mut::<BlastState>().bursts.push(burst);
    world.commands().queue(move |world: &mut World| announce(world, (entity, position, blast)));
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
    let bursts = PackedBurst::pack_sorted(state.clear());
    commands.queue(move |world: &mut World| {
        despawn_shattered(world, &bursts);
        despawn_all::<Chunk>(world, &entities_with::<Chunk>(world));
    });
}

fn shift(shift: On<ShiftOrigin>, mut world: DeferredWorld) {
    if shift.validate().is_err() {
        return;
    }
    let (offset, space) = (shift.offset, world.resource::<BlastState>().settings.space);
    // Heights are measured from the floor, so the floor takes the vertical part.
    let rise = if space.has_floor() { offset.y } else { 0. };
    let along = space.to_ground(offset - Vec3::Y * rise);
    for chunk in entities_with::<Flight>(&world) {
        if let Some(mut flight) = world.get_mut::<Flight>(chunk) {
            flight.position += along;
            flight.floor += rise;
        }
        if let Some(mut path) = world.get_mut::<TerrainPath>(chunk) {
            path.0.shift(along);
        }
    }
    if let Some(mut tiles) = world.get_resource_mut::<TileTerrain>() {
        tiles.shift(offset);
    }
    if let Some(mut heights) = world.get_resource_mut::<HeightTerrain>() {
        heights.bypass_change_detection().shift(offset);
    }
    let state = world.resource_mut::<BlastState>().into_inner();
    state.blasts.iter_mut().chain(&mut state.links).for_each(|blast| blast.source += offset);
    for burst in &mut state.bursts {
        burst.blast.source += offset;
        burst.position += offset;
        burst.sprite.translation += offset;
        burst.floor = burst.floor.map(|floor| floor + offset.y);
    }
    state.depth_is_stale = true;
}
