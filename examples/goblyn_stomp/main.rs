//! Goblyn Stomp: hold a street against an ever-growing horde. Takes `--seed NUMBER`.

mod autopilot;
mod blasts;
mod hero;
mod horde;
mod mines;
mod street;

use bevy::prelude::*;
use rubble_demo_shell::{ArcadePlugin, Gameplay, Phase};

pub(crate) fn main() -> AppExit {
    let decide = (
        hero::read_keys.run_if(in_state(Phase::Playing)),
        autopilot::decide.run_if(in_state(Phase::Title)),
    );
    let step = (
        hero::walk,
        hero::jump,
        mines::obey,
        mines::burn,
        horde::arrive,
        horde::close_in,
        hero::get_caught,
        street::stand,
    );
    App::new()
        .add_plugins(ArcadePlugin {
            name: "Goblyn Stomp",
            assets: "goblyn_stomp",
            controls: "Arrows/WASD run   Space stomp   Z/J lay a mine   X/K set off",
            rules: "Lay up to five mines, and set off the oldest. A stomp leaves you out of breath.",
        })
        .add_plugins((street::plugin, hero::plugin, horde::plugin, mines::plugin, blasts::plugin))
        .add_systems(Update, (decide, step.chain()).chain().in_set(Gameplay))
        .run()
}
