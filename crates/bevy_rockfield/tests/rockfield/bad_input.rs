//! Bad values are named once, and do no harm.

use proptest::prelude::*;
use rubble_testkit::wild::{check, frame, number, vector};

use super::*;

#[test]
fn a_bad_setting_is_logged_once_and_the_field_resumes_when_it_is_mended() {
    let cases = [
        (scrolling(u32::MAX), "`amount` is Count(4294967295), but must be at most Count(2000000)"),
        (
            Rockfield::from_density(-1.),
            "`amount` is Density(-1.0), but must be from Density(0.0) to Density(1e12)",
        ),
        (scrolling(9).with_radius(5.0..=f32::NAN), "`radius` is (min: 5.0, max: NaN)"),
        (
            scrolling(9).with_velocity(Vec2::ONE, Vec2::ZERO),
            "`velocity` is Between(min: (1.0, 1.0, 0.0), max: (0.0, 0.0, 0.0))",
        ),
        (scrolling(9).with_heading(Vec3::ZERO, 1.0..=2.0), "`velocity.direction`"),
        (scrolling(9).with_margin(f32::INFINITY), "`margin` is inf"),
        (scrolling(9).with_clear_zone(Vec3::NAN, 1.), "`clear_zone.center`"),
    ];
    for (bad, text) in cases {
        let error = bad.validate().unwrap_err().to_string();
        assert!(error.starts_with(text), "{error}");
        let (mut app, field) = app_and_field(bad);
        assert_eq!(app.frames(50).count::<With<Rock>>(), 0);
        assert_logged_once(error);
        assert!(app.insert(field, scrolling(50)).frames(1).count::<With<Rock>>() > 40);
    }
}

#[test]
fn a_bad_view_is_logged_once_and_loses_no_rock() {
    let solid = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::ONE };
    let cases = [
        (RockfieldView::Rect(Rect { min: Vec2::NAN, max: Vec2::ONE }), "`view size`"),
        (RockfieldView::Rect(Rect { min: Vec2::ONE, max: Vec2::ZERO }), "`view size`"),
        (
            RockfieldView::Union(vec![solid, RockfieldView::Rect(screen_at(Vec2::ZERO))]),
            "all 2D or all 3D",
        ),
        (RockfieldView::Rect(Rect::new(0., 0., 1e9, 1e9)), "`amount` is enough for"),
    ];
    for (view, text) in cases {
        let (mut app, field) = app_and_field(Rockfield::from_density(1e-4));
        let before = snapshot(&mut app);
        assert_eq!(snapshot(app.insert(field, view).frames(50)), before);
        assert_logged_once(text);
    }
}

#[test]
fn a_bad_drift_or_shift_never_reaches_a_transform() {
    let (mut app, field) = app_and_field(scrolling(0));
    let spinner = app.spawn((Rock::new(field, 1.), Drift::default().with_spin(Vec3::NAN)));
    let pushed = app.spawn((Rock::new(field, 1.), Drift::new(Vec3::NAN)));
    app.frames(5);
    assert_logged_once("`velocity` is (NaN");
    app.trigger(ShiftOrigin::new(Vec3::INFINITY)).update();
    assert_logged_once("`offset`");
    assert_eq!([spinner, pushed].map(|rock| app.get::<Transform>(rock)), [Transform::IDENTITY; 2]);
}

#[test]
fn the_limit_holds_for_the_rocks_that_are_alive() {
    let limit = Rockfield::MAX_ROCKS as usize;
    let (mut app, field) = app_and_field(scrolling(0));
    app.world_mut().spawn_batch(vec![Rock::new(field, 1.); limit - 1000]);
    let wide = Rect::from_center_size(Vec2::ZERO, SCREEN * 3.);
    app.insert(field, (scrolling(5000), RockfieldView::Rect(wide))).frames(3);
    assert!((limit - 20..=limit).contains(&app.count::<With<Rock>>()));
    assert_logged_once("the limit of 2000000 rocks");
    // Those that fit are spread over all that the view gained.
    let sides = [-1., 1.].map(|side| count_where(&mut app, |at| at.x * side > 700.));
    assert_within(sides[0], sides[1], 0.3, "left against right");
}

#[cfg(feature = "sprites")]
#[test]
fn rocks_that_a_look_would_draw_at_no_size_get_one_warning() {
    let (mut app, _) = app_and_field(scrolling(50).with_radius(0.0..=0.0));
    assert_quiet();
    app.init_resource::<Assets<Image>>().frames(5);
    assert_logged_once("radius of 0");
}

prop_compose! {
    fn any_field()(
        density in proptest::option::of(number(0., 1e-5)),
        (min, max, heading) in (vector(-300., 0.), vector(0., 300.), any::<bool>()),
        (radius, spin, depth) in (number(0., 50.), number(0., 9.), number(0., 9.)),
        (parallax, margin, flags) in (number(0., 2.), number(0., 99.), any::<[bool; 3]>()),
    ) -> Rockfield {
        let field = density.map_or(Rockfield::new(30), Rockfield::from_density).with_seed(1);
        let field = if heading { field.with_heading(min, 0.0..=max.x) } else { field.with_velocity_3d(min, max) };
        field.with_radius(0.0..=radius).with_spin(0.0..=spin).with_depth(0.0..=depth).with_parallax(parallax)
            .with_margin(margin).with_prewarm(flags[0]).with_refill(flags[1]).with_face_velocity(flags[2])
    }
}

fn any_view() -> impl Strategy<Value = RockfieldView> {
    let one =
        (vector(-2e3, 2e3), vector(0., 400.), 0..4).prop_map(|(center, size, kind)| match kind {
            0 => RockfieldView::Box { center, size },
            _ => RockfieldView::Rect(Rect { min: center.xy(), max: center.xy() + size.xy() }),
        });
    proptest::collection::vec(one, 1..3).prop_map(RockfieldView::Union)
}

#[test]
fn nothing_panics_hangs_or_spoils_a_transform() {
    let path = proptest::collection::vec((any_view(), frame(), 0..2usize), 12);
    check(([any_field(), any_field()], path), |(fields, path)| {
        let (mut app, mut seen) = (app(), 0);
        let field = app.spawn(());
        for (view, seconds, choice) in path {
            app.insert(field, (fields[choice].clone(), view)).set_frame(seconds).frames(2);
            let rocks = app.placed::<Transform>();
            assert!(rocks.iter().all(|(_, pose)| pose.is_finite()));
            seen += rocks.len();
        }
        seen > 10
    });
}

#[test]
fn no_mix_of_zones_wind_and_persistence_panics_hangs_or_spoils_a_transform() {
    let step = (vector(-900., 900.), vector(0., 300.), vector(0., 1.), frame());
    check(
        (0..8u8, number(0., 2e-4), proptest::collection::vec(step, 8)),
        |(mode, density, steps)| {
            let (mut app, mut seen) = (app(), 0);
            let field = app.spawn(Rockfield::new(0));
            for (at, sizes, shares, seconds) in steps {
                let zone = Zone::disc(at, sizes.x).with_edge(sizes.y).with_share(shares.x);
                let mut settings = Rockfield::from_density(density)
                    .with_zones([zone])
                    .with_wind(at)
                    .with_time_scale(shares.y);
                settings = if mode & 1 == 0 {
                    settings.with_persistent(true)
                } else {
                    settings.with_density_transition(shares.z)
                };
                settings = settings
                    .with_any_direction(0.0..=if mode & 2 == 0 { sizes.z } else { 0. })
                    .with_no_overlap(mode & 2 != 0);
                let view = match mode & 4 {
                    0 => RockfieldView::Rect(screen_at(at.xy())),
                    _ => RockfieldView::Box { center: at, size: Vec3::splat(30.) },
                };
                app.insert(field, (settings.with_seed(1), view)).set_frame(seconds).frames(2);
                for rock in app.find::<With<Rock>>() {
                    assert!(app.get::<Transform>(rock).is_finite());
                    assert!(
                        app.world()
                            .get::<RockPresence>(rock)
                            .is_none_or(|presence| (0.0..=1.).contains(&presence.0))
                    );
                    seen += 1;
                }
            }
            seen > 10
        },
    );
}
