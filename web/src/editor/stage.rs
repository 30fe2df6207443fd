//! Plays the scene, again and again.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use super::{
    aim::Aim,
    art::OwnArt,
    files::{Scene, Settings, Subject},
    page,
    props::{self, Props},
};

/// Seconds for which a victim stands before each shot.
const WHOLE: f32 = 0.8;
/// Seconds for which the pieces lie.
const SETTLED: f32 = 1.2;
/// Seconds after the last shot at which any effect starts again.
const LONGEST: f32 = 6.;

/// Where a victim is shot, if that matters: from the middle of its base, as shares of its size.
const SPOTS: [Vec2; 7] = [
    vec2(0.15, 0.65),
    vec2(-0.45, 0.8),
    vec2(-0.6, 0.3),
    vec2(-0.3, 0.3),
    vec2(0., 0.3),
    vec2(0.3, 0.3),
    vec2(0.6, 0.3),
];

#[derive(Component)]
struct Actor;

/// One play of an effect.
#[derive(Resource, Default)]
pub struct Take {
    /// Whether the visitor has tapped. The victim then waits for them.
    is_aimed: bool,
    shots: usize,
    /// Seconds since the last shot, or since the start.
    since_shot: f32,
    /// Seconds since something last flew.
    since_flight: f32,
    victim: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Take>()
        .add_systems(Update, (play, circle, report).run_if(resource_exists::<Scene>));
}

/// Starts the scene again, and has it play by itself.
pub fn replay(mut commands: Commands, mut take: ResMut<Take>) {
    take.is_aimed = false;
    commands.run_system_cached(restart);
}

/// A new field each time, so that its rocks are always those of the file.
fn restart(world: &mut World) {
    let actors: Vec<_> = world.query_filtered::<Entity, With<Actor>>().iter(world).collect();
    for actor in actors {
        world.despawn(actor);
    }
    world.trigger(ClearChunks);
    world.run_system_cached(cast).ok();
}

fn cast(
    mut commands: Commands,
    scene: Res<Scene>,
    settings: Res<Settings>,
    own_art: Res<OwnArt>,
    props: Res<Props>,
    mut take: ResMut<Take>,
) {
    let world =
        BlastSettings::default().with_space(scene.space()).with_time_scale(scene.time_scale);
    let is_weightless = !scene.has_floor() && scene.space() != BlastSpace::TopDown;
    commands.insert_resource(if is_weightless { world } else { world.with_gravity(scene.gravity) });
    commands.insert_resource(RubbleRng::new(1));
    *take = Take { is_aimed: take.is_aimed, ..default() };
    match scene.plays {
        Subject::Rockfield if settings.field.particles => {
            commands.spawn((Actor, settings.field.clone()));
        }
        Subject::Rockfield => {
            commands
                .spawn((Actor, settings.field.clone(), BlastableRocks, settings.victim.clone()))
                .insert_if(Look3d::default(), || scene.is_3d());
        }
        Subject::Emitter => {
            commands.spawn((Actor, settings.emitter.clone()));
        }
        Subject::Blastable if scene.victim.is_empty() => take.since_shot = WHOLE,
        Subject::Blastable => {
            let mut victim = commands.spawn((Actor, settings.victim.clone()));
            match own_art.get(&scene.victim) {
                Some(art) => art.dress(&mut victim),
                None => props.dress(&mut victim, &scene),
            }
            take.victim = Some(victim.id());
        }
    }
}

impl Take {
    fn shoot(&mut self, commands: &mut Commands, settings: &Settings, at: Vec3) {
        let blast = settings.blast.clone().with_source(at);
        match self.victim {
            // `Chip` shatters a victim that has no `chips`.
            Some(victim) => commands.trigger(Chip::new(victim, blast)),
            None => commands.trigger(ThrowChunks::new(at, settings.victim.clone(), blast)),
        }
        self.shots += 1;
        self.since_shot = 0.;
        self.since_flight = 0.;
    }

    /// Where the next shot goes, while the visitor only watches.
    fn next_spot(&self, scene: &Scene, victim: &Blastable) -> Option<Vec3> {
        let size = props::SIZE * scene.scale;
        let spots: &[Vec2] = match self.victim {
            None => &[vec2(0., 0.5)],
            Some(_) if victim.chips.is_some() => &SPOTS,
            Some(_) if victim.pattern == CutPattern::Impact => &SPOTS[..1],
            Some(_) => &[Vec2::ZERO],
        };
        spots.get(self.shots).map(|spot| size * spot.extend(0.))
    }
}

fn play(
    mut commands: Commands,
    time: Res<Time>,
    scene: Res<Scene>,
    settings: Res<Settings>,
    mut take: ResMut<Take>,
    flying: Query<(), With<Flight>>,
    standing: Query<(), With<Blastable>>,
) {
    if scene.plays != Subject::Blastable {
        return;
    }
    take.since_shot += time.delta_secs();
    take.since_flight = if flying.is_empty() { take.since_flight + time.delta_secs() } else { 0. };

    if take.is_aimed {
        if take.victim.is_none_or(|victim| standing.contains(victim)) {
            return;
        }
    } else if let Some(spot) = take.next_spot(&scene, &settings.victim) {
        if take.since_shot >= WHOLE {
            take.shoot(&mut commands, &settings, spot);
        }
        return;
    }
    let quiet = SETTLED + longest_particle(&settings.victim, false);
    if take.since_flight > quiet || take.since_shot > LONGEST {
        commands.run_system_cached(restart);
    }
}

/// The longest lifetime among an effect's particles, whose flights no query can see.
fn longest_particle(effect: &Blastable, is_within_particles: bool) -> f32 {
    let is_particles = is_within_particles || effect.particles;
    let own = effect.lifetime.filter(|_| is_particles).unwrap_or(0.);
    let inner = effect.extras.iter().chain(effect.emits.iter().map(|emitter| &emitter.throws));
    inner.map(|inner| longest_particle(inner, is_particles)).fold(own, f32::max)
}

/// Hits the victim or a field's rocks at a point of the canvas, or sets the effect off there.
pub fn tap(
    In(point): In<Vec2>,
    mut commands: Commands,
    scene: If<Res<Scene>>,
    settings: If<Res<Settings>>,
    mut take: ResMut<Take>,
    aim: Aim,
    standing: Query<(), With<Blastable>>,
) {
    let Some(mut place) = aim.place(point, &scene, take.victim) else { return };
    take.is_aimed = true;
    match scene.plays {
        Subject::Rockfield => commands.trigger(settings.blast.clone().with_source(place)),
        Subject::Emitter => {}
        // It has broken already, so the visitor gets another to aim at.
        Subject::Blastable if take.victim.is_some_and(|victim| !standing.contains(victim)) => {
            commands.run_system_cached(restart);
        }
        Subject::Blastable => {
            if scene.has_floor() {
                place.y = place.y.max(0.);
            }
            take.shoot(&mut commands, &settings, place);
        }
    }
}

/// A trail needs something that moves.
fn circle(
    time: Res<Time>,
    scene: Res<Scene>,
    emitters: Query<(&ChunkEmitter, &mut Transform), With<Actor>>,
) {
    let way = Vec2::from_angle(2. * time.elapsed_secs());
    let place = way * Vec2::new(0.35, 0.2) + Vec2::Y * 0.28;
    for (emitter, mut pose) in emitters {
        if emitter.follow || matches!(emitter.when, EmitWhen::Moved(_)) {
            pose.translation = place.extend(0.) * scene.scale;
        }
        if matches!(emitter.when, EmitWhen::Moved(_)) {
            pose.rotation = Quat::from_rotation_z(way.perp().to_angle());
        }
    }
}

fn report(
    chunks: Query<(), With<Chunk>>,
    rocks: Query<(), With<Rock>>,
    mut last: Local<Option<(usize, usize)>>,
) {
    let now = (chunks.count(), rocks.count());
    if last.replace(now) != Some(now) {
        page::count(now.0, now.1);
    }
}
