//! `Orbit`, thin belts and remembered rocks.

use super::*;

fn still(density: f32) -> Rockfield {
    Rockfield::from_density(density).with_velocity(Vec2::ZERO, Vec2::ZERO).with_seed(3)
}

#[test]
fn the_count_holds_under_a_moving_view_in_2d_and_3d() {
    for flat in [true, false] {
        let mut app = app();
        let field = app.set_frame(0.1).spawn((
            scrolling(4000).with_wind(Vec3::X * 30.),
            Orbit::new(Vec3::new(900., -400., 50.), 0.7),
        ));
        let counts = (0..300u16).map(|frame| {
            let center = Vec2::from_angle(f32::from(frame) / 20.).extend(0.3) * 2000.;
            let size = SCREEN.extend(500.);
            app.insert(
                field,
                if flat {
                    RockfieldView::Rect(screen_at(center.xy()))
                } else {
                    RockfieldView::Box { center, size }
                },
            );
            let count = count_where(app.frames(1), |at| {
                ((at - center).abs() * Vec3::ONE.with_z((!flat).into())).cmple(size / 2.).all()
            });
            let state = app.get::<RockfieldState>(field);
            assert!(
                (count_where(&mut app, |at| state.sees(at)) - count).abs() <= 2.
                    && (state.target() - 4000.).abs() < 1.
            );
            count
        });
        assert_within(mean(counts), 4000., 0.01, format_args!("flat: {flat}"));
        assert_quiet();
    }
}

#[test]
fn still_rocks_circle_for_ever_inside_a_ring_with_or_without_a_parent() {
    let mut app = app();
    let center = Vec3::new(50., 20., 0.);
    let belt = still(2e-3).with_zones([Zone::ring(center, 200., 300.)]).with_elsewhere(0.);
    app.spawn((belt, RockfieldView::Rect(screen_at(Vec2::ZERO)), Orbit::new(center, 2.)));
    let before = snapshot(app.set_frame(0.).frames(1));
    let parent = app.spawn(Transform::default());
    for &rock in before.keys().step_by(2) {
        app.insert(rock, ChildOf(parent));
    }
    let after = snapshot(app.set_frame(1. / 64.).frames(64 * 60));
    assert!(before.len() > 250 && after.len() == before.len());
    for (rock, (at, ..)) in before {
        let turned = center.xy() + Vec2::from_angle(120.).rotate(at - center.xy());
        assert!(after[&rock].0.distance(turned) < 0.05, "{turned} {}", after[&rock].0);
    }
}

#[test]
fn a_persistent_belt_is_the_same_for_a_player_who_joins_an_hour_in() {
    let belt = Rockfield::from_density(2e-4)
        .with_persistent(true)
        .with_seed(3)
        .with_any_direction(0.0..=5.0);
    let belt = (
        belt.with_zones([Zone::ring(Vec3::ZERO, 2000., 3000.)]).with_elsewhere(0.),
        Orbit::new(Vec3::ZERO, 0.05),
    );
    let mut old = app();
    let mut new = app();
    let last = screen_at(Vec2::X * 2500.);
    let field = old.set_frame(0.25).spawn(belt.clone());
    for step in (0..14_400u16).rev() {
        let view = screen_at(Vec2::from_angle(f32::from(step) / 300.) * 2500.);
        old.insert(field, RockfieldView::Rect(view)).update();
    }
    let clock = old.get::<RockfieldState>(field).clock();
    let state = old.get::<RockfieldState>(field);
    let field = new.set_frame(0.).spawn((belt, RockfieldView::Rect(last)));
    new.edit::<RockfieldState>(field).set_clock(clock);
    let in_view = |app: &mut App| {
        let mut rocks = app.placed::<RockId>();
        rocks.retain(|(at, _)| last.contains(at.xy()));
        rocks.sort_by_key(|&(_, id)| id);
        rocks
    };
    let old_rocks = in_view(&mut old);
    let new_rocks = in_view(new.frames(1));
    assert!(clock > 3599. && old_rocks.len() > 100 && old_rocks.len() == new_rocks.len());
    assert!(old_rocks.iter().zip(new_rocks).all(|(a, b)| a.1 == b.1 && a.0.distance(b.0) < 0.02));
    assert!(state.destroyed().is_empty() && old.count::<With<RememberedRock>>() == 0);
}

#[test]
fn a_shift_of_the_origin_changes_nothing_that_is_seen() {
    let offset = Vec3::new(-700., 300., 0.);
    let [plain, shifted] = [Vec3::ZERO, offset].map(|offset| {
        let (mut app, field) = app_and_field(still(2e-4).with_persistent(true));
        app.insert(field, Orbit::new(Vec3::X * 900., 0.5))
            .frames(100)
            .move_roots(offset)
            .trigger(ShiftOrigin::new(offset));
        app.insert(
            field,
            (Orbit::new(Vec3::X * 900. + offset, 0.5), RockfieldView::Rect(screen_at(offset.xy()))),
        );
        let mut rocks = app.frames(100).placed::<RockId>();
        rocks.sort_by_key(|&(_, id)| id);
        rocks
    });
    assert!(plain.len() > 100 && plain.len() == shifted.len());
    assert!(
        plain.iter().zip(shifted).all(|(a, b)| a.1 == b.1 && (a.0 + offset).distance(b.0) < 0.02)
    );
}

#[test]
fn bad_orbits_are_refused() {
    for (field, orbit, cause) in [
        (scrolling(9).with_parallax(0.5), Orbit::new(Vec3::ZERO, 1.), "`Orbit`"),
        (scrolling(9), Orbit::new(Vec3::NAN, 1.), "center"),
        (scrolling(9), Orbit::new(Vec3::ZERO, f32::NAN), "radians_per_second"),
    ] {
        let mut app = app();
        app.spawn((field, orbit, RockfieldView::Rect(screen_at(Vec2::ZERO))));
        assert_eq!(app.frames(3).count::<With<Rock>>(), 0);
        assert_logged_once(cause);
    }
}

#[test]
fn a_thin_belt_in_a_huge_view_keeps_only_its_own_box() {
    let shape =
        ZoneShape::Ring { center: Vec3::ZERO, inner: 400., outer: 500., thickness: Some(20.) };
    let density = 2600. / (core::f32::consts::PI * 90_000. * 20.);
    for persistent in [false, true] {
        let belt = Rockfield::from_density(density)
            .with_seed(1)
            .with_radius(1.0..=2.0)
            .with_any_direction(0.0..=9.0);
        let belt = belt
            .with_zones([Zone::new(shape.clone())])
            .with_elsewhere(0.)
            .with_persistent(persistent);
        let mut app = app();
        let view = |x: f32| RockfieldView::Box { center: Vec3::X * x, size: Vec3::splat(2400.) };
        let field = app.set_frame(0.2).spawn((belt, view(0.), Orbit::new(Vec3::ZERO, 0.1)));
        let own = app.spawn((Rock::new(field, 5.), Transform::from_xyz(0., 600., 0.)));
        assert_within(
            mean((0..100).map(|_| app.frames(1).count::<With<Rock>>() as f64)),
            2600.,
            0.04,
            "rocks",
        );
        assert!(app.exists(own));
        assert_eq!(app.insert(field, view(9000.)).frames(2).count::<With<Rock>>(), 0);
        assert_within(
            app.insert(field, view(0.)).frames(2).count::<With<Rock>>() as f64,
            2600.,
            0.08,
            "rocks again",
        );
        assert_quiet();
    }
}

#[test]
fn any_field_forgets_its_furthest_rocks_past_the_limit() {
    let (mut app, field) = app_and_field(still(0.));
    let far = |index: u32| {
        (Rock::new(field, 1.), RememberedRock, Transform::from_xyz(1000. + index as f32, 0., 0.))
    };
    app.world_mut().spawn_batch((0..=Rockfield::MAX_REMEMBERED).map(far));
    assert_eq!(app.frames(1).count::<With<Rock>>(), 9000);
    assert_eq!(count_where(&mut app, |at| at.x >= 10_000.), 0.);
    assert_logged_once("MAX_REMEMBERED");
}
