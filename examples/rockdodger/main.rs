//! Rockdodger: fly as far as you can through a thickening field. Takes `--seed NUMBER`.

mod autopilot;
mod camera;
mod crash;
mod field;
mod ship;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_demo_shell::{ArcadePlugin, Gameplay, Phase};

pub(crate) fn main() -> AppExit {
    let steer = (
        ship::read_keys.run_if(in_state(Phase::Playing)),
        autopilot::steer.run_if(in_state(Phase::Title)),
    );
    let step = (
        ship::fly,
        ship::exhaust,
        field::thicken,
        crash::collide,
        camera::follow,
        camera::recentre,
    );
    App::new()
        .add_plugins(ArcadePlugin {
            name: "Rockdodger",
            assets: "rockdodger",
            controls: "Arrows/WASD thrust",
            rules: "Fly right to score. Your exhaust pushes rocks.",
        })
        .add_plugins((RockfieldPlugin::default(), RockfieldPresetPlugin))
        .insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d))
        .add_plugins((camera::plugin, field::plugin, ship::plugin))
        .add_systems(Update, (steer, step.chain()).chain().in_set(Gameplay))
        .run()
}
