//! Plays the scene, again and again.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use super::{
    art::Art,
    files::{Scene, Settings},
    page,
};

/// Seconds for which a victim stands before it breaks, for which the pieces lie, and after which any effect starts again.
const WHOLE: f32 = 0.7;
const SETTLED: f32 = 1.2;
const LONGEST: f32 = 7.;

#[derive(Component)]
struct Actor;

/// One play of an effect.
#[derive(Resource, Default)]
pub struct Take {
    seconds: f32,
    /// When something last flew, once it has been set off.
    flew_at: Option<f32>,
    victim: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Take>()
        .init_resource::<ChunkLooks3d>()
        .add_systems(Update, (play, circle, report).run_if(resource_exists::<Scene>));
}

/// A new field each time, so that its rocks are always those of the file.
pub fn restart(world: &mut World) {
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
    art: Res<Art>,
    mut take: ResMut<Take>,
) {
    let world =
        BlastSettings::default().with_space(scene.space()).with_time_scale(scene.time_scale);
    let is_weightless = !scene.has_floor() && scene.space() != BlastSpace::TopDown;
    commands.insert_resource(if is_weightless { world } else { world.with_gravity(scene.gravity) });
    commands.insert_resource(RubbleRng::new(1));
    *take = default();
    let victim = &settings.victim;
    match &*scene.file {
        "rockfield" => {
            _ = commands
                .spawn((Actor, settings.field.clone(), BlastableRocks, victim.clone()))
                .insert_if(Look3d::default(), || scene.is_3d())
        }
        "emitter" => _ = commands.spawn((Actor, settings.emitter.clone(), Transform::default())),
        _ if art.is_framed_by(&scene) || victim.cut.is_some() || victim.grid.is_some() => {
            let mut figure = commands.spawn((Actor, victim.clone()));
            art.dress(&mut figure, &scene);
            take.victim = Some(figure.id());
        }
        _ => take.seconds = WHOLE,
    }
}

fn set_off(commands: &mut Commands, take: &mut Take, settings: &Settings, at: Vec3) {
    let blast = settings.blast.clone().with_source(at);
    match take.victim.take() {
        Some(victim) => commands.trigger(Shatter::new(victim, blast)),
        None => commands.trigger(ThrowChunks::new(at, settings.victim.clone(), blast)),
    }
    take.flew_at = Some(take.seconds);
}

fn play(
    mut commands: Commands,
    time: Res<Time>,
    (scene, settings): (Res<Scene>, Res<Settings>),
    mut take: ResMut<Take>,
    flying: Query<(), With<Flight>>,
) {
    if matches!(&*scene.file, "rockfield" | "emitter") {
        return;
    }
    take.seconds += time.delta_secs();
    match take.flew_at {
        None if take.seconds >= WHOLE => {
            let height = if take.victim.is_some() { 0. } else { 0.15 * scene.scale };
            set_off(&mut commands, &mut take, &settings, Vec3::Y * height);
        }
        None => {}
        Some(last) if take.seconds > (last + SETTLED).min(LONGEST) => {
            commands.run_system_cached(restart)
        }
        Some(_) if !flying.is_empty() => take.flew_at = Some(take.seconds),
        Some(_) => {}
    }
}

/// Blasts a field's rocks at a point of the canvas, or sets the effect off there.
pub fn tap(
    In(point): In<Vec2>,
    mut commands: Commands,
    (scene, settings, mut take): (Option<Res<Scene>>, Option<Res<Settings>>, ResMut<Take>),
    cameras: Query<(&Camera, &GlobalTransform)>,
    rocks: RockQuery,
) {
    let (Some(scene), Some(settings), Ok((camera, pose))) = (scene, settings, cameras.single())
    else {
        return;
    };
    let Ok(ray) = camera.viewport_to_world(pose, point) else { return };
    let mut at = ray.origin.with_z(0.);
    let far = 100. * scene.scale;
    if scene.is_3d() {
        let rock = rocks.cast(ray.origin, ray.get_point(far), 0.).map(|hit| hit.fraction * far);
        at = ray.get_point(rock.unwrap_or(pose.translation().length()));
    }
    match &*scene.file {
        "rockfield" => commands.trigger(settings.blast.clone().with_source(at)),
        "emitter" => {}
        _ => set_off(
            &mut commands,
            &mut take,
            &settings,
            if scene.has_floor() { at.with_y(at.y.max(0.)) } else { at },
        ),
    }
}

/// A trail needs something that moves.
fn circle(
    time: Res<Time>,
    scene: Res<Scene>,
    emitters: Query<(&ChunkEmitter, &mut Transform), With<Actor>>,
) {
    for (_, mut pose) in
        emitters.into_iter().filter(|(emitter, _)| matches!(emitter.when, EmitWhen::Moved(_)))
    {
        let way = Vec2::from_angle(2. * time.elapsed_secs());
        *pose = Transform::from_translation(
            (way * Vec2::new(0.35, 0.2) + Vec2::Y * 0.28).extend(0.) * scene.scale,
        )
        .with_rotation(Quat::from_rotation_z(way.perp().to_angle()));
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
