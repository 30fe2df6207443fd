//! Ground shadows: each flying chunk's outline, in black, where it would be at no height.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{component::ComponentIdFor, query::QueryData},
    prelude::*,
    sprite::Anchor,
};
use bevy_rubble_core::{
    Piece,
    internal::{Drawn, Poses, Shadow, ShadowStyle, Visibilities},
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
    for (flight, mut shadow) in flying.iter_mut() {
        shadow.0 = flight.position.z;
    }
}

#[derive(QueryData)]
pub(super) struct Caster {
    entity: Entity,
    flight: &'static Flight,
    piece: &'static Piece,
    sprite: &'static Sprite,
    anchor: &'static Anchor,
    layers: Option<&'static RenderLayers>,
}

type Casters<'w, 's> = (Query<'w, 's, Caster, With<Drawn<Chunk>>>, Poses<'w, 's>);
type Shown<'a> = (Entity, &'a mut Sprite, &'a mut Anchor, &'a mut Transform, &'a mut RenderLayers);

#[derive(Bundle)]
pub(super) struct SpriteShadow {
    sprite: Sprite,
    anchor: Anchor,
    pose: Transform,
    layers: RenderLayers,
}

/// `wanted` is scratch space.
pub(super) fn place_sprite_shadows(
    mut commands: Commands,
    style: Res<ShadowStyle>,
    visibilities: Visibilities,
    mut queries: ParamSet<(Casters, Query<Shown, With<ShadowSprite>>)>,
    mut wanted: Local<Vec<SpriteShadow>>,
) {
    let (chunks, poses) = queries.p0();
    for chunk in chunks.iter().take_while(|_| style.darkness > 0.) {
        if !chunk.piece.detail.is_additive
            && !visibilities.is_hidden(chunk.entity)
            && let Some(mut pose) = poses.transform(chunk.entity)
        {
            pose.translation.y -= chunk.flight.position.z;
            pose.translation.z = style.z(pose.translation.z);
            let color = Color::BLACK.with_alpha(chunk.sprite.color.alpha() * style.darkness);
            let sprite = Sprite { color, ..chunk.sprite.clone() };
            let layers = chunk.layers.cloned().unwrap_or_default();
            wanted.push(SpriteShadow { sprite, anchor: *chunk.anchor, pose, layers });
        }
    }

    let mut wanted = wanted.drain(..);
    for (entity, mut sprite, mut anchor, mut pose, mut layers) in &mut queries.p1() {
        let Some(shadow) = wanted.next() else {
            commands.entity(entity).try_despawn();
            continue;
        };
        *sprite = shadow.sprite;
        *anchor = shadow.anchor;
        *pose = shadow.pose;
        layers.set_if_neq(shadow.layers);
    }
    for shadow in wanted {
        commands.spawn((ShadowSprite, shadow));
    }
}
