//! Debug drawing of views, regions, zones and inflow.

use bevy::{color::palettes::tailwind, prelude::*};
use bevy_rubble_core::internal::Simulation;

use crate::{
    law::Bounds,
    model::{Rockfield, RockfieldState},
    zones::law::ZoneShape,
};

/// Draws each field's views (green), regions (blue), zones (pink, and their edges fainter) and, as
/// an arrow, each edge's share of the inflow (amber). Add it after `DefaultPlugins`.
#[derive(Clone, Debug, Default)]
pub struct RockfieldGizmosPlugin;

/// The group that [`RockfieldGizmosPlugin`] draws in. Turn it off or style it in
/// `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Debug, Default, Reflect)]
#[type_path = "bevy_rockfield::gizmos"]
#[non_exhaustive]
pub struct RockfieldGizmos;

impl Plugin for RockfieldGizmosPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<bevy::gizmos::GizmoPlugin>() {
            error!(
                "RockfieldGizmosPlugin needs GizmoPlugin: add it after DefaultPlugins. Nothing is drawn."
            );
            return;
        }
        app.init_gizmo_group::<RockfieldGizmos>()
            .add_systems(PostUpdate, (draw, draw_zones).chain().after(Simulation::Rocks));
    }
}

fn draw(mut gizmos: Gizmos<RockfieldGizmos>, fields: Query<&RockfieldState>) {
    let regions = fields.iter().flat_map(|state| {
        (0..)
            .zip(&state.regions)
            .map(move |(index, region)| (frame(state), region, state.gates.get(index)))
    });
    for (frame, region, gates) in regions {
        let center = region.bounds.center();
        let size = region.bounds.size();
        outline(&mut gizmos, frame, &region.bounds, tailwind::SKY_400);
        match region.view.half_sides {
            Some([right, up]) if region.bounds.is_flat() => {
                let corners = [right + up, up - right, -right - up, right - up];
                gizmos.lineloop(
                    corners.map(|corner| frame * (center + corner.extend(0.))),
                    tailwind::GREEN_400,
                );
            }
            _ => outline(&mut gizmos, frame, &region.view.bounds, tailwind::GREEN_400),
        }
        // A persistent field has no flow through its edges to show.
        let Some(gates) = gates else { continue };
        let total: f32 = gates.due.iter().sum();
        for (edge, due) in gates.due.into_iter().enumerate().filter(|&(_, due)| due > 0.) {
            let inward = Vec3::AXES[edge / 2] * [1., -1.][edge % 2];
            let start = center - inward * size / 2.;
            let end = start + inward * size.xy().min_element() * 0.4 * due / total;
            gizmos.arrow(frame * start, frame * end, tailwind::AMBER_400);
        }
    }
}

fn draw_zones(mut gizmos: Gizmos<RockfieldGizmos>, fields: Query<(&Rockfield, &RockfieldState)>) {
    for (field, state) in fields.iter().filter(|(_, state)| state.running) {
        let outlines = field.zones.iter().flat_map(|zone| [(zone, zone.edge, 0.3), (zone, 0., 1.)]);
        for (zone, edge, alpha) in outlines {
            let color = tailwind::PINK_400.with_alpha(alpha);
            let flat = state.is_flat();
            match zone.shape {
                ZoneShape::Disc { center, radius } if flat => {
                    _ = gizmos.circle(state.to_world(center), radius + edge, color).resolution(128)
                }
                ZoneShape::Disc { center, radius } => {
                    _ = gizmos.sphere(state.to_world(center), radius + edge, color).resolution(64)
                }
                ZoneShape::Ring { center, inner, outer, thickness } => {
                    let half =
                        if flat { 0. } else { thickness.unwrap_or(outer - inner) / 2. + edge };
                    let turn = if flat {
                        Quat::IDENTITY
                    } else {
                        Quat::from_rotation_arc(Vec3::Z, Vec3::Y)
                    };
                    for radius in [(inner - edge).max(0.), outer + edge] {
                        for y in [-half, half] {
                            gizmos
                                .circle(
                                    Isometry3d::new(state.to_world(center) + Vec3::Y * y, turn),
                                    radius,
                                    color,
                                )
                                .resolution(128);
                        }
                    }
                }
                ZoneShape::Box { center, size } => {
                    let size = size + 2. * edge;
                    gizmos.cube(
                        frame(state)
                            * Transform::from_translation(center).with_scale(if flat {
                                size.with_z(0.)
                            } else {
                                size
                            }),
                        color,
                    );
                }
            }
        }
    }
}

fn outline(gizmos: &mut Gizmos<RockfieldGizmos>, frame: Transform, bounds: &Bounds, color: Srgba) {
    gizmos.cube(
        frame * Transform::from_translation(bounds.center()).with_scale(bounds.size()),
        color,
    );
}

/// From a field's own frame to the world.
fn frame(state: &RockfieldState) -> Transform {
    let rotation = state.turn.map_or(Quat::IDENTITY, |turn| turn.rotation_back().inverse());
    Transform::from_translation(state.to_world(Vec3::ZERO)).with_rotation(rotation)
}
