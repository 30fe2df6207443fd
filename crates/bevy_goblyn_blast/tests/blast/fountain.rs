//! The blast law.

use super::*;

#[test]
fn launches_and_landings_match_the_law() {
    let cases = [
        (at(90., 0.), [300., 0., 519.615], [263.205, 0., 0.]),
        (at(0., -300.), [0., -590.885, 104.189], [0., -368.404, 0.]),
        (at(0., 0.), [0., 0., 600.], [0., 0., 0.]),
        (at(1e-30, 0.), [0., 0., 600.], [0., 0., 0.]),
    ];
    for (victim, velocity, landing) in cases {
        let mut app = app();
        let chunk = shatter(&mut app, (victim, Blastable::new(3)), blast())[0];
        assert_near(app.get::<Flight>(chunk).velocity, velocity, 1e-3);
        assert_eq!(app.get::<Flight>(chunk).position, victim.translation);
        assert_eq!(position(&app, chunk), victim.translation);
        let flight = app.frames(3).get::<Flight>(chunk).position;
        assert_eq!(position(&app, chunk), Vec3::new(flight.x, flight.y + flight.z, 0.));
        assert_near(position(settle(&mut app), chunk), landing, 2e-3);
        assert_eq!(app.count::<With<Resting>>(), 3);
    }
}

#[test]
fn resting_poses_do_not_depend_on_the_frame_rate_and_nothing_goes_underground() {
    for (vertical, ground) in [(0., 0.), (0.4, 0.7), (0.95, 1.)] {
        let [slow, usual, fast, hitch] = [15., 60., 240., 0.02].map(|hz| {
            let mut app = app();
            let chunks = shatter(
                &mut app,
                (at(90., 40.), Blastable::new(50).with_bounce(vertical, ground)),
                blast(),
            );
            assert_eq!((chunks.len(), app.count::<With<Flight>>()), (50, 50));
            app.set_frame(1. / hz);
            while app.frames(1).count::<With<Flight>>() > 0 {
                assert!(app.placed::<Flight>().iter().all(|(_, flight)| flight.position.z >= 0.));
            }
            chunks.into_iter().map(|chunk| app.get::<Transform>(chunk)).collect::<Vec<_>>()
        });
        for (a, b) in [slow, fast, hitch].iter().flat_map(|other| other.iter().zip(&usual)) {
            assert_near(a.translation, b.translation, 0.05);
            assert_near(*a.right(), b.right(), 0.01);
        }
    }
}

#[test]
fn defaults_follow_the_blast() {
    let mut app = app();
    let chunks = shatter(
        &mut app,
        (at(2.5, 0.), Blastable::new(2000)),
        Blast::new(Vec3::ZERO, 5.).with_speed(10.).with_seed(1),
    );
    let first = app.get::<Flight>(chunks[0]).velocity;
    assert!((first.z.atan2(first.x).to_degrees() - 50.).abs() < 1e-3);
    let strays = chunks.iter().map(|&chunk| app.get::<Flight>(chunk).velocity - first);
    let (least, most) =
        strays.fold((Vec3::ZERO, Vec3::ZERO), |(min, max), stray| (min.min(stray), max.max(stray)));
    assert_near(least, [-2.; 3], 0.03);
    assert_near(most, [2.; 3], 0.03);
    assert_eq!(app.get::<Chunk>(chunks[0]).radius, 0.1);
}

#[test]
fn a_chunk_that_would_start_into_the_ground_starts_upward() {
    let mut app = app();
    let chunks = shatter(&mut app, (at(390., 0.), Blastable::new(500).with_jitter(400.)), blast());
    let rising = chunks.into_iter().filter(|&chunk| app.get::<Flight>(chunk).velocity.z > 0.);
    assert_eq!(rising.count(), 500);
}

/// The chunks of a crowd, some of it stacked, as text that shows every bit.
fn crowd(reversed: bool, seed: u64, blasts: [Blast; 2]) -> Vec<String> {
    let mut app = app_in(BlastSettings::default().with_max_chunks(120));
    app.insert_resource(RubbleRng::new(seed));
    let victim = |index: u32| {
        (
            at((index % 7 * 30) as f32, (index % 3 * 40) as f32),
            Blastable::new(2 + index % 4).with_kind(index),
        )
    };
    let (mut victims, mut blasts): (Vec<_>, _) = ((0..50).map(victim).collect(), blasts);
    if reversed {
        victims.reverse();
        blasts.reverse();
    }
    app.world_mut().spawn_batch(victims);
    for blast in blasts {
        app.trigger(blast);
    }
    let mut chunks = app.frames(20).world_mut().query::<(&Chunk, &Transform, Option<&Flight>)>();
    let mut chunks: Vec<_> = chunks.iter(app.world()).map(|chunk| format!("{chunk:?}")).collect();
    chunks.sort();
    assert_eq!(chunks.len(), 120);
    chunks
}

#[test]
fn one_seed_gives_one_world_whatever_the_order_of_victims_and_blasts() {
    let unseeded = || [Blast::new(Vec3::ZERO, 400.), Blast::new(Vec3::X * 60., 400.)];
    assert_eq!(crowd(false, 1, unseeded()), crowd(true, 1, unseeded()));
    assert_ne!(crowd(false, 1, unseeded()), crowd(false, 2, unseeded()));
    let seeded = |seed| unseeded().map(|blast| blast.with_seed(seed));
    assert_eq!(crowd(false, 1, seeded(5)), crowd(true, 2, seeded(5)));
    assert_ne!(crowd(false, 1, seeded(5)), crowd(false, 1, seeded(6)));
}
