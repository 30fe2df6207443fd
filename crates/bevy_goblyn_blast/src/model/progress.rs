//! How far an entity's emitters, or its magnet, have come.

use bevy::prelude::*;
use bevy_rubble_core::internal::Checked;

/// Whether an emitter or a magnet is at work. It is kept in their settings, so that one which the
/// game replaces starts afresh, and one that a load or a rollback restores goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) enum Status {
    #[default]
    New,
    Running,
    /// Its settings are bad, and that has been logged.
    Refused,
}

impl Status {
    /// Takes in whether the settings are good. The error is returned only the first time.
    pub fn take_in(&mut self, checked: Checked) -> Checked {
        let was_refused = *self == Self::Refused;
        if checked.is_err() {
            *self = Self::Refused;
        } else if was_refused {
            *self = Self::New;
        }
        if was_refused { Ok(()) } else { checked }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Progress {
    pub status: Status,
    pub seed: Option<u64>,
    /// Seconds since the emitters started.
    pub age: f64,
    /// Whether the last step followed a flight. The tracker is a step behind that, and so has the
    /// same way again.
    pub was_flown: bool,
    /// For each emitter, how many throws it has made, and how far it is to the next.
    pub throws: Vec<f64>,
}
