//! Debug drawing of blasts and flights.

use bevy::{color::palettes::tailwind, prelude::*};
use bevy_rubble_core::internal::Simulation;

use crate::{
    law::Launch,
    model::{Blast, BlastState, Chunk, ChunkTraits, Flight},
};

/// Seconds for which a blast's radius is shown.
const LINGER: f32 = 1.;
/// The most blasts, and the most arcs, that are drawn at once.
const MAX_DRAWN: usize = 256;
const ARC_SEGMENTS: u8 = 16;

/// Draws each blast's radius for a second (red), and the arc ahead of each victim's first chunk
/// (yellow). Add it after `DefaultPlugins`.
#[derive(Clone, Debug, Default)]
pub struct BlastGizmosPlugin;

/// The group that [`BlastGizmosPlugin`] draws in. Turn it off or style it in `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Debug, Default, Reflect)]
#[type_path = "bevy_goblyn_blast::gizmos"]
#[non_exhaustive]
pub struct BlastGizmos;

/// Blasts, with the seconds that each has left on show.
#[derive(Resource, Default)]
struct Recent(Vec<(Blast, f32)>);

impl Plugin for BlastGizmosPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<bevy::gizmos::GizmoPlugin>() {
            error!(
                "BlastGizmosPlugin needs GizmoPlugin: add it after DefaultPlugins. Nothing is drawn."
            );
            return;
        }
        let draw = (draw_radii, draw_arcs).chain().run_if(resource_exists::<BlastState>);
        app.init_gizmo_group::<BlastGizmos>()
            .init_resource::<Recent>()
            .add_observer(remember)
            .add_systems(PostUpdate, draw.after(Simulation::Blasts));
    }
}

fn remember(blast: On<Blast>, mut recent: ResMut<Recent>) {
    if recent.0.len() < MAX_DRAWN && blast.validate().is_ok() {
        recent.0.push((blast.clone(), LINGER));
    }
}

fn draw_radii(
    mut gizmos: Gizmos<BlastGizmos>,
    time: Res<Time>,
    state: Res<BlastState>,
    mut recent: ResMut<Recent>,
) {
    recent.0.retain_mut(|(blast, left)| {
        let color = tailwind::RED_400.with_alpha(*left / LINGER);
        if state.settings.space.is_flat() {
            gizmos.circle_2d(blast.source.xy(), blast.radius, color).resolution(64);
        } else {
            gizmos.sphere(blast.source, blast.radius, color);
        }
        if let (Launch::Cone { direction, angle }, true) =
            (blast.launch, state.settings.space.is_flat())
        {
            let axis = direction.xy().normalize_or(Vec2::X) * blast.radius;
            let side = |degrees: f32| Rot2::degrees(degrees) * axis;
            gizmos.linestrip_2d(
                [side(angle), Vec2::ZERO, side(-angle)].map(|offset| blast.source.xy() + offset),
                color,
            );
        }
        *left -= time.delta_secs();
        *left > 0.
    });
}

fn draw_arcs(
    mut gizmos: Gizmos<BlastGizmos>,
    state: Res<BlastState>,
    flights: Query<(&Chunk, &Flight, Option<&ChunkTraits>)>,
) {
    let settings = &state.settings;
    for (_, flight, traits) in flights.iter().filter(|(chunk, ..)| chunk.index == 0).take(MAX_DRAWN)
    {
        let body = flight.body();
        let forces = ChunkTraits::forces(traits, settings);
        let seconds = match (state.has_terrain, forces.gravity > 0.) {
            (true, _) => 0.25,
            (_, true) => body
                .landing_time(forces, flight.ground(), 10., &body.after(forces, 10.))
                .unwrap_or(10.),
            _ => 1.,
        };
        let points = (0..=ARC_SEGMENTS).map(|segment| {
            let ahead = body.after(forces, seconds * f32::from(segment) / f32::from(ARC_SEGMENTS));
            settings.translation(ahead.position, flight.floor, 0.)
        });
        gizmos.linestrip(points, tailwind::YELLOW_300);
    }
}
