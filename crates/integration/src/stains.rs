//! Drops of paint that leave marks on what they hit, in 2D.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;

/// The `kind` of the chunks that stain.
pub const PAINT: u32 = 1;
/// Their `chunk_radius`.
pub const RADIUS: f32 = 3.;
/// How many of the newest marks stay.
pub const MOST: usize = 500;

/// A mark.
#[derive(Component)]
pub struct Stain;

/// Turns each drop into a mark as it lands.
pub fn plugin(app: &mut App) {
    app.add_systems(Update, stain);
}

fn stain(
    mut commands: Commands,
    mut landings: MessageReader<ChunkLanded>,
    mut stains: Local<VecDeque<Entity>>,
) {
    for landed in landings.read().filter(|landed| landed.kind == PAINT) {
        commands.entity(landed.entity).try_despawn();
        let mark = Sprite::from_color(Color::srgb(0.7, 0.1, 0.2), Vec2::new(14., 4.));
        let pose = Transform::from_translation(landed.position - landed.normal * RADIUS)
            .with_rotation(Quat::from_rotation_arc_2d(Vec2::Y, landed.normal.xy()));
        stains.push_back(commands.spawn((Stain, mark, pose)).id());
    }
    let surplus = stains.len().saturating_sub(MOST);
    for old in stains.drain(..surplus) {
        commands.entity(old).try_despawn();
    }
}
