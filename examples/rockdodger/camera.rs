//! The camera, the sky behind it, and the floating origin.

use bevy::prelude::*;
use bevy_rockfield::prelude::*;
use rubble_demo_shell::{NewRound, screen_camera};

use super::ship::Ship;

/// The camera looks this far ahead of a ship at rest.
const LEAD: Vec2 = Vec2::new(220., 0.);
/// Past this distance the world is moved back, so that positions stay exact.
const FARTHEST: f32 = 20_000.;

#[derive(Component)]
struct Sky;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, fit_sky).add_observer(
        |_: On<NewRound>, mut camera: Single<&mut Transform, With<Camera>>| {
            camera.translation = LEAD.extend(0.);
        },
    );
}

fn spawn(mut commands: Commands, server: Res<AssetServer>) {
    let sky = Sprite::from(server.load("art/sky.png"));
    let planet = Sprite::from(server.load("art/planet.png"));
    let backdrop = children![
        (Sky, sky, Transform::from_xyz(0., 0., -9.)),
        (planet, Transform::from_xyz(400., -170., -6.))
    ];
    commands.spawn((screen_camera(1000.), Visibility::default(), backdrop));
}

/// A little over the view, which shakes.
fn fit_sky(projection: Single<&Projection>, sky: Single<(&mut Sprite, &mut Transform), With<Sky>>) {
    let (mut sprite, mut pose) = sky.into_inner();
    if let Projection::Orthographic(view) = *projection {
        sprite.custom_size = Some(1.1 * view.area.size());
        pose.translation = view.area.center().extend(pose.translation.z);
    }
}

pub fn follow(
    time: Res<Time>,
    ship: Single<(&Ship, &Transform), Without<Camera>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let target = ship.1.translation.xy() + LEAD + 0.3 * ship.0.velocity;
    camera.translation.smooth_nudge(&target.extend(0.), 3., time.delta_secs());
}

pub fn recentre(
    mut commands: Commands,
    mut roots: Query<(&mut Transform, Has<Camera>), Without<ChildOf>>,
) {
    let camera =
        roots.iter().find_map(|(transform, is_camera)| is_camera.then_some(transform.translation));
    if let Some(camera) = camera.filter(|camera| camera.length() > FARTHEST) {
        for (mut root, _) in roots.iter_mut() {
            root.translation -= camera;
        }
        commands.trigger(ShiftOrigin::new(-camera));
    }
}
