//! How chunks are drawn. Looks read the simulation, which asks them for nothing but a victim's
//! appearance.

pub(crate) mod appearance;
mod chunks;
mod particles;
pub(crate) mod plain;
#[cfg(feature = "batch")]
mod remains;
pub(crate) mod settings;
mod shadows;
#[cfg(feature = "pbr")]
pub(crate) mod substance;

use bevy::prelude::*;
use bevy_rubble_core::{
    StateRole::Art,
    StateVisitor,
    internal::{LookClock, LookStep, Particles, draw, register_shared},
};

use crate::model::{BlastState, Chunk, ChunkArt};

pub(crate) fn plugin(app: &mut App) {
    let paint = particles::paint_particles.run_if(resource_exists::<Particles>);
    let pieces = (shadows::set_style, draw::<Chunk>(app.world_mut()), paint, set_clock);
    let shadows = (shadows::place_sprite_shadows, shadows::place_batched_shadows);
    register_shared::<appearance::Appearance>(app);
    app.init_resource::<settings::ChunkLooks>().add_systems(
        PostUpdate,
        (
            pieces.chain_ignore_deferred().in_set(LookStep::Chunks),
            shadows.chain_ignore_deferred().in_set(LookStep::Follow),
        ),
    );
    #[cfg(feature = "batch")]
    app.add_plugins(remains::plugin);
}

pub(crate) fn list_state(visitor: &mut impl StateVisitor) {
    visitor.component::<ChunkArt>(Art);
    visitor.resource::<settings::ChunkLooks>(Art);
    #[cfg(feature = "pbr")]
    visitor.resource::<settings::ChunkLooks3d>(Art);
}

/// After the driver, so that a chunk which the game has kept stays as it was last shown.
fn set_clock(state: Res<BlastState>, mut clock: ResMut<LookClock>) {
    clock.set_if_neq(LookClock(state.clock));
}
