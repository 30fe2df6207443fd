//! Bad values are named once, and do no harm.

use proptest::prelude::*;
use rubble_testkit::wild::{check, frame, number, vector};

use super::*;

#[test]
fn a_bad_blast_is_logged_and_the_others_fire() {
    let cases = [
        (Blast::new(Vec3::NAN, 1.), "`source` is (NaN, NaN, NaN)"),
        (Blast::new(Vec3::ZERO, -1.), "`radius` is -1.0"),
        (blast().with_angle_scale(0.), "`angle_scale` is 0.0"),
        (blast().with_min_angle(91.), "`min_angle` is 91.0, but must be from 0.0 to 90.0"),
    ];
    for (bad, text) in cases {
        let mut app = app();
        let error = bad.validate().unwrap_err().to_string();
        assert!(error.starts_with(text), "{error}");
        assert_eq!(shatter(&mut app, Blastable::new(2), bad.clone()).len(), 0);
        assert_logged_once(error);
        assert_eq!(shatter(app.trigger(bad), (), blast()).len(), 2);
        logged();
    }
}

#[test]
fn a_bad_victim_is_logged_once_and_left_whole_until_it_is_mended() {
    let cases = [
        (Blastable::new(100_001), "`chunks` is 100001, but must be at most 100000"),
        (Blastable::new(1).with_bounce(1., 1.), "`bounce.vertical` is 1.0"),
        (Blastable::new(1).with_radius(f32::NAN), "`radius` is NaN"),
        (
            Blastable::from_grid(ChunkGrid::new(u32::MAX, u32::MAX, Vec2::ONE)),
            "`grid.columns * grid.rows`",
        ),
        (Blastable::from_grid(ChunkGrid::new(0, 1, Vec2::ONE)), "`grid.columns` is 0"),
    ];
    for (bad, text) in cases {
        let mut app = app();
        let error = bad.validate().unwrap_err().to_string();
        assert!(error.starts_with(text), "{error}");
        let victim = app.spawn(bad);
        assert_eq!(shatter(&mut app, Blastable::new(2), blast()).len(), 2);
        app.trigger(blast()).trigger(Shatter::new(victim, blast())).update();
        assert_logged_once(error);
        assert_eq!(shatter(app.insert(victim, Blastable::new(3)), (), blast()).len(), 3);
    }
}

#[test]
fn bad_settings_are_logged_once_and_the_last_good_ones_stay() {
    let mut app = app_in(BlastSettings::default().with_gravity(900.));
    app.insert_resource(BlastSettings::default().with_gravity(f32::NAN));
    let chunk = shatter(&mut app, (at(90., 0.), Blastable::new(1)), blast())[0];
    assert_near(position(settle(&mut app), chunk), [436.41, 0., 0.], 0.01);
    assert_logged_once("`gravity` is NaN");
}

#[test]
fn a_spoilt_flight_never_reaches_a_transform() {
    let mut app = app();
    let chunk = shatter(&mut app, Blastable::new(1), blast())[0];
    app.edit::<Flight>(chunk).velocity.x = f32::NAN;
    assert_eq!(position(app.frames(5), chunk), Vec3::ZERO);
    assert_logged_once("`velocity` is [NaN");
}

#[test]
fn too_many_waiting_blasts_are_refused_with_one_error() {
    let mut app = app();
    let hits = app.record::<BlastHit>();
    app.spawn(Blastable::new(1).with_tough(true));
    for _ in 0..BlastState::MAX_WAITING + 50 {
        app.trigger(blast());
    }
    assert_logged_once("must be at most 250000");
    app.frames(1).trigger(blast()).update();
    assert_eq!(hits().len(), 250_001);
}

#[test]
fn hits_past_the_limit_are_dropped_with_one_error() {
    #[derive(Resource, Default)]
    struct Hits(u32);

    let mut app = app();
    app.init_resource::<Hits>().add_observer(|_: On<BlastHit>, mut hits: ResMut<Hits>| hits.0 += 1);
    for index in 0..10_000u16 {
        app.spawn((at(f32::from(index) / 100., 0.), Blastable::new(1).with_tough(true)));
        app.trigger(blast());
    }
    assert_eq!(app.frames(2).world().resource::<Hits>().0, BlastState::MAX_HITS);
    assert_logged_once("limit of 2000000 hits");
}

#[test]
fn a_fade_or_shrink_with_no_lifetime_gets_one_warning() {
    for victim in [Blastable::new(2).with_fade(1.), Blastable::new(2).with_shrink(1.)] {
        let mut weightless = app_in(BlastSettings::default().with_space(BlastSpace::Weightless2d));
        let mut app = app();
        shatter(&mut weightless, victim.clone(), blast());
        shatter(&mut app, victim.clone().with_lifetime(2.), blast());
        assert_quiet();
        for _ in 0..3 {
            shatter(&mut app, victim.clone(), blast());
        }
        assert_logged_once("has no `lifetime`");
    }
}

prop_compose! {
    fn any_settings()(space in 0..5usize, gravity in number(0., 3e3), floor in number(-99., 99.), depth in number(0., 9.)) -> BlastSettings {
        let settings = BlastSettings::default().with_space(spaces::SPACES[space]).with_max_chunks(50);
        settings.with_gravity(gravity).with_floor(floor).with_depth(0.0..=depth)
    }
}

prop_compose! {
    fn any_victim()(
        (at, scale, velocity, floor) in (vector(-99., 99.), vector(-2., 2.), vector(-99., 99.), number(-99., 99.)),
        (grid, bounce) in (proptest::option::of(vector(0., 40.)), vector(0., 0.95)),
        (sizes, times) in (vector(0., 99.), proptest::option::of(vector(0., 2.))),
    ) -> (Transform, Blastable, VictimVelocity, VictimFloor) {
        let grid = grid.map(|grid| ChunkGrid::new(2, 2, grid.xy()).with_anchor(grid.zz()));
        let mut victim = grid.map_or(Blastable::new(5), Blastable::from_grid).with_bounce(bounce.x, bounce.y)
            .with_spin(0.0..=bounce.z).with_jitter(sizes.x).with_height(sizes.y).with_radius(sizes.z);
        if let Some(times) = times {
            victim = victim.with_lifetime(times.x).with_shrink(times.y).with_fade(times.z);
        }
        (Transform::from_translation(at).with_scale(scale), victim, VictimVelocity(velocity), VictimFloor(floor))
    }
}

prop_compose! {
    fn any_blast()(source in vector(-99., 99.), sizes in vector(0., 900.), angle in number(0., 90.), scaled in any::<bool>()) -> Blast {
        let blast = Blast::new(source, sizes.x).with_speed(sizes.y).with_min_angle(angle).with_rethrow(true).with_seed(1);
        if scaled { blast.with_angle_scale(sizes.z) } else { blast }
    }
}

#[test]
fn nothing_panics_hangs_or_spoils_a_transform() {
    let steps = proptest::collection::vec((any_victim(), [any_blast(), any_blast()], frame()), 12);
    check((any_settings(), steps), |(settings, steps)| {
        let mut app = app_in(settings);
        let mut seen = 0;
        for (victim, [first, second], seconds) in steps {
            app.spawn(victim);
            app.trigger(first).trigger(second).set_frame(seconds).frames(2);
            for chunk in app.find::<With<Chunk>>() {
                assert!(app.get::<Transform>(chunk).is_finite());
                seen += 1;
            }
        }
        seen > 10
    });
}
