//! Debug drawing of views, regions and inflow.

use bevy::{color::palettes::tailwind, prelude::*};
use bevy_rubble_core::internal::determinism::Simulation;

use crate::{law::Bounds, model::RockfieldState};

/// Draws each field's views (green), regions (blue) and, as an arrow, each edge's share of the
/// inflow (amber). Add it after `DefaultPlugins`.
#[derive(Clone, Debug, Default)]
pub struct RockfieldGizmosPlugin;

/// The group that [`RockfieldGizmosPlugin`] draws in. Turn it off or style it in `GizmoConfigStore`.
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
            .add_systems(PostUpdate, draw.after(Simulation::Rocks));
    }
}

fn draw(mut gizmos: Gizmos<RockfieldGizmos>, fields: Query<&RockfieldState>) {
    for (region, gates) in fields.iter().flat_map(|state| state.regions.iter().zip(&state.gates)) {
        let (center, size) = (region.bounds.center(), region.bounds.size());
        outline(&mut gizmos, &region.bounds, tailwind::SKY_400);
        match region.view.half_sides {
            Some([right, up]) => {
                let corners = [right + up, up - right, -right - up, right - up];
                gizmos.lineloop_2d(corners.map(|corner| center.xy() + corner), tailwind::GREEN_400);
            }
            None => outline(&mut gizmos, &region.view.bounds, tailwind::GREEN_400),
        }
        let total: f32 = gates.due.iter().sum();
        for (edge, due) in gates.due.into_iter().enumerate().filter(|&(_, due)| due > 0.) {
            let inward = Vec3::AXES[edge / 2] * [1., -1.][edge % 2];
            let start = center - inward * size / 2.;
            let end = start + inward * size.xy().min_element() * 0.4 * due / total;
            gizmos.arrow(start, end, tailwind::AMBER_400);
        }
    }
}

fn outline(gizmos: &mut Gizmos<RockfieldGizmos>, bounds: &Bounds, color: Srgba) {
    gizmos.cube(Transform::from_translation(bounds.center()).with_scale(bounds.size()), color);
}
