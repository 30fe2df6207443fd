//! Saves an app's frames as numbered pictures, at a steady rate on any machine.

use std::{ops::Range, path::PathBuf, time::Duration};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, save_to_disk},
    time::TimeUpdateStrategy,
};

use crate::Round;

const FRAMES_A_SECOND: u32 = 25;

/// Saves the seconds in `clip` to `folder`, and then quits. In a game they count from the start of
/// the first round that lasts so long.
pub fn recorder(folder: PathBuf, clip: Range<f32>) -> impl Plugin {
    move |app: &mut App| {
        let (folder, clip) = (folder.clone(), clip.clone());
        let record = move |mut commands: Commands,
                           time: Res<Time>,
                           round: Option<Res<Round>>,
                           mut saved: Local<u32>| {
            let (seconds, is_lost) =
                round.map_or((time.elapsed_secs(), false), |it| (it.seconds, it.is_lost()));
            if clip.contains(&seconds) && !(is_lost && *saved == 0) {
                *saved += 1;
                commands
                    .spawn(Screenshot::primary_window())
                    .observe(save_to_disk(folder.join(format!("{:04}.png", *saved))));
            } else if *saved > 0 && !(clip.start..clip.end + 0.5).contains(&seconds) {
                commands.write_message(AppExit::Success);
            }
        };
        app.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / FRAMES_A_SECOND,
        ))
        .add_systems(Last, record);
    }
}
