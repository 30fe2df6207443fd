//! The goblyns.

use bevy::{prelude::*, sprite::Anchor};
use bevy_goblyn_blast::prelude::*;
use rand::RngExt;
use rubble_demo_shell::{InRound, NewRound, Round};

use super::{
    hero::Hero,
    street::{ROAD, Standing, shadow},
};

const SIZE: f32 = 42.;
/// How far apart they try to stay.
const ELBOW_ROOM: f32 = 19.;
const MOST: usize = 1200;
const WALK_FRAMES: u32 = 6;

#[derive(Component)]
#[require(Standing, InRound)]
pub struct Goblyn {
    /// Units/s.
    speed: f32,
    /// The frames of its walk that it has shown.
    stride: f32,
}

#[derive(Resource)]
pub struct Horde {
    layout: Handle<TextureAtlasLayout>,
    arrived: u32,
}

pub fn plugin(app: &mut App) {
    app.add_observer(|_: On<NewRound>, mut commands: Commands, server: Res<AssetServer>| {
        let layout =
            server.add(TextureAtlasLayout::from_grid(UVec2::splat(96), WALK_FRAMES, 1, None, None));
        commands.insert_resource(Horde { layout, arrived: 0 });
    });
    app.add_observer(
        |shattered: On<Shattered>, goblyns: Query<(), With<Goblyn>>, mut round: ResMut<Round>| {
            if goblyns.contains(shattered.entity) && !round.is_lost() {
                round.score += 1.;
            }
        },
    );
}

pub fn arrive(
    mut commands: Commands,
    server: Res<AssetServer>,
    (mut horde, mut round): (ResMut<Horde>, ResMut<Round>),
    camera: Single<&Projection>,
    goblyns: Query<(), With<Goblyn>>,
) {
    let Projection::Orthographic(view) = *camera else { return };
    let Round { seconds, rng, .. } = &mut *round;
    let due = (40. + 28. * *seconds + 0.25 * seconds.powi(2)) as u32;
    for _ in (horde.arrived..due).take(MOST.saturating_sub(goblyns.count())) {
        let side = if rng.random() { 1. } else { -1. };
        let edge = view.area.max.x.max(-view.area.min.x).max(ROAD.max.x);
        let x = side * (edge + rng.random_range(25.0..90.));
        let sprite =
            Sprite::from_atlas_image(server.load("art/goblyn.png"), horde.layout.clone().into());
        let color = Color::srgb(
            rng.random_range(0.8..1.15),
            rng.random_range(0.88..1.),
            rng.random_range(0.8..1.2),
        );
        commands.spawn((
            Goblyn {
                speed: rng.random_range(60.0..95.) * (1. + *seconds / 70.),
                stride: rng.random_range(0.0..6.),
            },
            Sprite { color, custom_size: Some(Vec2::splat(SIZE)), ..sprite },
            Anchor::BOTTOM_CENTER,
            Transform::from_xyz(x, rng.random_range(ROAD.min.y..ROAD.max.y), 0.),
            Preset::<Blastable>::new(server.load("presets/goblyn_stomp/goblyn.blastable.ron")),
            children![shadow(&server, 26.)],
        ));
    }
    horde.arrived = due;
}

type OnlyHero = (With<Hero>, Without<Goblyn>);

pub fn close_in(
    time: Res<Time>,
    hero: Option<Single<&Transform, OnlyHero>>,
    mut goblyns: Query<(&mut Goblyn, &mut Transform, &mut Sprite)>,
) {
    let (target, dt) =
        (hero.map_or(ROAD.center(), |hero| hero.translation.xy()), time.delta_secs());
    let crowd = Crowd::new(goblyns.iter().map(|(_, pose, _)| pose.translation.xy()));
    for (mut goblyn, mut transform, mut sprite) in &mut goblyns {
        let at = transform.translation.xy();
        let way = (target - at).normalize_or_zero() + 2.5 * crowd.push_on(at);
        let next = at + way.clamp_length_max(1.) * goblyn.speed * dt;
        transform.translation =
            Vec3::new(next.x, next.y.clamp(ROAD.min.y, ROAD.max.y), transform.translation.z);

        goblyn.stride += goblyn.speed * dt / 7.;
        sprite.flip_x = target.x < at.x;
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = (goblyn.stride as u32 % WALK_FRAMES) as usize;
        }
    }
}

/// Positions in order of x, so that neighbours are quick to find.
struct Crowd(Vec<Vec2>);

impl Crowd {
    fn new(positions: impl Iterator<Item = Vec2>) -> Self {
        let mut positions: Vec<_> = positions.collect();
        positions.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        Self(positions)
    }

    fn push_on(&self, at: Vec2) -> Vec2 {
        let [first, end] = [-ELBOW_ROOM, ELBOW_ROOM]
            .map(|side| self.0.partition_point(|other| other.x < at.x + side));
        let near = self.0[first..end].iter().filter(|other| (other.y - at.y).abs() < ELBOW_ROOM);
        near.map(|&other| {
            (at - other).normalize_or_zero() * (1. - at.distance(other) / ELBOW_ROOM).max(0.)
        })
        .sum()
    }
}
