//! Ground shadows: each flying chunk's outline, in black, where it would be at no height.

use bevy::{
    camera::visibility::RenderLayers, ecs::component::ComponentIdFor, prelude::*, sprite::Anchor,
};
use bevy_rubble_core::Piece;
use bevy_rubble_core::internal::{
    geometry::{Poses, with_depth},
    looks::{Drawn, Shadow, ShadowStyle, Visibilities},
};

use super::settings::ChunkLooks;
use crate::{
    law::BlastSpace,
    model::{BlastState, Chunk, Flight},
};

/// A sprite that shows some chunk's shadow. Shadows are all black, so which one doesn't matter.
#[derive(Component)]
pub(super) struct ShadowSprite;

pub(super) fn set_style(
    looks: Res<ChunkLooks>,
    state: Res<BlastState>,
    flight: ComponentIdFor<Flight>,
    mut style: ResMut<ShadowStyle>,
) {
    // Other views show height without them.
    let has_shadows = state.settings.space == BlastSpace::TopDown && looks.shadow > 0.;
    style.set_if_neq(ShadowStyle {
        darkness: if has_shadows { looks.shadow.min(1.) } else { 0. },
        behind: state.settings.depth.map(|depth| depth.min),
        caster: Some(flight.get()),
    });
}

pub(super) fn place_batched_shadows(mut flying: Query<(&Flight, &mut Shadow)>) {
    flying.iter_mut().for_each(|(flight, mut shadow)| shadow.0 = flight.position.z);
}

/// `wanted` is scratch space.
pub(super) fn place_sprite_shadows(
    mut commands: Commands,
    style: Res<ShadowStyle>,
    visibilities: Visibilities,
    mut queries: ParamSet<(
        (
            Query<
                (
                    Entity,
                    (&Flight, &Piece),
                    &Sprite,
                    &Anchor,
                    &Transform,
                    Option<&RenderLayers>,
                    Has<ChildOf>,
                ),
                With<Drawn<Chunk>>,
            >,
            Poses,
        ),
        Query<
            (Entity, &mut Sprite, &mut Anchor, &mut Transform, &mut RenderLayers),
            With<ShadowSprite>,
        >,
    )>,
    mut wanted: Local<Vec<(Sprite, Anchor, Transform, RenderLayers)>>,
) {
    let (chunks, poses) = queries.p0();
    let chunks = chunks.iter().take_while(|_| style.darkness > 0.);
    for (chunk, (flight, piece), sprite, &anchor, &transform, layers, is_child) in chunks {
        if !piece.detail.is_additive && !visibilities.is_hidden(chunk) {
            let in_world = is_child.then(|| poses.get(chunk)).flatten();
            let mut pose = in_world.map_or(transform, |pose| {
                GlobalTransform::from(with_depth(pose)).compute_transform()
            });
            pose.translation.y -= flight.position.z;
            pose.translation.z = style.z(pose.translation.z);
            let color = Color::BLACK.with_alpha(sprite.color.alpha() * style.darkness);
            wanted.push((
                Sprite { color, ..sprite.clone() },
                anchor,
                pose,
                layers.cloned().unwrap_or_default(),
            ));
        }
    }

    let mut wanted = wanted.drain(..);
    for (entity, mut sprite, mut anchor, mut pose, mut layers) in &mut queries.p1() {
        match wanted.next() {
            Some(shadow) => {
                (*sprite, *anchor, *pose) = (shadow.0, shadow.1, shadow.2);
                layers.set_if_neq(shadow.3);
            }
            None => commands.entity(entity).try_despawn(),
        }
    }
    wanted.for_each(|shadow| _ = commands.spawn((ShadowSprite, shadow)));
}
