//! Stamps chunks that leave the simulation into the ground.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_rubble_core::{
    Piece, ShiftOrigin,
    internal::{
        batch::{Mirrors, PageSource},
        checks::Warnings,
        geometry::Poses,
        looks::{Batching, Billboard, Drawn, LookClock, LookStep, PieceMesh, Visibilities},
    },
};

use super::{settings::ChunkLooks, stamps::Stamps};
use crate::model::{BlastState, Chunk, Resting, Retiring};

/// Insert it, and resting chunks that expire or lose their place in the budget stay on the
/// ground as pictures, at almost no cost. Those that shrink or fade away leave nothing.
///
/// Remains are only a look: they are not entities and are not saved. They need
/// [`BatchPlugin`](crate::BatchPlugin).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// // Up to 200,000 pieces, behind everything at z = 0.
/// App::new().insert_resource(Remains::new(200_000, -1.));
/// ```
#[derive(Resource)]
pub struct Remains {
    /// The budget. Over it, the oldest pieces go. Each takes about 180 bytes, and 110 on the GPU.
    pub max_pieces: u32,
    /// The z that they are drawn at.
    pub z: f32,
    stamps: Stamps,
}

impl Remains {
    /// Keeps up to `max_pieces`, drawn at `z`.
    pub fn new(max_pieces: u32, z: f32) -> Self {
        Self { max_pieces, z, stamps: default() }
    }

    /// How many pieces lie on the ground.
    pub fn count(&self) -> usize {
        self.stamps.count()
    }

    /// Removes every piece.
    pub fn clear(&mut self) {
        self.stamps = default();
    }

    fn trim(&mut self) {
        self.stamps.keep_newest(self.max_pieces as usize);
    }
}

pub(super) fn plugin(app: &mut App) {
    let unbatched = resource_added::<Remains>.and_then(not(resource_exists::<Batching>));
    let report =
        || error!("Remains are not drawn without BatchPlugin: add it after DefaultPlugins.");
    app.insert_resource(PageSource(copy_pages))
        .add_observer(stamp)
        .add_observer(shift)
        .add_systems(
            PostUpdate,
            (report.run_if(unbatched), follow_budget).chain().in_set(LookStep::Draw),
        );
}

fn copy_pages(world: &World, mirrors: &mut Mirrors) {
    if let Some(remains) = world.get_resource::<Remains>() {
        let layers = world.get_resource::<ChunkLooks>().and_then(ChunkLooks::named_layers);
        remains.stamps.copy_to(mirrors, if remains.z.is_finite() { remains.z } else { 0. }, layers);
    }
}

fn follow_budget(remains: Option<ResMut<Remains>>) {
    if let Some(mut remains) =
        remains.filter(|remains| remains.count() > remains.max_pieces as usize)
    {
        remains.trim();
    }
}

fn stamp(
    retiring: On<Retiring>,
    remains: Option<ResMut<Remains>>,
    (state, clock): (Res<BlastState>, Res<LookClock>),
    chunks: Query<
        (&Chunk, &Piece, Option<&RenderLayers>),
        (With<Resting>, With<Drawn<Chunk>>, Without<PieceMesh>, Without<Billboard>),
    >,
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
    remains.trim();
}

fn shift(shift: On<ShiftOrigin>, remains: Option<ResMut<Remains>>) {
    if let (Some(mut remains), Ok(())) = (remains, shift.validate()) {
        remains.stamps.shift(shift.offset.xy());
    }
}
