//! A platformer's view: crates burst into pieces of their own sprite, which land on their own floor.

use std::time::Duration;

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    sprite::Anchor,
    time::common_conditions::on_timer,
};
use bevy_goblyn_blast::prelude::*;

const GROUND: f32 = -250.;
const BRIDGE: f32 = 60.;
const CRATE_SIZE: Vec2 = Vec2::splat(64.);

#[derive(Resource)]
struct CrateImage(Handle<Image>);

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()))
        .add_plugins(GoblynBlastPlugin::default())
        .insert_resource(
            BlastSettings::default().with_space(BlastSpace::SideView).with_floor(GROUND),
        )
        .insert_resource(ClearColor(Color::srgb_u8(40, 32, 78)))
        .add_systems(Startup, (setup, take_turns).chain())
        .add_systems(Update, take_turns.run_if(on_timer(Duration::from_secs(2))))
        .run()
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    commands.spawn(Camera2d);
    commands.insert_resource(CrateImage(images.add(paint_crate())));
    for (top, depth) in [(GROUND, 1000.), (BRIDGE, 24.)] {
        let slab = Sprite::from_color(Color::srgb_u8(92, 84, 132), Vec2::new(4000., depth));
        commands.spawn((slab, Anchor::TOP_CENTER, Transform::from_xyz(0., top, -1.)));
    }
}

/// Blasts the crates of one level, and lines up new ones on the other.
fn take_turns(mut commands: Commands, image: Res<CrateImage>, mut upstairs: Local<bool>) {
    *upstairs = !*upstairs;
    let [next, last] = if *upstairs { [BRIDGE, GROUND] } else { [GROUND, BRIDGE] };
    commands.trigger(Blast::new(Vec3::Y * last, 300.).with_speed(750.).with_min_angle(45.));

    let grid = ChunkGrid::new(4, 4, CRATE_SIZE).with_anchor(*Anchor::BOTTOM_CENTER);
    for column in -4..=4 {
        commands.spawn((
            Sprite { custom_size: Some(CRATE_SIZE), ..image.0.clone().into() },
            Anchor::BOTTOM_CENTER,
            Transform::from_xyz(column as f32 * 70., next, 0.),
            Blastable::from_grid(grid.clone())
                .with_bounce(0.45, 0.5)
                .with_lifetime(2.5)
                .with_fade(0.5),
            VictimFloor(next),
        ));
    }
}

/// Stands in for an image file: planks, in a frame with a brace.
fn paint_crate() -> Image {
    let pixel = |index: u32| {
        let (x, y) = (index % 16, index / 16);
        match (x.min(y).min(15 - x).min(15 - y), (x + y).abs_diff(15)) {
            (0, _) => [74, 44, 30, 255],
            (1 | 2, _) | (_, 0 | 1) => [222, 160, 84, 255],
            _ if x % 3 == 0 => [122, 74, 40, 255],
            _ => [168, 108, 56, 255],
        }
    };
    Image::new(
        Extent3d { width: 16, height: 16, ..default() },
        TextureDimension::D2,
        (0..256).flat_map(pixel).collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}
