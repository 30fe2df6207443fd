//! Mines. A blast that reaches one lights its fuse, so they go off in chains.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use rubble_demo_shell::{InRound, Round};

use super::{blasts::Boom, hero::Orders};

/// How many may lie in the street at once.
pub const MOST: usize = 5;
/// Seconds before a new mine can be set off, so that it must be planned for.
const ARMING: f32 = 1.;
const FUSE: f32 = 0.12;

#[derive(Component)]
pub struct Mine {
    armed_at: f32,
    goes_off_at: Option<f32>,
}

impl Mine {
    fn light(&mut self, now: f32) {
        self.goes_off_at.get_or_insert(now + FUSE);
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(|hit: On<BlastHit>, round: Res<Round>, mut mines: Query<&mut Mine>| {
        if let Ok(mut mine) = mines.get_mut(hit.entity) {
            mine.light(round.seconds);
        }
    });
}

pub fn obey(
    mut commands: Commands,
    server: Res<AssetServer>,
    round: Res<Round>,
    hero: Single<(&Orders, &Transform)>,
    mut mines: Query<&mut Mine>,
) {
    let (orders, pose) = *hero;
    if orders.lay_mine && mines.count() < MOST {
        info!("Mine {} of {MOST}", mines.count() + 1);
        commands.spawn((
            (Mine { armed_at: round.seconds + ARMING, goes_off_at: None }, InRound),
            Sprite { custom_size: Some(Vec2::splat(46.)), ..server.load("art/mine.png").into() },
            // In front of the horde, so that the player can always see it.
            Transform::from_translation(pose.translation.with_z(2.5)),
            // The stomp's preset masks this group out.
            Blastable::new(0).with_tough(true).with_groups(0b10),
        ));
    }
    let ready = mines.iter_mut().filter(|mine| {
        orders.set_off && mine.armed_at <= round.seconds && mine.goes_off_at.is_none()
    });
    if let Some(mut oldest) = ready.min_by(|a, b| a.armed_at.total_cmp(&b.armed_at)) {
        oldest.light(round.seconds);
    }
}

pub fn burn(
    mut commands: Commands,
    round: Res<Round>,
    mut mines: Query<(Entity, &Mine, &Transform, &mut Sprite)>,
) {
    for (entity, mine, pose, mut sprite) in &mut mines {
        let pulse = 1.2 + 0.3 * (round.seconds * 9.).sin();
        sprite.color = match mine.goes_off_at {
            Some(_) => Color::srgb(4., 3., 2.),
            None if round.seconds < mine.armed_at => Color::WHITE.with_alpha(0.6),
            None => Color::srgb(pulse, 1., 1.),
        };
        if mine.goes_off_at.is_some_and(|time| time <= round.seconds) {
            commands.entity(entity).despawn();
            commands.trigger(Boom::mine(pose.translation));
        }
    }
}
