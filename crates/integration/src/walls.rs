//! Walls and debris in avian3d: pieces that pile up as rigid bodies, and a collider that has its wall's holes.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;

/// Adds both.
pub fn plugin(app: &mut App) {
    app.add_observer(hand_over_piece).add_observer(follow_remainder);
}

/// Pieces then fall under avian's `Gravity`, and their lifetimes and budget still apply.
fn hand_over_piece(
    add: On<Add, ChunkShape>,
    pieces: Query<(&ChunkShape, Option<&Flight>)>,
    settings: Res<BlastSettings>,
    mut commands: Commands,
) {
    let Ok((shape, flight)) = pieces.get(add.entity) else { return };
    let Some(collider) = Collider::convex_hull(shape.points().into()) else { return };
    let mut piece = commands.entity(add.entity);
    piece.insert(collider);
    // One from a saved game has its body already.
    if let Some(flight) = flight {
        let velocity = LinearVelocity(settings.space.to_world(flight.velocity));
        piece.remove::<Flight>().insert((
            RigidBody::Dynamic,
            velocity,
            AngularVelocity(flight.spin),
        ));
    }
}

/// The `Remainder` is inserted anew at each loss, and by a load.
fn follow_remainder(
    insert: On<Insert, Remainder>,
    walls: Query<&Remainder>,
    mut commands: Commands,
) {
    let Ok(remainder) = walls.get(insert.entity) else { return };
    let hulls = remainder.outlines().filter_map(|outline| Collider::convex_hull(outline.into()));
    let hulls: Vec<_> = hulls.map(|hull| (Vec3::ZERO, Quat::IDENTITY, hull)).collect();
    if !hulls.is_empty() {
        commands.entity(insert.entity).try_insert(Collider::compound(hulls));
    }
}
