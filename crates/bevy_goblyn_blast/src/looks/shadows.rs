//! Ground shadows: each flying chunk's outline, in black, where it would be at no height.

use bevy::{camera::visibility::RenderLayers, prelude::*, sprite::Anchor};
use bevy_rubble_core::{Piece, internal::looks::sprite_of};

use super::settings::ChunkLooks;
use crate::{
    law::BlastSpace,
    model::{BlastState, Flight},
};

/// How far behind the chunks their shadows are.
const BEHIND: f32 = 0.01;

/// A sprite that shows some chunk's shadow. Shadows are all black, so which one doesn't matter.
#[derive(Component)]
pub(crate) struct Shadow;

/// The shadows' opacity, if there are any. Other views show height without them.
pub(crate) fn darkness(looks: &ChunkLooks, state: &BlastState) -> Option<f32> {
    (state.settings.space == BlastSpace::TopDown && looks.shadow > 0.)
        .then_some(looks.shadow.min(1.))
}

pub(crate) fn place_shadows(
    mut commands: Commands,
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    chunks: Query<(&Piece, &Flight, &Transform, &Visibility), (With<Sprite>, Without<Shadow>)>,
    mut shadows: Query<
        (Entity, &mut Sprite, &mut Anchor, &mut Transform, &mut RenderLayers),
        With<Shadow>,
    >,
) {
    let mut spare = shadows.iter_mut();
    if let Some(darkness) = darkness(&looks, &state) {
        for (piece, flight, transform, _) in chunks.iter().filter(|row| row.3 != Visibility::Hidden)
        {
            let (mut sprite, anchor) = sprite_of(piece);
            sprite.color = Color::BLACK.with_alpha(sprite.color.alpha() * darkness);
            let Vec3 { x, y, z } = transform.translation;
            let z = state.settings.depth.map_or(z, |depth| depth.min) - BEHIND;
            let pose = transform.with_translation(Vec3::new(x, y - flight.position.z, z));
            match spare.next() {
                Some(mut shadow) => {
                    (*shadow.1, *shadow.2, *shadow.3) = (sprite, anchor, pose);
                    shadow.4.set_if_neq(looks.render_layers.clone());
                }
                None => {
                    _ = commands.spawn((Shadow, sprite, anchor, pose, looks.render_layers.clone()))
                }
            }
        }
    }
    spare.for_each(|(entity, ..)| commands.entity(entity).try_despawn());
}
