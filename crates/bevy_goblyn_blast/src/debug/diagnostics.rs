//! Counts of chunks.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
};

use crate::model::{Flight, Resting};

/// Measures the numbers of flying and resting chunks every frame.
#[derive(Clone, Debug, Default)]
pub struct BlastDiagnosticsPlugin;

impl BlastDiagnosticsPlugin {
    /// The chunks in the air.
    pub const FLYING: DiagnosticPath = DiagnosticPath::const_new("blast/flying");
    /// The chunks on the ground.
    pub const RESTING: DiagnosticPath = DiagnosticPath::const_new("blast/resting");
}

impl Plugin for BlastDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        app.register_diagnostic(Diagnostic::new(Self::FLYING))
            .register_diagnostic(Diagnostic::new(Self::RESTING))
            .add_systems(Last, measure);
    }
}

fn measure(
    mut diagnostics: Diagnostics,
    flying: Query<(), With<Flight>>,
    resting: Query<(), With<Resting>>,
) {
    diagnostics.add_measurement(&BlastDiagnosticsPlugin::FLYING, || flying.count() as f64);
    diagnostics.add_measurement(&BlastDiagnosticsPlugin::RESTING, || resting.count() as f64);
}
