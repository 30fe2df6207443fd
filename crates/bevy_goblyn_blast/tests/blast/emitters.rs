//! Emitters, against formulas and across frame rates.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

fn app_in(space: BlastSpace, hertz: u32) -> App {
    let mut app = app_with(GoblynBlastPlugin::default());
    app.insert_resource(BlastSettings::default().with_space(space))
        .insert_resource(RubbleRng::new(3))
        .set_frame(1. / f64::from(hertz));
    app
}

/// One chunk that stays where it is thrown.
fn mark() -> Blastable {
    Blastable::new(1).with_kind(1).with_gravity_scale(0.).with_lifetime(99.)
}

/// The chunks of kind 1, from the oldest.
fn marks(app: &mut App) -> Vec<Vec3> {
    let mut chunks = app.placed::<Chunk>();
    let state = app.world().resource::<BlastState>();
    chunks.retain(|it| it.1.kind == 1);
    chunks
        .sort_by(|a, b| b.1.age(state).total_cmp(&a.1.age(state)).then(a.1.index.cmp(&b.1.index)));
    chunks.into_iter().map(|it| it.0).collect()
}

#[test]
fn a_trail_is_evenly_spaced_at_any_rate() {
    for (hertz, when, spacing) in [15, 240]
        .into_iter()
        .flat_map(|it| [(it, EmitWhen::Moved(7.), 7.), (it, EmitWhen::Every(0.03), 9.)])
    {
        let mut app = app_in(BlastSpace::Weightless2d, hertz);
        let parent = app.spawn(Transform::from_rotation(Quat::from_rotation_z(1.)));
        app.set_frame(0.).spawn((ChunkEmitter::new(when, mark()), ChildOf(parent)));
        app.frames(1).set_frame(1. / f64::from(hertz));
        for frame in 1..=hertz {
            app.edit::<Transform>(parent).translation.x = 300. * frame as f32 / hertz as f32;
            app.frames(1);
        }
        let marks = marks(&mut app);
        assert_eq!(marks.len(), (300. / spacing) as usize);
        for (number, at) in (1u8..).zip(marks) {
            assert_near(at, [spacing * f32::from(number), 0., 0.], 1e-3);
        }
    }
}

#[test]
fn a_fireworks_ring_is_where_and_when_its_rocket_expires() {
    for hertz in [1, 15, 240] {
        let mut app = app_in(BlastSpace::SideView, hertz);
        let stars = mark().with_chunks(40).with_outward_speed(300.0..=300.0).with_drag(2.);
        let rocket = Blastable::new(1)
            .with_lifetime(0.41)
            .with_emitter(ChunkEmitter::new(EmitWhen::Expires, stars));
        let launcher = ChunkEmitter::new(EmitWhen::Every(0.25), rocket).with_duration(0.3);
        let cone = Blast::default()
            .with_speed(1000.)
            .with_launch(Launch::Cone { direction: Vec3::X, angle: 0. });
        app.spawn((
            launcher.with_blast(cone),
            Transform::from_rotation(Quat::from_rotation_z(90f32.to_radians())),
        ));
        let stars = marks(app.frames(hertz));
        let middle = Vec3::Y * (410. - 900. * 0.41 * 0.41);
        assert_eq!((stars.len(), app.count::<With<Chunk>>()), (40, 40));
        for at in stars.iter() {
            assert_within(at.distance(middle).into(), 150. * (1. - (-0.68f64).exp()), 1e-4, hertz);
        }
    }
}

#[test]
fn a_bouncing_ball_marks_each_landing_on_a_floor_and_on_tiles() {
    for (hertz, has_tiles) in [(1, false), (15, false), (240, false), (15, true), (240, true)] {
        let mut app = app_in(BlastSpace::SideView, hertz);
        if has_tiles {
            let mut tiles = TileTerrain::new(Vec2::ZERO, 100.);
            for x in -1..9 {
                tiles.set(IVec2::new(x, -1), TerrainTile::Solid);
            }
            app.insert_resource(tiles);
        }
        let ball = Blastable::new(1)
            .with_chunk_radius(7.)
            .with_bounce(0.5, 1.)
            .with_emitter(ChunkEmitter::new(EmitWhen::Lands, mark()));
        let marks = marks(
            app.trigger(ThrowChunks::at(Vec3::Y * 232., ball).with_velocity(Vec3::X * 100.))
                .frames(3 * hertz),
        );
        assert_eq!(marks.len(), 5);
        for (at, x) in marks.into_iter().zip([50., 100., 125., 137.5, 143.75]) {
            assert_near(at, [x, 7., 0.], if has_tiles { 0.2 } else { 0.01 });
        }
    }
}

#[test]
fn a_seed_gives_the_same_chunks_at_any_rate_in_any_order_and_space() {
    for space in [
        BlastSpace::TopDown,
        BlastSpace::SideView,
        BlastSpace::YUp,
        BlastSpace::Weightless2d,
        BlastSpace::Weightless3d,
    ] {
        let play = |hertz: u32, places: [f32; 2]| {
            let mut app = app_in(space, hertz);
            app.world_mut().resource_mut::<BlastSettings>().wind = Vec3::new(50., 20., 10.);
            let trail =
                ChunkEmitter::new(EmitWhen::Moved(23.), mark().with_start_radius(4.).with_drag(3.))
                    .with_inherit_velocity(0.05);
            let sparks = Blastable::new(4)
                .with_drag(1.)
                .with_lifetime(0.9)
                .with_lifetime_spread(0.5)
                .with_emitter(trail);
            let emitter = ChunkEmitter::new(EmitWhen::Every(0.13), sparks)
                .with_blast(Blast::default().with_speed(600.).with_speed_spread(0.5));
            for x in places {
                app.spawn((emitter.clone(), Transform::from_xyz(x, 400., 0.)));
            }
            marks(app.frames(hertz))
        };
        let slow = play(15, [0., 900.]);
        let fast = play(240, [900., 0.]);
        assert!(
            slow.len() == fast.len() && slow.len() > 100,
            "{space:?}: {} and {}",
            slow.len(),
            fast.len()
        );
        assert!(slow.iter().all(|at| fast.iter().any(|it| it.distance(*at) < 0.05)), "{space:?}");
    }
}

#[test]
fn an_emitter_that_has_jumped_leaves_no_streak() {
    let mut app = app_in(BlastSpace::Weightless2d, 60);
    let trail = ChunkEmitter::new(EmitWhen::Moved(10.), mark());
    let emitter = app.spawn((trail.clone(), Transform::from_xyz(500., 0., 0.)));
    let jump = |app: &mut App| app.edit::<Transform>(emitter).translation.x += 505.;
    jump(app.frames(1).insert(emitter, trail));
    jump(app.frames(1).insert(emitter, Disabled).frames(1));
    app.world_mut().entity_mut(emitter).remove::<Disabled>();
    app.frames(1).edit::<ChunkEmitter>(emitter).enabled = false;
    jump(app.frames(1));
    app.edit::<ChunkEmitter>(emitter).enabled = true;
    app.frames(1).move_roots(Vec3::X * 900.).trigger(ShiftOrigin::new(Vec3::X * 900.));
    assert_eq!(app.frames(1).count::<With<Chunk>>(), 0);
    jump(&mut app);
    assert_eq!(app.frames(1).count::<With<Chunk>>(), 50);
}

#[test]
fn bad_emitters_are_refused_and_wild_ones_keep_to_the_budget() {
    let mut app = app_in(BlastSpace::Weightless2d, 60);
    let nest = |depth, when, chunks| {
        (1..depth).fold(ChunkEmitter::new(when, Blastable::new(chunks)), |inner, _| {
            ChunkEmitter::new(when, Blastable::new(chunks).with_emitter(inner))
        })
    };
    for (bad, cause) in [
        (nest(1, EmitWhen::Every(0.), 1), "`when`"),
        (nest(1, EmitWhen::Moved(f32::NAN), 1), "`when`"),
        (nest(5, EmitWhen::Every(1.), 1), "4 deep"),
        (nest(1, EmitWhen::Lands, 1), "only a chunk"),
    ] {
        app.spawn(bad);
        assert_eq!(app.frames(3).count::<With<Chunk>>(), 0);
        assert_logged_once(cause);
    }
    app.world_mut().resource_mut::<BlastSettings>().max_chunks = 500;
    let rocket =
        Blastable::new(1).with_kind(1).with_emitter(nest(4, EmitWhen::Every(1e-6), 100_000));
    assert_eq!(
        app.trigger(ThrowChunks::at(Vec3::ZERO, rocket)).frames(5).count::<With<Chunk>>(),
        500
    );
    assert_eq!(marks(&mut app).len(), 1);

    app.trigger(ClearChunks)
        .spawn(ChunkEmitter::new(EmitWhen::Every(0.3), mark().with_lifetime(3.)));
    let (sender, born) = std::sync::mpsc::channel();
    app.add_observer(move |_: On<Add, Chunk>| sender.send(()).unwrap());
    assert_eq!(
        (app.set_frame(1e5).frames(1).count::<With<Chunk>>(), born.try_iter().count()),
        (10, 10)
    );
}

#[test]
fn drag_pulls_chunks_towards_the_wind_exactly() {
    for (hertz, has_tiles) in [(1, false), (240, false), (15, true)] {
        let mut app = app_in(BlastSpace::SideView, hertz);
        let wind = Vec3::new(200., 1000., 0.);
        app.world_mut().resource_mut::<BlastSettings>().wind = wind;
        if has_tiles {
            app.insert_resource(TileTerrain::default());
        }
        app.trigger(ThrowChunks::at(
            Vec3::ZERO,
            mark().with_chunks(9).with_gravity_scale(1.).with_drag(2.),
        ))
        .trigger(ThrowChunks::at(Vec3::Y, mark().with_kind(2)));
        let expected = (wind - Vec3::Y * 900.) * (1. - (1. - (-2f32).exp()) / 2.);
        for at in marks(app.frames(1 + hertz)) {
            assert_near(at, expected, 0.01);
        }
        assert!(app.placed::<Chunk>().iter().any(|it| it.0 == Vec3::Y));
    }
}

#[test]
fn spreads_fill_their_ranges() {
    let mut app = app_in(BlastSpace::Weightless3d, 60);
    let blast = Blast::default()
        .with_speed(600.)
        .with_launch(Launch::Cone { direction: Vec3::X, angle: 9. })
        .with_speed_spread(0.5);
    let chunks = app
        .trigger(ThrowChunks::new(
            Vec3::ZERO,
            mark().with_chunks(4000).with_start_radius(4.).scaled(2.),
            blast,
        ))
        .frames(1)
        .placed::<Flight>();
    assert!(
        chunks.iter().all(|(at, flight)| at.length() <= 8.001
            && (299.9..600.1).contains(&flight.velocity.length()))
    );
    assert_within(mean(chunks.iter().map(|it| it.0.length().into())), 6., 0.02, "distance");
    assert_within(mean(chunks.iter().map(|it| it.1.velocity.length().into())), 450., 0.02, "speed");
}
