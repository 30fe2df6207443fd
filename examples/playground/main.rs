//! Both plugins' settings on sliders, with gizmos, a plot of rocks in view, and saving as presets.

#[cfg(not(target_family = "wasm"))]
mod disk;
pub(crate) mod knobs;
mod panel;
mod plot;
mod stage;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

#[cfg(not(target_family = "wasm"))]
fn main() -> AppExit {
    app(disk::save).run()
}

/// `save` keeps the presets somewhere, and returns what to tell the user.
pub(crate) fn app(save: fn(&knobs::Tuning) -> String) -> App {
    let mut app = App::new();
    app.add_plugins((
        rubble_demo_shell::window_plugins("Playground"),
        RockfieldPlugin::default(),
        GoblynBlastPlugin::default(),
        BatchPlugin,
    ))
    .add_plugins((RockfieldGizmosPlugin, BlastGizmosPlugin, RockfieldDiagnosticsPlugin))
    .insert_resource(ClearColor(Color::srgb_u8(44, 42, 72)))
    .init_resource::<knobs::Tuning>()
    .add_plugins((stage::plugin, panel::plugin(save), plot::plugin));
    app
}
