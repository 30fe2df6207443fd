//! Rocks in view against the target.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
};
use bevy_rubble_core::internal::Poses;

use crate::model::{Rock, RockfieldState};

/// Measures rocks in view and their target every frame, summed over all fields' first views.
#[derive(Clone, Debug, Default)]
pub struct RockfieldDiagnosticsPlugin;

impl RockfieldDiagnosticsPlugin {
    /// The rocks whose centres are in view.
    pub const IN_VIEW: DiagnosticPath = DiagnosticPath::const_new("rockfield/in_view");
    /// The mean that [`IN_VIEW`](Self::IN_VIEW) should have.
    pub const TARGET: DiagnosticPath = DiagnosticPath::const_new("rockfield/target");
}

impl Plugin for RockfieldDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        app.register_diagnostic(Diagnostic::new(Self::IN_VIEW))
            .register_diagnostic(Diagnostic::new(Self::TARGET))
            .add_systems(Last, measure);
    }
}

fn measure(
    mut diagnostics: Diagnostics,
    fields: Query<&RockfieldState>,
    rocks: Query<(&Rock, &Transform, Option<&ChildOf>)>,
    poses: Poses,
) {
    diagnostics.add_measurement(&RockfieldDiagnosticsPlugin::IN_VIEW, || {
        let in_view = rocks.iter().filter(|&(rock, transform, child_of)| {
            let position = poses.position(transform, child_of);
            let sees = |state: &RockfieldState| {
                state
                    .regions
                    .first()
                    .is_some_and(|first| first.view.contains(state.to_field(position)))
            };
            fields.get(rock.field).is_ok_and(sees)
        });
        in_view.count() as f64
    });
    diagnostics.add_measurement(&RockfieldDiagnosticsPlugin::TARGET, || {
        fields.iter().map(|state| f64::from(state.target())).sum()
    });
}
