//! Hands rocks and chunks to avian2d.
//!
//! Those that come from a saved world have avian's velocities already, and no `Drift` or `Flight`.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

/// Hands over both. Add it with `PhysicsPlugins`.
pub fn plugin(app: &mut App) {
    app.add_observer(hand_over_rock).add_observer(hand_over_chunk);
    // For Bevy's own world serialization.
    app.register_type::<LinearVelocity>().register_type::<AngularVelocity>();
}

/// An observer: rocks collide with each other, and the field still culls and replaces them.
pub fn hand_over_rock(
    add: On<Add, Rock>,
    rocks: Query<(&Rock, Option<&Drift>)>,
    mut commands: Commands,
) {
    let Ok((rock, drift)) = rocks.get(add.entity) else { return };
    let mut body = commands.entity(add.entity);
    if let Some(drift) = drift {
        body.remove::<Drift>()
            .insert((LinearVelocity(drift.velocity.xy()), AngularVelocity(drift.spin.z)));
    }
    body.insert((RigidBody::Dynamic, Collider::circle(rock.radius), GravityScale(0.)))
        .insert((Restitution::new(1.), Friction::ZERO));
}

/// An observer: chunks bounce off walls, and their lifetimes and budget still apply.
///
/// They now fall under avian's `Gravity`, so set that to match `BlastSettings::gravity`.
pub fn hand_over_chunk(
    add: On<Add, Chunk>,
    chunks: Query<(&Chunk, Option<&Flight>)>,
    settings: Res<BlastSettings>,
    mut commands: Commands,
) {
    let Ok((chunk, flight)) = chunks.get(add.entity) else { return };
    let mut body = commands.entity(add.entity);
    if let Some(flight) = flight {
        let velocity = settings.space.to_world(flight.velocity).xy();
        body.remove::<Flight>().insert((LinearVelocity(velocity), AngularVelocity(flight.spin.z)));
    }
    body.insert((RigidBody::Dynamic, Collider::circle(chunk.radius), Restitution::new(0.5)));
}
