//! A chunk's life.

use bevy::{diagnostic::DiagnosticsStore, ecs::world::DeferredWorld};

use super::*;

fn kinds(app: &mut App) -> [usize; 4] {
    let chunks = app.placed::<Chunk>();
    [0, 1, 2, 3].map(|kind| chunks.iter().filter(|(_, chunk)| chunk.kind == kind).count())
}

#[test]
fn chunks_inherit_velocity_start_at_a_height_and_spin() {
    let mut app = app();
    let victim = Blastable::new(1).with_height(20.).with_spin(3.0..=3.0);
    let chunk = shatter(&mut app, (victim, VictimVelocity(Vec3::new(50., -70., 0.))), blast())[0];
    let flight = app.get::<Flight>(chunk);
    let start = app.get::<Transform>(chunk);
    assert_eq!((flight.position, flight.velocity), (Vec3::Z * 20., Vec3::new(50., -70., 600.)));
    assert_eq!(start.translation, Vec3::Y * 20.);
    let turn = start.right().xy().angle_to(app.frames(30).get::<Transform>(chunk).right().xy());
    assert!((turn - 1.5).abs() < 1e-4);
}

#[test]
fn chunks_shrink_fade_and_expire_on_time_flying_or_resting() {
    for lifetime in [0.5, 3.] {
        let mut app = app();
        let victim = Blastable::new(1).with_lifetime(lifetime).with_shrink(0.5).with_fade(0.25);
        let chunk = shatter(app.set_frame(0.125), victim, blast())[0];
        app.edit::<Transform>(chunk).scale = Vec3::splat(2.);
        app.frames((lifetime * 8.) as u32 - 4);
        for (scale, opacity) in [(2., 1.), (1.5, 1.), (1., 1.), (0.5, 0.5)] {
            assert_near(app.get::<Transform>(chunk).scale, [scale; 3], 1e-5);
            assert_eq!(app.get::<Chunk>(chunk).opacity(app.world().resource()), opacity);
            app.update();
        }
        assert!(!app.exists(chunk));
    }
}

/// So many end in each step that they are found without a shortlist.
#[test]
fn a_crowd_expires_on_time_and_hooks_and_observers_see_it_go_in_order() {
    #[derive(Component)]
    struct Loot;
    #[derive(Resource, Default)]
    struct Gone(Vec<u32>);

    fn note(mut world: DeferredWorld, chunk: Entity) {
        let index = world.get::<Chunk>(chunk).unwrap().index;
        world.resource_mut::<Gone>().0.push(index);
    }
    let watchers: [fn(&mut World); 3] = [
        |_| {},
        |world| {
            _ = world
                .register_component_hooks::<Loot>()
                .on_remove(|world, it| note(world, it.entity))
        },
        |world| {
            _ = world
                .add_observer(|it: On<Remove, Loot>, world: DeferredWorld| note(world, it.entity))
        },
    ];
    for (case, watch) in watchers.into_iter().enumerate() {
        let mut app = app();
        watch(app.init_resource::<Gone>().set_frame(0.125).world_mut());
        let victim = Blastable::new(400).with_drag(1.).with_lifetime(1.).with_lifetime_spread(0.5);
        let chunks = shatter(&mut app, victim, blast());
        // Their rows are then in the wrong order.
        for &chunk in chunks.iter().rev() {
            app.insert(chunk, Loot);
        }
        let steps = |&chunk| (app.get::<Chunk>(chunk).lifetime().unwrap() * 8.).ceil() as u32;
        let steps: Vec<_> = chunks.iter().map(steps).collect();
        for step in 1..=8 {
            let left = steps.iter().filter(|&&own| own > step).count();
            assert_eq!(app.frames(1).count::<With<Chunk>>(), left);
            let due = (0..400).rev().filter(|&index| case > 0 && steps[index as usize] == step);
            let gone = core::mem::take(&mut app.world_mut().resource_mut::<Gone>().0);
            assert_eq!(gone, due.collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_budget_removes_resting_before_flying_and_the_oldest_first() {
    let mut app = app_in(BlastSettings::default().with_max_chunks(30));
    let victim = |kind, count| Blastable::new(count).with_kind(kind);
    shatter(&mut app, victim(0, 10), blast().with_speed(1e5));
    shatter(&mut app, victim(1, 10), blast());
    shatter(&mut app, victim(2, 10), blast());
    shatter(app.frames(90), victim(3, 15), blast());
    assert_eq!(kinds(&mut app), [10, 0, 5, 15]);
    shatter(&mut app, victim(1, 8), blast());
    assert_eq!(kinds(&mut app), [7, 8, 0, 15]);
    app.insert_resource(BlastSettings::default().with_max_chunks(10)).update();
    assert_eq!(kinds(&mut app), [0, 8, 0, 2]);
}

#[test]
fn a_blast_larger_than_the_budget_is_thinned_evenly() {
    let mut app = app_in(BlastSettings::default().with_max_chunks(40));
    for kind in 0..4 {
        app.spawn((at(kind as f32, 0.), Blastable::new(100_000).with_kind(kind)));
    }
    assert_eq!(kinds(app.trigger(blast()).frames(1)), [10; 4]);
}

#[test]
fn chunks_that_the_game_despawns_free_the_budget() {
    let mut app = app_in(BlastSettings::default().with_max_chunks(10));
    let chunks = shatter(&mut app, Blastable::new(10), blast());
    for &chunk in chunks[5..].iter() {
        app.world_mut().despawn(chunk);
    }
    shatter(&mut app, Blastable::new(5).with_kind(1), blast());
    assert_eq!(kinds(&mut app), [5, 5, 0, 0]);
}

#[test]
fn each_landing_sends_its_position_and_speed() {
    let mut app = app();
    let chunk = shatter(
        &mut app,
        (at(90., 0.), Blastable::new(1).with_bounce(0.1, 0.5).with_kind(3)),
        blast(),
    )[0];
    let messages = app.set_frame(5.).frames(1).world().resource::<Messages<ChunkLanded>>();
    let landings: Vec<_> = messages.get_cursor().read(messages).cloned().collect();
    assert_eq!(landings.len(), 2);
    for (landed, (x, speed, rests)) in
        landings.iter().zip([(263.205, 519.615, false), (271.865, 51.9615, true)])
    {
        assert_near(landed.position, [x, 0., 0.], 2e-3);
        assert!((landed.speed - speed).abs() < 1e-3);
        assert_eq!((landed.entity, landed.kind, landed.rests), (chunk, 3, rests));
    }
}

#[test]
fn a_blast_can_throw_resting_chunks_but_not_new_or_handed_over_ones() {
    let mut app = app();
    let old = shatter(&mut app, (at(90., 0.), Blastable::new(3).with_jitter(0.)), blast());
    app.world_mut().entity_mut(old[1]).remove::<Flight>();
    settle(&mut app).world_mut().entity_mut(old[2]).remove::<Resting>();
    assert_eq!(app.trigger(blast()).frames(1).count::<With<Flight>>(), 0);

    let new = shatter(&mut app, Blastable::new(1), blast().with_rethrow(true))[0];
    assert_eq!((app.count::<With<Flight>>(), app.count::<With<Resting>>()), (2, 0));
    assert_eq!(app.get::<Flight>(new).velocity, Vec3::Z * 600.);
    let flight = app.get::<Flight>(old[0]);
    assert_near(flight.position, [263.205, 0., 0.], 2e-3);
    assert!(flight.velocity.abs_diff_eq(Vec3::new(590.885, 0., 104.189), 120.));
}

#[test]
fn resting_and_handed_over_chunks_are_not_touched_but_still_expire() {
    let mut app = app();
    let chunks = shatter(&mut app, Blastable::new(2).with_lifetime(2.), blast());
    app.world_mut().entity_mut(chunks[0]).remove::<Flight>();
    let changed = |app: &App| {
        [0, 1].map(|index| {
            app.world().entity(chunks[index]).get_change_ticks::<Transform>().unwrap().changed
        })
    };
    let before = changed(app.frames(60));
    assert_eq!(changed(app.frames(55)), before);
    assert_eq!(app.frames(10).count::<With<Chunk>>(), 0);
}

#[test]
fn one_command_clears_chunks_and_waiting_blasts() {
    let mut app = app();
    shatter(&mut app, Blastable::new(5), blast());
    let spared = app.spawn(Blastable::new(5));
    let doomed = app.spawn(Blastable::new(5));
    app.trigger(blast()).trigger(Shatter::new(doomed, blast())).trigger(ClearChunks);
    assert_eq!(app.count::<With<Chunk>>(), 0);
    assert_eq!(
        (app.frames(2).count::<With<Chunk>>(), app.exists(spared), app.exists(doomed)),
        (0, true, false)
    );
    shatter(app.insert(spared, Blastable::new(5).with_lifetime(0.1)), (), blast());
    assert_eq!(app.frames(7).count::<With<Chunk>>(), 0);
}

#[test]
fn diagnostics_count_flying_and_resting_chunks() {
    let mut app = app_with((GoblynBlastPlugin::default(), BlastDiagnosticsPlugin));
    shatter(&mut app, Blastable::new(5), blast());
    shatter(settle(&mut app), Blastable::new(3), blast());
    let value = |path| app.world().resource::<DiagnosticsStore>().get(&path).unwrap().value();
    assert_eq!(
        [BlastDiagnosticsPlugin::FLYING, BlastDiagnosticsPlugin::RESTING].map(value),
        [Some(3.), Some(5.)]
    );
}

#[test]
fn thinning_keeps_every_part_of_a_cut_sprite_and_every_small_throw() {
    let mut app = app();
    let victim = Blastable::from_grid(ChunkGrid::new(4, 4, Vec2::splat(32.)));
    for index in 0..2500u16 {
        app.spawn((at(f32::from(index) / 10., 0.), victim.clone()));
    }
    for index in 0..20u8 {
        app.trigger(ThrowChunks::new(
            Vec3::Y * f32::from(index),
            Blastable::new(1).with_kind(1),
            blast(),
        ));
    }
    assert_eq!(kinds(app.trigger(blast()).frames(1)), [9980, 20, 0, 0]);
    let chunks = app.placed::<Chunk>();
    for cell in 0..16 {
        let pieces = chunks.iter().filter(|(_, chunk)| (chunk.kind, chunk.index) == (0, cell));
        assert!([623, 624].contains(&pieces.count()), "cell {cell}");
    }
}

/// The plugin keeps shortlists of the next chunks to go. This checks them against all chunks.
#[test]
fn in_a_long_battle_the_right_chunks_go_in_every_step() {
    const BUDGET: usize = 1500;
    let mut app = app_in(BlastSettings::default().with_max_chunks(BUDGET as u32));
    #[derive(Resource, Default)]
    struct Rested(Vec<Entity>);
    app.init_resource::<Rested>().set_frame(0.125);
    app.add_observer(|gone: On<Despawn, Resting>, mut rested: ResMut<Rested>| {
        rested.0.push(gone.entity)
    });
    // A chunk's kind is the step that threw it. Some live for a while, and the rest for good.
    let steps_to_live = |kind: u32| [Some(2 + kind % 90), None, None][kind as usize % 3];
    let mut evicted = 0;
    let mut expired = 0;
    for step in 0..400 {
        let before = app.find::<With<Chunk>>();
        let before: Vec<_> =
            before.into_iter().map(|chunk| (chunk, app.get::<Chunk>(chunk))).collect();
        let mut victim = Blastable::new(if step % 97 == 0 { 700 } else { 30 }).with_kind(step);
        victim.lifetime = steps_to_live(step).map(|steps| steps as f32 / 8.);
        let blast = blast().with_speed(100. + (step * step % 13 * 900) as f32);
        app.trigger(ThrowChunks::new(Vec3::ZERO, victim, blast));
        if step % 50 == 49 {
            app.trigger(Blast::new(Vec3::ZERO, 40.).with_rethrow(true));
        }
        app.update();

        let mut gone = Vec::new();
        let mut kept = Vec::new();
        let rested = core::mem::take(&mut app.world_mut().resource_mut::<Rested>().0);
        for (entity, chunk) in before {
            let is_due = steps_to_live(chunk.kind).is_some_and(|steps| chunk.kind + steps <= step);
            let flies = app.world().get::<Flight>(entity).is_some();
            match (is_due, app.exists(entity)) {
                (true, true) => panic!("{chunk:?} is overdue"),
                (true, false) => expired += 1,
                (false, true) => kept.push((flies, chunk.kind, chunk.index)),
                (false, false) => gone.push((!rested.contains(&entity), chunk.kind, chunk.index)),
            }
        }
        evicted += gone.len();
        assert!(
            gone.is_empty()
                || (gone.iter().max() < kept.iter().min() && app.count::<With<Chunk>>() == BUDGET),
            "step {step}"
        );
    }
    assert!(evicted > 5000 && expired > 500, "{evicted}, {expired}");
}
