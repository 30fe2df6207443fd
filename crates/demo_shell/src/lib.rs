//! What the games and the playground share: a window, screens, rounds, and a few effects.
//!
//! None of it is needed to use the plugins.

mod controls;
mod effects;
mod files;
mod options;
mod page;
mod presets;
mod recorder;
mod round;
mod screens;
mod window;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;

pub use {
    controls::steering,
    effects::{Shake, shockwave},
    files::FILES,
    page::{Covered, Page},
    presets::Presets,
    recorder::recorder,
    round::{Gameplay, InRound, NewRound, Phase, Round},
    window::{caption, screen_camera, window_plugins},
};

/// The seconds of the title screen's play that `--record` saves.
const TITLE_CLIP: std::ops::Range<f32> = 9.0..19.;

/// Everything of a small arcade game but the game: title, score, lives, pause and restart.
pub struct ArcadePlugin {
    /// The window's title.
    pub name: &'static str,
    /// The name of its title in `assets/art` and of its folder in `assets/presets`.
    pub assets: &'static str,
    /// The line that tells the player which keys to press.
    pub controls: &'static str,
    /// The rules, which the title and the first seconds of a round show.
    pub rules: &'static str,
}

impl Plugin for ArcadePlugin {
    fn build(&self, app: &mut App) {
        let options = options::Options::from_command_line();
        app.add_plugins((
            window_plugins(self.name),
            GoblynBlastPlugin::default(),
            BlastPresetPlugin,
            BatchPlugin,
        ))
        .add_plugins((round::plugin(options.seed, self.assets), effects::plugin));
        match options.record {
            Some(folder) => app.add_plugins(recorder(folder, TITLE_CLIP)),
            None => app.add_plugins(screens::plugin(screens::Words {
                game: self.assets,
                controls: self.controls,
                rules: self.rules,
            })),
        };
    }
}
