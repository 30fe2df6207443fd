//! Hands cut pieces to avian2d, each with its own shape. `walls.rs` does the same for avian3d.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;

/// An observer. Pieces then fall under avian's `Gravity`, and their lifetimes and budget still apply.
pub fn hand_over_piece(
    add: On<Add, ChunkShape>,
    pieces: Query<(&ChunkShape, Option<&Flight>)>,
    settings: Res<BlastSettings>,
    mut commands: Commands,
) {
    if let Ok((shape, flight)) = pieces.get(add.entity)
        && let Some(collider) =
            Collider::convex_hull(shape.points().iter().map(|it| it.xy()).collect())
    {
        let mut piece = commands.entity(add.entity);
        piece.insert(collider);
        // One from a saved game has its body already.
        if let Some(flight) = flight {
            let velocity = LinearVelocity(settings.space.to_world(flight.velocity).xy());
            piece.remove::<Flight>().insert((
                RigidBody::Dynamic,
                velocity,
                AngularVelocity(flight.spin.z),
            ));
        }
    }
}
