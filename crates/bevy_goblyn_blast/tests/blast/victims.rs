//! Who dies.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

#[test]
fn reach_takes_in_the_victims_radius_and_mask_but_not_z() {
    let mut app = app();
    let cases = [
        (Transform::from_xyz(400., 0., 900.), Blastable::new(1), true),
        (at(401., 0.), Blastable::new(1), false),
        (at(300., 300.), Blastable::new(1), false),
        (at(0., -450.), Blastable::new(1).with_radius(50.), true),
        (at(0., 0.), Blastable::new(1).with_groups(0b011), true),
        (at(0., 0.), Blastable::new(1).with_groups(0b001), false),
    ];
    let victims = cases.map(|(pose, victim, dies)| (app.spawn((pose, victim)), dies));
    app.trigger(blast().with_mask(0b110)).update();
    for (victim, dies) in victims {
        assert_eq!(app.exists(victim), !dies);
    }
}

#[test]
fn overlapping_blasts_shatter_a_victim_once_from_the_nearer() {
    let mut app = app();
    let shattered = app.record::<Shattered>();
    app.trigger(blast().with_source(Vec3::X * 200.));
    let chunks = shatter(&mut app, (at(90., 0.), Blastable::new(4)), blast());
    assert_eq!((chunks.len(), shattered().len()), (4, 1));
    assert!(app.get::<Flight>(chunks[0]).velocity.x > 0.);
}

#[test]
fn a_victim_goes_with_its_children_unless_it_is_kept() {
    let mut app = app();
    let [gone, kept] = [false, true].map(|keep| app.spawn(Blastable::new(1).with_keep(keep)));
    let children = [gone, kept].map(|parent| app.spawn((Transform::default(), ChildOf(parent))));
    app.trigger(blast()).frames(1).trigger(blast()).update();
    assert_eq!(
        [gone, children[0], kept, children[1]].map(|entity| app.exists(entity)),
        [false, false, true, true]
    );
    assert_eq!((app.count::<With<Blastable>>(), app.count::<With<Chunk>>()), (0, 2));
}

#[test]
fn a_victim_under_a_parent_spawned_this_frame_is_hit_where_it_is() {
    let mut app = app();
    let shattered = app.record::<Shattered>();
    let pose = at(0., 50.)
        .with_rotation(Quat::from_rotation_z(std::f32::consts::PI))
        .with_scale(Vec3::splat(0.1));
    let parent = app.spawn((pose, Blastable::new(0)));
    let chunks = shatter(&mut app, (at(1000., 0.), Blastable::new(1), ChildOf(parent)), blast());
    assert_near(position(&app, chunks[0]), [-100., 50., 0.], 1e-3);
    assert_eq!((shattered().len(), app.count::<With<ChildOf>>()), (2, 0));
}

#[derive(Component, Clone, PartialEq, Debug)]
struct Health(u32);

#[test]
fn a_tough_victim_is_only_told_and_the_game_shatters_it_in_the_same_step() {
    let mut app = app();
    let hits = app.record::<BlastHit>();
    app.add_observer(
        |hit: On<BlastHit>, mut health: Query<&mut Health>, mut commands: Commands| {
            let mut health = health.get_mut(hit.entity).unwrap();
            health.0 -= 1;
            if health.0 == 0 {
                commands.trigger(Shatter::new(hit.entity, hit.blast.clone()));
            }
        },
    );
    let owner = app.spawn(());
    let ogre =
        app.spawn((at(90., 0.), Blastable::new(2).with_tough(true).with_radius(500.), Health(3)));
    app.trigger(blast().with_owner(owner)).trigger(blast().with_owner(owner)).update();
    let seen: Vec<_> = hits()
        .into_iter()
        .map(|hit| (hit.entity, hit.distance, hit.blast.source, hit.blast.owner))
        .collect();
    assert_eq!(seen, [(ogre, 90., Vec3::ZERO, Some(owner)); 2]);
    assert_eq!((app.get(ogre), app.count::<With<Chunk>>()), (Health(1), 0));
    app.trigger(blast()).trigger(blast()).update();
    assert_eq!((app.exists(ogre), app.count::<With<Chunk>>()), (false, 2));
}

#[test]
fn after_shatter_the_game_may_despawn_disable_or_reuse_the_victim_on_the_next_line() {
    #[derive(Component)]
    struct Pooled;

    let next_lines: [(fn(EntityCommands), bool); 5] = [
        (|_| {}, false),
        (|mut victim| victim.despawn(), false),
        (|mut victim| _ = victim.insert(Disabled), true),
        (|mut victim| _ = victim.insert(Pooled), true),
        (|mut victim| _ = victim.insert((at(-500., 0.), Blastable::new(9))), true),
    ];
    for (next_line, survives) in next_lines {
        let mut app = app();
        app.register_disabling_component::<Pooled>();
        let victim = app.spawn((at(900., 0.), Blastable::new(2)));
        let mut commands = app.world_mut().commands();
        commands.trigger(Shatter::new(victim, blast()));
        commands.trigger(Shatter::new(victim, blast()));
        next_line(commands.entity(victim));
        app.world_mut().flush();
        let chunks = app.frames(1).placed::<Chunk>();
        assert!(chunks.len() == 2 && chunks.iter().all(|(at, _)| *at == Vec3::X * 900.));
        assert_eq!(app.exists(victim), survives);
        assert_quiet();
    }
}

#[test]
fn chunks_can_be_thrown_with_no_victim() {
    let mut app = app();
    let bystander = app.spawn(Blastable::new(1));
    app.trigger(ThrowChunks::new(Vec3::X * 90., Blastable::new(1), blast()).with_velocity(Vec3::Y))
        .update();
    assert_near(app.placed::<Flight>()[0].1.velocity, [300., 1., 519.615], 1e-3);
    assert!(app.exists(bystander));
}

#[test]
fn observers_can_read_despawn_or_shatter_a_victim_that_is_being_shattered() {
    let mut app = app();
    let shattered = app.record::<Shattered>();
    app.add_observer(
        |event: On<Shattered>, victims: Query<(&Health, &Blastable)>, mut commands: Commands| {
            assert_eq!(victims.get(event.entity).unwrap().0, &Health(5));
            commands.trigger(Shatter::new(event.entity, blast()));
            commands.entity(event.entity).despawn();
        },
    );
    let far = app.spawn((at(900., 0.), Blastable::new(1), Health(5)));
    app.trigger(Shatter::new(far, blast()));
    assert_eq!(shatter(&mut app, (Blastable::new(1), Health(5)), blast()).len(), 2);
    assert_eq!(shattered().iter().map(|event| event.position.x).collect::<Vec<_>>(), [900., 0.]);
    assert_quiet();
}

#[test]
fn a_chain_reaction_spreads_one_link_a_step_even_if_it_never_ends() {
    let mut app = app();
    app.add_observer(|event: On<Shattered>, mut commands: Commands| {
        commands.spawn((at(event.position.x + 10., 0.), Blastable::new(1)));
        commands.trigger(Blast::new(event.position, 15.));
    });
    shatter(&mut app, Blastable::new(1), blast());
    assert_eq!(app.frames(9).count::<With<Chunk>>(), 10);
}

#[test]
fn what_a_shattered_observer_does_to_its_victim_stands_after_a_blast_or_a_shatter() {
    type Reaction = fn(EntityCommands);
    let reactions: [(Reaction, bool, bool); 4] = [
        (|_| {}, false, false),
        (|mut boss| _ = boss.insert(Blastable::new(7)), true, true),
        (|mut boss| _ = boss.insert(Blastable::new(2)), true, true),
        (|mut pooled| _ = pooled.insert(Disabled), true, false),
    ];
    for (react, survives, is_victim) in reactions {
        for (by_blast, keep) in [(true, false), (true, true), (false, false), (false, true)] {
            let mut app = app();
            app.add_observer(move |event: On<Shattered>, mut commands: Commands| {
                react(commands.entity(event.entity))
            });
            let victim = app.spawn(Blastable::new(2).with_keep(keep));
            if by_blast {
                app.trigger(blast())
            } else {
                app.trigger(Shatter::new(victim, blast()))
            };
            assert_eq!(app.frames(3).count::<With<Chunk>>(), 2);
            let outcome = (app.exists(victim), app.world().get::<Blastable>(victim).is_some());
            assert_eq!(outcome, (survives || keep, is_victim), "{by_blast}, {keep}");
        }
    }
}

#[test]
fn a_chain_of_blasts_waits_while_time_is_paused() {
    for by_blast in [true, false] {
        let mut app = app();
        app.add_observer(|event: On<Shattered>, mut commands: Commands| {
            commands.trigger(Blast::new(event.position, 15.));
        });
        let barrels: Vec<_> =
            (0..49u8).map(|x| app.spawn((at(10. * f32::from(x), 0.), Blastable::new(1)))).collect();
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        match by_blast {
            true => app.trigger(Blast::new(Vec3::ZERO, 1.)),
            false => app.trigger(Shatter::new(barrels[0], blast())),
        };
        assert_eq!(app.frames(100).count::<With<Blastable>>(), 48);
        app.trigger(Blast::new(Vec3::X * 480., 1.));
        assert_eq!(app.frames(100).count::<With<Blastable>>(), 47);
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        assert_eq!(app.frames(5).count::<With<Blastable>>(), 37);
    }
}

#[test]
fn a_long_chain_of_shatters_needs_little_stack() {
    #[derive(Component)]
    struct Next(Entity);

    let chain = |by_blast: bool| {
        let mut app = app();
        app.add_observer(
            |event: On<Shattered>, links: Query<&Next, With<Blastable>>, mut commands: Commands| {
                commands.trigger(Shatter::new(links.get(event.entity).unwrap().0, blast()));
            },
        );
        let first = (0..5000).fold(app.spawn(()), |next, _| {
            app.spawn((at(900., 0.), Blastable::new(1), Next(next)))
        });
        app.insert(first, at(0., 0.));
        if by_blast {
            app.trigger(blast())
        } else {
            app.trigger(Shatter::new(first, blast()))
        };
        assert_eq!((app.frames(1).count::<With<Chunk>>(), app.count::<With<Next>>()), (5000, 0));
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(move || [true, false].map(chain)).unwrap().join().unwrap();
}

/// Only victims that nothing observes may go in table order.
#[test]
fn observers_of_a_victims_components_see_a_crowd_go_in_order_of_position() {
    #[derive(Component)]
    struct Loot;
    #[derive(Resource, Default)]
    struct Dropped(Vec<f32>);

    fn dropped<E: EntityEvent>() -> Vec<f32> {
        let mut app = app();
        app.init_resource::<Dropped>().add_observer(
            |gone: On<E, Loot>, poses: Query<&Transform>, mut dropped: ResMut<Dropped>| {
                dropped.0.push(poses.get(gone.event_target()).unwrap().translation.x);
            },
        );
        app.spawn((Blastable::new(1), at(5., 0.)));
        for x in [20., 40., 10., 30.] {
            app.spawn((Blastable::new(1), Loot, at(x, 0.)));
        }
        assert_eq!(app.trigger(blast()).frames(1).count::<With<Blastable>>(), 0);
        app.world().resource::<Dropped>().0.clone()
    }
    for order in [dropped::<Despawn>(), dropped::<Discard>(), dropped::<Remove>()] {
        assert_eq!(order, [10., 20., 30., 40.]);
    }
}

#[test]
fn descendants_that_are_victims_shatter_whenever_their_ancestor_is_despawned() {
    for (by_request, keep) in [(false, false), (true, false), (false, true)] {
        let mut app = app();
        let ship = app.spawn(Blastable::new(1).with_keep(keep));
        let turret = app.spawn((
            Blastable::new(10).with_tough(true).with_groups(0),
            at(900., 0.),
            ChildOf(ship),
        ));
        app.spawn((Blastable::new(100), at(0., 900.), ChildOf(turret)));
        app.spawn((Blastable::new(1000), ChildOf(ship)));
        let shattered = app.record::<Shattered>();
        if by_request { app.trigger(Shatter::new(ship, blast())) } else { app.trigger(blast()) }
            .update();
        assert_eq!(
            (app.count::<With<Chunk>>(), shattered().len()),
            if keep { (1001, 2) } else { (1111, 4) }
        );
    }
}
