//! Twin worlds get the same random operations. One is saved and loaded again and again, and they never part.

use bevy_rand::prelude::WyRand;
use rand::{RngExt, SeedableRng};

use super::*;

/// The number that the script knows an entity by.
#[derive(Component, Clone, Copy, Reflect)]
struct Prop(u32);

#[derive(Component, Clone, Reflect)]
#[reflect(Component)]
struct Velocity(Vec3);

fn saver() -> RubbleSave {
    RubbleSave::default().with_entities::<Prop>()
}

fn game() -> App {
    let mut app = app_with(both());
    app.register_type::<Velocity>().add_systems(
        Update,
        |props: Query<(&mut Transform, &Velocity)>| {
            for (mut pose, velocity) in props {
                pose.translation += velocity.0;
            }
        },
    );
    app
}

fn act(app: &mut App, number: u32, mut rng: WyRand) {
    let mut point =
        |size: f32| Vec3::new(rng.random_range(-size..size), rng.random_range(-size..size), 0.);
    let [at, way] = [point(250.), point(3.)];
    let prop = (Prop(number), Transform::from_translation(at), Velocity(way));
    let mut props = app.find::<With<Prop>>();
    props.sort_by_key(|&it| app.get::<Prop>(it).0);
    let mut pick = || props.get(rng.random_range(0..props.len().max(1))).copied();
    let [first, second] = [pick(), pick()];
    let spark = Blastable::new(1).with_chunk_radius(2.).with_lifetime(0.4).with_drag(2.);
    let victim = Blastable::new(3)
        .with_bounce(0.4, 0.8)
        .with_emitter(ChunkEmitter::new(EmitWhen::Lands, spark.clone()));

    match (rng.random_range(0..11), first, second) {
        (0, ..) => _ = app.spawn((prop, victim.with_keep(way.x > 0.))),
        (1, ..) => {
            _ = app.spawn((
                prop,
                ChunkEmitter::new(EmitWhen::Every(0.1), spark).with_inherit_velocity(0.5),
            ))
        }
        (2, ..) => _ = app.spawn((prop, ChunkMagnet::new(90.))),
        (3, ..) => _ = app.spawn((prop, TerrainBox::new(Vec3::new(150., 20., 150.)))),
        (4, ..) => _ = app.trigger(Blast::new(at, 200.).with_rethrow(true)),
        (5, ..) => {
            _ = app.trigger(ThrowChunks::new(at, victim, Blast::default().with_source(at - way)))
        }
        (6, ..) => {
            let rocks = app.find::<With<Rock>>().into_iter();
            if let Some(rock) =
                rocks.min_by_key(|&it| app.get::<Transform>(it).translation.distance(at).to_bits())
            {
                app.trigger(SplitRock::new(rock, 2));
            }
        }
        (7, Some(original), _) => {
            let clone = app.world_mut().entity_mut(original).clone_and_spawn();
            app.insert(clone, prop);
        }
        (8, Some(child), Some(parent)) if app.get::<Prop>(parent).0 < app.get::<Prop>(child).0 => {
            app.insert(child, ChildOf(parent));
        }
        (9, ..) => _ = app.move_roots(way * 9.).trigger(ShiftOrigin::new(way * 9.)),
        (10, Some(prop), _) => _ = app.world_mut().despawn(prop),
        _ => {}
    }
}

#[test]
fn a_world_that_is_saved_and_loaded_again_and_again_never_parts_from_its_twin() {
    for (seed, space) in
        (0..6).zip([BlastSpace::SideView, BlastSpace::TopDown, BlastSpace::YUp].into_iter().cycle())
    {
        let [mut plain, mut reloaded] = [game(), game()];
        for app in [&mut plain, &mut reloaded] {
            app.insert_resource(BlastSettings::default().with_space(space).with_max_chunks(60));
            app.spawn((field(8), BlastableRocks, Blastable::new(2)));
            app.spawn((
                Rockfield::from_density(5e-6).with_persistent(true),
                RockfieldView::Rect(SCREEN),
            ));
        }
        let mut rng = WyRand::seed_from_u64(seed);
        for number in 0..60 {
            let action = WyRand::seed_from_u64(rng.random());
            act(&mut plain, number, action.clone());
            act(&mut reloaded, number, action.clone());
            let text = saver().save(reloaded.world_mut()).unwrap();
            // At once, in a new world, or after the game has gone on.
            match rng.random_range(0..3) {
                0 => {}
                1 => reloaded = game(),
                _ => act(reloaded.frames(3), 1000, WyRand::seed_from_u64(rng.random())),
            }
            saver().load(reloaded.world_mut(), &text).unwrap();
            let [plain, reloaded] =
                [&mut plain, &mut reloaded].map(|app| scene::describe(app.frames(4)));
            assert!(plain == reloaded, "seed {seed}, operation {number}");
        }
        assert!(plain.count::<With<Chunk>>() > 0);
    }
}
