//! The hero: running, stomping and getting caught.

use bevy::{prelude::*, sprite::Anchor};
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::{InRound, NewRound, Round, steering};

use super::{
    blasts::Boom,
    horde::Goblyn,
    street::{ROAD, Standing, shadow},
};

const SIZE: f32 = 72.;
/// Units/s.
const SPEED: f32 = 270.;
const JUMP_SECONDS: f32 = 0.6;
const JUMP_HEIGHT: f32 = 110.;
/// Seconds for which the hero crouches after landing.
const RECOVERY: f32 = 0.4;
/// Seconds from a landing to the next jump. The horde closes in sooner than that, so a hero who
/// only stomps is soon caught.
const BREATH: f32 = 1.8;
const REACH: f32 = 20.;
const JUMP_FRAME: usize = 6;

/// What the player, or the autopilot, wants in this frame.
#[derive(Component, Default)]
pub struct Orders {
    pub run: Vec2,
    pub jump: bool,
    pub lay_mine: bool,
    pub set_off: bool,
}

#[derive(Component)]
#[require(Orders, Standing, InRound, Visibility)]
pub struct Hero {
    /// Seconds since the last take-off.
    since_jump: f32,
}

impl Hero {
    fn is_airborne(&self) -> bool {
        self.since_jump < JUMP_SECONDS
    }

    fn can_jump(&self) -> bool {
        self.since_jump > JUMP_SECONDS + BREATH
    }

    /// From 1 on landing down to 0.
    fn crouch(&self) -> f32 {
        if self.is_airborne() {
            0.
        } else {
            (1. - (self.since_jump - JUMP_SECONDS) / RECOVERY).max(0.)
        }
    }
}

/// The hero's picture, which leaves the ground while its parent and the shadow stay on it.
#[derive(Component)]
pub struct Body;

pub fn plugin(app: &mut App) {
    app.add_observer(|_: On<NewRound>, mut commands: Commands, server: Res<AssetServer>| {
        let layout = server.add(TextureAtlasLayout::from_grid(UVec2::splat(128), 7, 1, None, None));
        let sprite = Sprite::from_atlas_image(server.load("art/hero.png"), layout.into());
        let body = (
            Body,
            Sprite { custom_size: Some(Vec2::splat(SIZE)), ..sprite },
            Anchor::BOTTOM_CENTER,
            // In front of mines and the horde, so that the player never loses sight of it.
            Transform::from_xyz(0., 0., 2.),
        );
        let start = Transform::from_translation(ROAD.center().extend(0.));
        commands.spawn((Hero { since_jump: 9. }, start, children![body, shadow(&server, 46.)]));
    });
}

pub fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut orders: Single<&mut Orders>) {
    **orders = Orders {
        run: steering(&keys),
        jump: keys.pressed(KeyCode::Space) || keys.just_pressed(KeyCode::Space),
        lay_mine: keys.any_just_pressed([KeyCode::KeyZ, KeyCode::KeyJ]),
        set_off: keys.any_just_pressed([KeyCode::KeyX, KeyCode::KeyK]),
    };
}

pub fn walk(
    time: Res<Time>,
    round: Res<Round>,
    hero: Single<(&Hero, &Orders, &mut Transform)>,
    mut body: Single<&mut Sprite, With<Body>>,
) {
    let (hero, orders, mut transform) = hero.into_inner();
    let next = transform.translation.xy()
        + orders.run * SPEED * (1. - hero.crouch()).powi(2) * time.delta_secs();
    transform.translation = next.clamp(ROAD.min, ROAD.max).extend(transform.translation.z);

    if orders.run.x != 0. {
        body.flip_x = orders.run.x < 0.;
    }
    // The hero is dim while out of breath.
    let brightness = if hero.can_jump() || hero.is_airborne() { 1. } else { 0.72 };
    body.color = Color::srgba(brightness, brightness, brightness, round.blink());
    if let Some(atlas) = &mut body.texture_atlas {
        let stride =
            if orders.run == Vec2::ZERO { 0 } else { (round.seconds * 14.) as usize % JUMP_FRAME };
        atlas.index = if hero.is_airborne() { JUMP_FRAME } else { stride };
    }
}

pub fn jump(
    mut commands: Commands,
    time: Res<Time>,
    hero: Single<(&mut Hero, &Orders, &Transform), Without<Body>>,
    mut body: Single<&mut Transform, With<Body>>,
) {
    let (mut hero, orders, pose) = hero.into_inner();
    let was_airborne = hero.is_airborne();
    hero.since_jump += time.delta_secs();
    if was_airborne && !hero.is_airborne() {
        commands.trigger(Boom::stomp(pose.translation));
    } else if orders.jump && hero.can_jump() {
        hero.since_jump = 0.;
    }
    let progress = (hero.since_jump / JUMP_SECONDS).min(1.);
    body.translation.y = 4. * JUMP_HEIGHT * progress * (1. - progress);
    let squash = 0.3 * hero.crouch();
    body.scale = Vec3::new(1. + squash, 1. - squash, 1.);
}

pub fn get_caught(
    mut commands: Commands,
    mut round: ResMut<Round>,
    hero: Single<(Entity, &Hero, &Transform)>,
    body: Single<Entity, With<Body>>,
    goblyns: Query<&Transform, With<Goblyn>>,
) {
    let (entity, hero, pose) = *hero;
    let is_near =
        |goblyn: &Transform| goblyn.translation.xy().distance(pose.translation.xy()) < REACH;
    // The first part of a crouch is safe too, since the stomp has yet to clear the ground.
    if hero.is_airborne() || hero.crouch() > 0.5 || !goblyns.iter().any(is_near) || !round.hurt() {
        return;
    }
    commands.trigger(Boom::mine(pose.translation));
    if round.is_lost() {
        // One cell, so that the hero goes up whole.
        let whole = ChunkGrid::new(1, 1, Vec2::splat(SIZE)).with_anchor(*Anchor::BOTTOM_CENTER);
        commands
            .entity(entity)
            .insert((Blastable::from_grid(whole).with_bounce(0.5, 0.5), CutFrom(*body)));
    }
}
