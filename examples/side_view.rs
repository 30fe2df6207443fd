//! A platformer's view: goblyns burst into pieces of their own sprite, which land on their own floor.

use std::time::Duration;

use bevy::{prelude::*, sprite::Anchor, time::common_conditions::on_timer};
use bevy_goblyn_blast::prelude::*;

const PAVEMENT: f32 = -250.;
const ROOFS: f32 = 90.;

fn main() -> AppExit {
    App::new()
        .add_plugins((rubble::window_plugins("Side view"), GoblynBlastPlugin::default()))
        .insert_resource(
            BlastSettings::default().with_space(BlastSpace::SideView).with_floor(PAVEMENT),
        )
        .insert_resource(ClearColor(Color::srgb_u8(40, 32, 78)))
        .add_systems(Startup, (scenery, take_turns).chain())
        .add_systems(Update, take_turns.run_if(on_timer(Duration::from_secs(2))))
        .run()
}

fn scenery(mut commands: Commands, server: Res<AssetServer>) {
    commands.spawn(rubble::screen_camera());
    for x in [-1600., 0., 1600.] {
        let pose = Transform::from_xyz(x, ROOFS, -1.).with_scale(Vec3::splat(2.));
        commands.spawn((Sprite::from(server.load("art/street.png")), Anchor::TOP_CENTER, pose));
    }
}

/// Blasts the goblyns of one level, and lines up new ones on the other.
fn take_turns(mut commands: Commands, server: Res<AssetServer>, mut upstairs: Local<bool>) {
    *upstairs = !*upstairs;
    let [next, last] = if *upstairs { [ROOFS, PAVEMENT] } else { [PAVEMENT, ROOFS] };
    commands.trigger(Blast::new(Vec3::Y * last, 300.).with_speed(750.).with_min_angle(45.));

    let grid = ChunkGrid::new(3, 3, Vec2::splat(96.)).with_anchor(*Anchor::BOTTOM_CENTER);
    for column in -4..=4 {
        let mut goblyn = commands.spawn((
            Sprite {
                rect: Some(Rect::new(0., 0., 96., 96.)),
                ..server.load("art/goblyn.png").into()
            },
            Anchor::BOTTOM_CENTER,
            Transform::from_xyz(column as f32 * 70., next, 0.),
            Blastable::from_grid(grid.clone())
                .with_bounce(0.45, 0.5)
                .with_lifetime(2.5)
                .with_fade(0.5),
        ));
        if *upstairs {
            goblyn.insert(VictimFloor(ROOFS));
        }
    }
}
