//! Stamps chunks that leave the simulation into the ground.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_rubble_core::{
    Piece, Remains, ShiftOrigin,
    internal::{
        Billboard, Drawn, Loaded, LookClock, LookStep, PieceMesh, Poses, Visibilities, Warnings,
    },
};

use super::settings::ChunkLooks;
use crate::model::{BlastState, Chunk, Resting, Retiring};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(stamp)
        .add_observer(shift)
        .add_observer(clear)
        .add_systems(PostUpdate, follow_settings.in_set(LookStep::Draw));
}

fn follow_settings(remains: Option<ResMut<Remains>>, looks: Res<ChunkLooks>) {
    if let Some(mut remains) = remains {
        let Remains { max_pieces, stamps, .. } = remains.bypass_change_detection();
        stamps.keep_newest(*max_pieces as usize);
        stamps.layers = looks.named_layers().cloned();
    }
}

type LiesFlat = (With<Resting>, With<Drawn<Chunk>>, Without<PieceMesh>, Without<Billboard>);

fn stamp(
    retiring: On<Retiring>,
    remains: Option<ResMut<Remains>>,
    state: Res<BlastState>,
    clock: Res<LookClock>,
    chunks: Query<(&Chunk, &Piece, Option<&RenderLayers>), LiesFlat>,
    warnings: Res<Warnings>,
    poses: Poses,
    visibilities: Visibilities,
) {
    let Some(mut remains) = remains else { return };
    warnings.once_if(
        !state.settings.space.is_flat(),
        "Remains do nothing, since BlastSettings' `space` is 3D.",
    );
    for &entity in &retiring.0 {
        if let Ok((chunk, piece, layers)) = chunks.get(entity)
            && let ending = f64::from(chunk.shrink.max(chunk.fade))
            && (ending == 0. || state.clock < chunk.deadline - ending)
            && !piece.detail.is_additive
            && !visibilities.is_hidden(entity)
            && let Some(pose) = poses.get(entity)
        {
            remains.stamps.push(piece, clock.0, &pose, layers.unwrap_or_default());
        }
    }
    let most = remains.max_pieces as usize;
    remains.stamps.keep_newest(most);
}

fn shift(shift: On<ShiftOrigin>, remains: Option<ResMut<Remains>>) {
    if let (Some(mut remains), Ok(())) = (remains, shift.validate()) {
        remains.stamps.shift(shift.offset.xy());
    }
}

/// They are not saved, so these are of another game.
fn clear(_: On<Loaded>, remains: Option<ResMut<Remains>>) {
    if let Some(mut remains) = remains {
        remains.clear();
    }
}
