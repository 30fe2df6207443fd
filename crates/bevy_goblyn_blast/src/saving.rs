//! What the plugin checks in a saved game, and what it does once that has been loaded.

use bevy::prelude::*;
use bevy_rubble_core::internal::{
    ANY_SIGN, Checked, Loaded, NON_NEGATIVE, check_number, check_vector, register_check,
};

use crate::{
    magnets::model::ChunkMagnet,
    model::{
        Blast, BlastSettings, BlastState, Blastable, Burst, Chunk, ChunkEmitter, EmitterList,
        Emitting, Progress, Shattering, Tracker,
    },
    terrain::{
        law::Solids,
        model::{HeightTerrain, TileTerrain},
    },
};

/// For an app without `reflect_auto_register`.
#[cfg(any(feature = "avian2d", feature = "avian3d"))]
macro_rules! register_bodies {
    ($app:ident, $avian:ident) => {{
        use $avian::prelude::*;
        $app.register_type::<(RigidBody, Position, Rotation, LinearVelocity, AngularVelocity, LockedAxes)>()
            .register_type::<(LinearDamping, AngularDamping, GravityScale, Mass, AngularInertia, CenterOfMass)>()
            .register_type::<(ColliderDensity, Friction, Restitution, Sensor, CollisionLayers, ColliderConstructor)>();
    }};
}

pub(crate) fn plugin(app: &mut App) {
    register_check(app, BlastSettings::validate);
    register_check(app, Blastable::validate);
    register_check(app, ChunkMagnet::validate);
    register_check(app, HeightTerrain::validate);
    register_check(app, TileTerrain::check_loaded);
    register_check(app, check_state);
    register_check(app, check_shattering);
    register_check(app, check_chunk);
    register_check(app, |emitter: &ChunkEmitter| {
        emitter.validate().and(check_progress(&emitter.progress))
    });
    register_check(app, |emitting: &Emitting| check_progress(&emitting.progress));
    register_check(app, |list: &EmitterList| list.0.iter().try_for_each(ChunkEmitter::validate));
    app.add_observer(forget_the_level);
    #[cfg(feature = "avian2d")]
    register_bodies!(app, avian2d);
    #[cfg(feature = "avian3d")]
    register_bodies!(app, avian3d);
    #[cfg(feature = "sprites")]
    {
        register_check(app, crate::looks::appearance::Appearance::check);
        register_check(app, crate::cutting::looks::cut_art::CutArt::check);
        app.add_observer(draw_what_may_be_cut);
    }
}

fn check_requests<'a>(mut blasts: impl Iterator<Item = &'a Blast>, bursts: &[Burst]) -> Checked {
    blasts.try_for_each(Blast::validate)?;
    bursts.iter().try_for_each(|burst| burst.blast.validate().and(burst.validate()))
}

fn check_state(state: &BlastState) -> Checked {
    check_number("clock", state.clock as f32, NON_NEGATIVE)?;
    state.settings.validate()?;
    let held = state.held.iter().map(|request| &request.blast);
    check_requests(state.blasts.iter().chain(&state.links).chain(held), &state.bursts)
}

fn check_shattering(shattering: &Shattering) -> Checked {
    check_requests(shattering.blasts.iter(), &shattering.bursts)
}

fn check_chunk(chunk: &Chunk) -> Checked {
    check_number("radius", chunk.radius, NON_NEGATIVE)?;
    check_number("launched", chunk.launched as f32, ANY_SIGN)?;
    check_vector("shrink and fade", Vec3::new(chunk.shrink, chunk.fade, 0.))?;
    chunk.bounce.check()
}

fn check_progress(progress: &Progress) -> Checked {
    check_number("age", progress.age as f32, ANY_SIGN)?;
    progress
        .throws
        .iter()
        .try_for_each(|&throws| check_number("throws", throws as f32, 0.0..=f32::MAX))
}

/// Empties the list of solids, which is of the game that was running, so that the next step builds
/// it afresh. Each tracker is renumbered, so that a solid which was not saved does not seem to have
/// just appeared.
fn forget_the_level(
    _: On<Loaded>,
    state: Res<BlastState>,
    mut solids: ResMut<Solids>,
    trackers: Query<&mut Tracker>,
) {
    for mut tracker in trackers {
        tracker.renumber(solids.step, state.steps);
    }
    *solids = default();
}

/// A blast in the next step comes before the looks do, and would find no art on rocks and chunks.
#[cfg(feature = "sprites")]
fn draw_what_may_be_cut(
    _: On<Loaded>,
    mut commands: Commands,
    state: Res<BlastState>,
    victims: Query<&Blastable>,
    images: Option<Res<Assets<Image>>>,
) {
    use bevy_rubble_core::internal::{DrawNow, LookClock};

    commands.insert_resource(LookClock(state.clock));
    if images.is_some() && victims.iter().any(Blastable::is_cut) {
        commands.run_system_cached(crate::cutting::looks::drawings::draw_new_pieces);
        commands.trigger(DrawNow);
    }
}
