//! `--record`: saves the title screen's play as numbered pictures, at a steady rate on any machine.

use std::{path::PathBuf, time::Duration};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, save_to_disk},
    time::TimeUpdateStrategy,
};

use crate::Round;

const FRAMES_A_SECOND: u32 = 25;
/// The part of the round that is saved, in seconds.
const CLIP: std::ops::Range<f32> = 9.0..19.;

pub(crate) fn plugin(folder: PathBuf) -> impl Plugin {
    move |app: &mut App| {
        let folder = folder.clone();
        let record = move |mut commands: Commands, round: Res<Round>, mut saved: Local<u32>| {
            if CLIP.contains(&round.seconds) && !(round.is_lost() && *saved == 0) {
                *saved += 1;
                commands
                    .spawn(Screenshot::primary_window())
                    .observe(save_to_disk(folder.join(format!("{:04}.png", *saved))));
            } else if *saved > 0 && !(CLIP.start..CLIP.end + 0.5).contains(&round.seconds) {
                commands.write_message(AppExit::Success);
            }
        };
        app.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / FRAMES_A_SECOND,
        ))
        .add_systems(Last, record);
    }
}
