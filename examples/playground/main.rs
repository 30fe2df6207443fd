//! Both plugins' settings on sliders, with gizmos, a plot of rocks in view, and saving as presets.

mod disk;
mod knobs;
mod panel;
mod plot;
mod stage;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            rubble_demo_shell::window_plugins("Playground"),
            RockfieldPlugin::default(),
            GoblynBlastPlugin::default(),
            BatchPlugin,
        ))
        .add_plugins((RockfieldGizmosPlugin, BlastGizmosPlugin, RockfieldDiagnosticsPlugin))
        .insert_resource(ClearColor(Color::srgb_u8(44, 42, 72)))
        .init_resource::<knobs::Tuning>()
        .add_plugins((stage::plugin, panel::plugin, plot::plugin))
        .run()
}
