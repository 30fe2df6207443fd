//! The street, and standing things on it.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::screen_camera;

/// Where feet may go.
pub const ROAD: Rect = Rect { min: Vec2::new(-610., -330.), max: Vec2::new(610., 185.) };
/// Over the street and under shadows. What stands is from 1 to 2, and chunks are in front.
pub const REMAINS_Z: f32 = -2.;

/// Drawn in front of what is further up the street.
#[derive(Component, Default)]
pub struct Standing;

pub fn plugin(app: &mut App) {
    // One row of large tiles is the houses' front, which pieces bounce off.
    let mut houses = TileTerrain::new(Vec2::new(0., ROAD.max.y + 30.), 500.);
    for x in -6..6 {
        houses.set(IVec2::new(x, 0), TerrainTile::Solid);
    }
    app.insert_resource(houses)
        .insert_resource(BlastSettings::default().with_gravity(1500.).with_depth(1.0..=2.0))
        .add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, server: Res<AssetServer>) {
    commands.spawn(screen_camera(1280.));
    let street = Sprite::from(server.load("art/street.png"));
    for tile in -4..=4 {
        commands.spawn((street.clone(), Transform::from_xyz(800. * tile as f32, 0., -3.)));
    }
    // A tall window sees past the picture: to the sky above, and more ground below.
    commands.insert_resource(ClearColor(Color::srgb_u8(38, 30, 72)));
    commands.spawn((
        Sprite::from_color(Color::srgb_u8(72, 65, 96), Vec2::splat(8000.)),
        Transform::from_xyz(0., -4000., -4.),
    ));
}

pub fn stand(settings: Res<BlastSettings>, mut standing: Query<&mut Transform, With<Standing>>) {
    for mut transform in &mut standing {
        transform.translation.z = settings.depth_at(transform.translation.y).unwrap_or(0.);
    }
}

/// The child that grounds something `width` units wide.
pub fn shadow(server: &AssetServer, width: f32) -> impl Bundle {
    let sprite = Sprite {
        custom_size: Some(Vec2::new(width, 0.4 * width)),
        ..server.load("art/shadow.png").into()
    };
    (sprite, Transform::from_xyz(0., 2., -2.))
}
