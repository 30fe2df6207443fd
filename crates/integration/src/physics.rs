//! Hands rocks and chunks to avian2d.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

/// An observer: rocks collide with each other, and the field still culls and replaces them.
pub fn hand_over_rock(add: On<Add, Rock>, rocks: Query<(&Rock, &Drift)>, mut commands: Commands) {
    let Ok((rock, drift)) = rocks.get(add.entity) else { return };
    commands.entity(add.entity).remove::<Drift>().insert((
        (RigidBody::Dynamic, Collider::circle(rock.radius), GravityScale(0.)),
        (LinearVelocity(drift.velocity.xy()), AngularVelocity(drift.spin.z)),
        (Restitution::new(1.), Friction::ZERO),
    ));
}

/// An observer: chunks bounce off walls, and their lifetimes and budget still apply.
pub fn hand_over_chunk(
    add: On<Add, Chunk>,
    chunks: Query<(&Chunk, &Flight)>,
    settings: Res<BlastSettings>,
    mut commands: Commands,
) {
    let Ok((chunk, flight)) = chunks.get(add.entity) else { return };
    let velocity = settings.space.to_world(flight.velocity).xy();
    commands.entity(add.entity).remove::<Flight>().insert((
        (RigidBody::Dynamic, Collider::circle(chunk.radius), Restitution::new(0.5)),
        (LinearVelocity(velocity), AngularVelocity(flight.spin.z)),
    ));
}
