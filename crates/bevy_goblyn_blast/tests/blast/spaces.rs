//! Side view, 3D, weightlessness, depth and floating origins.

use super::*;

fn space(space: BlastSpace) -> BlastSettings {
    BlastSettings::default().with_space(space)
}

#[test]
fn in_side_view_chunks_land_on_the_floor_or_on_their_victims_own() {
    // The radius is 6. To land 94 lower, the flight takes (519.615 + sqrt(519.615² + 2 * 1800 * 94)) / 1800 s.
    let cases = [
        (0., None, [306.603, -94.]),
        (0., Some(0.), [259.669, 6.]),
        (-300., None, [263.205, -300.]),
    ];
    for (y, floor, [x, landing]) in cases {
        let mut app = app_in(space(BlastSpace::SideView).with_floor(-100.));
        let victim = app.spawn((Transform::from_xyz(90., y, 4.), Blastable::new(1)));
        floor.map(|floor| app.insert(victim, VictimFloor(floor)));
        let chunk = shatter(&mut app, (), blast())[0];
        assert_eq!(position(&app, chunk), Vec3::new(90., y, 4.));
        assert_near(position(settle(&mut app), chunk), [x, landing, 4.], 2e-3);
    }
}

#[test]
fn a_blast_in_metres_has_the_shape_of_one_in_pixels() {
    let landings = |settings: BlastSettings, victim: Vec3, unit: f32| {
        let mut app = app_in(settings.with_gravity(1800. * unit));
        let victim = (
            Transform::from_translation(victim * unit),
            Blastable::new(3000).with_bounce(0.4, 0.7),
        );
        let chunks = shatter(
            &mut app,
            victim,
            Blast::new(Vec3::ZERO, 200. * unit).with_speed(600. * unit).with_seed(1),
        );
        settle(&mut app);
        let points: Vec<_> = chunks.iter().map(|&chunk| position(&app, chunk) / unit).collect();
        (
            points[0],
            mean(points.iter().map(|point| point.distance(points[0]).into())),
            app.get::<Chunk>(chunks[0]).radius / unit,
        )
    };
    let pixels = landings(default(), Vec3::new(60., 80., 0.), 1.);
    let metres =
        landings(space(BlastSpace::YUp).with_floor(-6. * 0.025), Vec3::new(60., 0., -80.), 0.025);
    assert_near(metres.0, [pixels.0.x, 0., -pixels.0.y], 0.01);
    assert_within(metres.1, pixels.1, 0.03, "spread");
    assert_within(metres.2.into(), pixels.2.into(), 1e-5, "radius");
}

#[test]
fn in_3d_a_blast_reaches_a_sphere() {
    for space in [space(BlastSpace::YUp), space(BlastSpace::Weightless3d)] {
        let mut app = app_in(space);
        let victims = [[0., 399., 0.], [0., 0., 399.], [0., 300., 300.]]
            .map(|point| app.spawn((Transform::from_translation(point.into()), Blastable::new(1))));
        app.trigger(blast()).update();
        assert_eq!(victims.map(|victim| app.exists(victim)), [false, false, true]);
    }
}

#[test]
fn weightless_chunks_fly_straight_out_and_expire() {
    for (kind, way) in
        [(BlastSpace::Weightless2d, [0.6, -0.8, 0.]), (BlastSpace::Weightless3d, [0., 0.6, -0.8])]
    {
        let mut app = app_in(space(kind));
        let way = Vec3::from(way);
        let chunks = shatter(
            &mut app,
            (Transform::from_translation(way * 50.), Blastable::new(20)),
            blast(),
        );
        assert_near(position(app.frames(120), chunks[0]), way * 1250., 0.01);
        assert_eq!(app.count::<With<Flight>>(), 20);
        assert_eq!(app.frames(61).count::<With<Chunk>>(), 0);

        let [a, again, b] = [1, 1, 2].map(|seed| {
            let chunk = shatter(&mut app, Blastable::new(1), blast().with_seed(seed))[0];
            app.get::<Flight>(chunk).velocity
        });
        assert!(a == again && a != b && (a.length() - 600.).abs() < 1e-3);
        assert_eq!(a.z == 0., kind == BlastSpace::Weightless2d);
    }
}

pub const SPACES: [BlastSpace; 5] = [
    BlastSpace::TopDown,
    BlastSpace::SideView,
    BlastSpace::YUp,
    BlastSpace::Weightless2d,
    BlastSpace::Weightless3d,
];

#[test]
fn world_velocity_is_how_the_transform_moves() {
    for kind in SPACES {
        let mut app = app_in(space(kind));
        let chunk =
            shatter(&mut app, (Transform::from_xyz(30., 20., 10.), Blastable::new(2)), blast())[1];
        let [before, _, after] =
            [(); 3].map(|()| (position(app.frames(1), chunk), app.get::<Flight>(chunk).velocity));
        assert_near(kind.to_world(before.1 + after.1) / 2., (after.0 - before.0) * 30., 0.01);
    }
}

#[test]
fn an_origin_shift_moves_flights_and_waiting_blasts_with_the_world() {
    for kind in SPACES {
        let run = |offset: Vec3| {
            let mut app = app_in(space(kind));
            shatter(&mut app, (Transform::from_xyz(30., 20., 10.), Blastable::new(3)), blast());
            app.frames(10).spawn((at(-50., 5.), Blastable::new(1)));
            app.trigger(blast())
                .trigger(ThrowChunks::new(Vec3::X, Blastable::new(1), blast()).with_floor(-9.));
            app.move_roots(offset)
                .insert_resource(space(kind).with_floor(offset.y))
                .trigger(ShiftOrigin::new(offset));
            let mut chunks: Vec<_> =
                app.frames(90).placed::<Chunk>().into_iter().map(|(at, _)| at - offset).collect();
            chunks.sort_by(|a, b| a.x.total_cmp(&b.x));
            chunks
        };
        let still = run(Vec3::ZERO);
        let shifted = run(Vec3::new(-4096., 2048., 1024.));
        assert_eq!(shifted.len(), 5);
        for (still, shifted) in still.into_iter().zip(shifted) {
            assert_near(shifted, still, 0.01);
        }
    }
}

#[test]
fn depth_follows_the_ground_position_within_the_chosen_range() {
    let settings = BlastSettings::default().with_depth(2.0..=3.0);
    let mut app = app_in(settings.clone());
    shatter(&mut app, Blastable::new(200), blast());
    let mut flying = app.frames(20).placed::<Flight>();
    flying.sort_by(|a, b| b.1.position.y.total_cmp(&a.1.position.y));
    assert!(flying.is_sorted_by_key(|(at, _)| at.z) && flying[0].0.z < flying[199].0.z);
    assert!([-1e9, 0., 1e9].iter().all(|&y| (2.0..=3.).contains(&settings.depth_at(y).unwrap())));

    settle(&mut app).move_roots(Vec3::Y * 500.).trigger(ShiftOrigin::new(Vec3::Y * 500.)).update();
    assert!(app.placed::<Resting>().iter().all(|(at, _)| Some(at.z) == settings.depth_at(at.y)));
}

#[test]
fn a_weightless_blast_at_a_victims_middle_sends_its_chunks_all_round() {
    let middle = Vec3::new(3000., 200., 0.);
    for kind in [BlastSpace::Weightless2d, BlastSpace::Weightless3d] {
        for rounding in [0., 0.001] {
            let mut app = app_in(space(kind));
            let blast = blast().with_source(middle + Vec3::X * rounding);
            app.trigger(ThrowChunks::new(middle, Blastable::new(2000).with_jitter(0.), blast));
            let flights = app.frames(1).placed::<Flight>();
            assert!(
                flights.iter().all(|(_, flight)| (flight.velocity.length() - 600.).abs() < 0.01)
            );
            for way in [Vec3::X, Vec3::NEG_Y, Vec3::new(-1., 1., 0.)] {
                let that_way = flights.iter().filter(|(_, flight)| flight.velocity.dot(way) > 0.);
                assert_within(that_way.count() as f64, 1000., 0.08, way);
            }
        }
    }
    let mut app = app_in(space(BlastSpace::Weightless2d));
    let pieces = shatter(&mut app, Blastable::from_grid(default()).with_jitter(0.), blast());
    assert_eq!(pieces.len(), 4);
    for piece in pieces {
        assert_near(
            app.get::<Flight>(piece).velocity,
            position(&app, piece).normalize() * 600.,
            0.01,
        );
    }
}
