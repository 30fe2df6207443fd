//! What the game asks of the plugin. Requests are taken at once, even while the simulation is gated.

use bevy::{
    ecs::{
        entity::EntityHashSet,
        entity_disabling::{DefaultQueryFilters, Disabled},
        world::DeferredWorld,
    },
    prelude::*,
};

use crate::{
    Blast, BlastState, Blastable, Chunk, Flight, Shattered, ShiftOrigin,
    burst::{Burst, pose, report},
    expiry::despawn_all,
};

/// Shatters one victim, tough or not, whatever the blast's reach and mask.
///
/// The victim gets [`Shattered`] and loses [`Blastable`] at once, so the game may despawn,
/// disable or reuse it on the next line. When the plugin next runs it launches the chunks and
/// despawns the victim, unless that is kept, disabled or `Blastable` again.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Shatter {
    /// The victim. Nothing happens if it is not `Blastable`.
    pub entity: Entity,
    /// The source, speed and angles that its chunks are launched with.
    pub blast: Blast,
}

impl Shatter {
    /// Shatters `victim` as `blast` would.
    pub fn new(victim: Entity, blast: Blast) -> Self {
        Self { entity: victim, blast }
    }
}

/// Throws chunks from a point, with no victim.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ThrowChunks {
    /// Where they start, in the world.
    pub position: Vec3,
    /// The chunks.
    pub blastable: Blastable,
    /// The source, speed and angles that they are launched with. It hits nothing.
    pub blast: Blast,
    /// A world velocity that they inherit, in units/s. Default: zero.
    pub velocity: Vec3,
    /// The world y that they land on. Default: [`BlastSettings::floor`](crate::BlastSettings::floor).
    pub floor: Option<f32>,
}

impl ThrowChunks {
    /// Throws the chunks that `blast` would make of `blastable` at `position`.
    pub fn new(position: Vec3, blastable: Blastable, blast: Blast) -> Self {
        Self { position, blastable, blast, velocity: Vec3::ZERO, floor: None }
    }

    /// Sets [`velocity`](Self::velocity).
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`floor`](Self::floor).
    pub fn with_floor(self, floor: f32) -> Self {
        Self { floor: Some(floor), ..self }
    }
}

/// Despawns every chunk and drops every waiting blast, at once. It leaves no remains.
#[derive(Event, Clone, Debug, Default)]
pub struct ClearChunks;

/// The victims whose `Shattered` observers may be running, and must not shatter them again.
/// It is empty between commands, so it is not state.
#[derive(Resource, Default)]
pub(crate) struct Shattering(pub EntityHashSet);

pub(crate) fn plugin(app: &mut App) {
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
    let Some(burst) =
        pose(&world, entity).and_then(|pose| Burst::of(&world, entity, pose.translation(), &blast))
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

/// Despawns the victims of `Shatter` that the game has not dealt with itself.
pub(crate) fn despawn_shattered(world: &mut World, bursts: &[Burst]) {
    for victim in
        bursts.iter().filter(|burst| !burst.blastable.keep).filter_map(|burst| burst.victim)
    {
        if world.get_entity(victim).is_ok_and(|victim| !is_taken_back(world, victim)) {
            world.despawn(victim);
        }
    }
}

fn is_taken_back(world: &World, victim: EntityRef) -> bool {
    // A pool may have a disabling component of its own.
    let mut disabling = world.resource::<DefaultQueryFilters>().disabling_ids();
    victim.contains::<Blastable>() || disabling.any(|id| victim.contains_id(id))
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
