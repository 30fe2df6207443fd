//! Fields that are the same when you come back.

use std::collections::BTreeMap;

use super::*;

type Seen = BTreeMap<RockId, (Entity, Transform, f32)>;

fn endless(count: f32) -> Rockfield {
    Rockfield::from_density(count / SCREEN.element_product()).with_persistent(true).with_seed(7)
}

fn look_at(app: &mut App, field: Entity, center: Vec2) -> &mut App {
    app.insert(field, RockfieldView::Rect(screen_at(center)))
}

/// The rocks within a screen's reach of `center`.
fn seen(app: &mut App, center: Vec3) -> Seen {
    let mut rocks = app.world_mut().query::<(Entity, &RockId, &Transform, &Rock)>();
    let mut seen = Seen::new();
    for (entity, &id, &pose, rock) in rocks.iter(app.world()) {
        if screen_at(center.xy()).contains(pose.translation.xy()) {
            assert!(
                seen.insert(id, (entity, pose, rock.radius)).is_none(),
                "{id:?} is there twice"
            );
        }
    }
    seen
}

/// `b`'s world has been shifted by `offset`.
#[track_caller]
fn assert_same(a: &Seen, b: &Seen, offset: Vec3) {
    assert!(a.len() > 50 && a.keys().eq(b.keys()), "{} and {} rocks", a.len(), b.len());
    for (a, b) in a.values().zip(b.values()) {
        assert_near(a.1.translation + offset, b.1.translation, 0.05);
        assert!(a.1.rotation.angle_between(b.1.rotation) < 0.01 && a.2 == b.2);
    }
}

fn set_clock(app: &mut App, field: Entity, seconds: f64) -> &mut App {
    app.edit::<RockfieldState>(field).set_clock(seconds);
    app
}

#[test]
fn any_two_paths_and_frame_rates_meet_the_same_rocks() {
    let end = Vec2::new(40_000., -300.);
    let belt = [Zone::ring(Vec3::ZERO, 39_700., 40_100.).with_edge(200.)];
    let fields = [
        endless(200.),
        endless(200.)
            .with_any_direction(0.0..=260.0)
            .with_wind(Vec3::new(90., 10., 0.))
            .with_time_scale(0.5),
        endless(300.)
            .with_zones(belt)
            .with_elsewhere(0.1)
            .with_kinds([RockKind::new(2.), RockKind::new(1.).with_radius(1.0..=2.0)]),
        endless(150.)
            .with_velocity(Vec2::ZERO, Vec2::ZERO)
            .with_parallax(0.3)
            .with_no_overlap(true),
        endless(200.).with_heading(Vec3::ONE, 10.0..=90.0).with_parallax(0.1),
    ];
    type Path = fn(f32) -> Vec2;
    let paths: [(u16, Path); 3] = [
        (240, |_| Vec2::ZERO),
        (5, |left| Vec2::X * -4000. * left),
        (60, |left| Vec2::from_angle(left * 3.) * 200. * left),
    ];
    for settings in fields {
        let [still, others @ ..] = paths.map(|(hz, path)| {
            let mut app = app();
            let field = app.set_frame(1. / f64::from(hz)).spawn(settings.clone());
            for left in (0..4 * hz).rev() {
                look_at(&mut app, field, end + path(f32::from(left) / f32::from(hz))).update();
            }
            seen(&mut app, end.extend(0.))
        });
        for other in others.iter() {
            assert_same(&still, other, Vec3::ZERO);
        }

        let mut late = app();
        let field = late.set_frame(0.).spawn(settings.clone());
        set_clock(look_at(&mut late, field, end), field, 4. * f64::from(settings.time_scale))
            .update();
        assert_same(&still, &seen(&mut late, end.extend(0.)), Vec3::ZERO);
    }
    assert_quiet();
}

#[test]
fn a_large_field_stays_on_its_tracks_between_corrections() {
    let end = Vec2::X * 40_000.;
    let [stepped, jumped] = [(1. / 240., 60), (0.25, 1)].map(|(seconds, frames)| {
        let mut app = app();
        let field = app.set_frame(seconds).spawn(endless(60_000.));
        look_at(&mut app, field, end).frames(frames);
        assert_eq!(app.count::<With<RememberedRock>>(), 0);
        seen(&mut app, end.extend(0.))
    });
    let shared = stepped.iter().filter_map(|(id, rock)| Some((rock, jumped.get(id)?)));
    assert!(
        shared.inspect(|(a, b)| assert_near(a.1.translation, b.1.translation, 0.03)).count() + 20
            > stepped.len()
    );
}

#[test]
fn in_3d_too() {
    let [slow, fast] = [2u16, 60].map(|hz| {
        let mut app = app();
        let field = app
            .set_frame(1. / f64::from(hz))
            .spawn(Rockfield::from_density(2e-6).with_persistent(true).with_seed(1));
        for left in (0..3 * hz).rev() {
            let center = Vec3::new(1., 2., f32::from(hz)) * 20. * f32::from(left) / f32::from(hz);
            app.insert(field, RockfieldView::Box { center, size: Vec3::splat(1000.) }).update();
        }
        assert_within(
            count_where(&mut app, |at| at.abs().max_element() <= 500.),
            2000.,
            0.05,
            "rocks",
        );
        seen(&mut app, Vec3::ZERO)
    });
    assert_same(&slow, &fast, Vec3::ZERO);
}

#[test]
fn counts_hold_and_nothing_pops_even_after_a_day_and_a_billion_units() {
    let paths: [fn(f32) -> Vec2; 4] = [
        |_| Vec2::ZERO,
        |time| Vec2::new(400., -300.) * time,
        |time| Vec2::from_angle(time) * 300.,
        |time| {
            Vec2::new((time * 83.).sin(), (time * 59.).cos()) * 25.
                + Vec2::X * 3000. * (time / 9.).floor()
        },
    ];
    for (path, is_old) in paths.into_iter().flat_map(|path| [(path, false), (path, true)]) {
        let (mut app, field) = app_and_field(
            endless(2000.).with_velocity(Vec2::new(-200., -50.), Vec2::new(-100., 50.)),
        );
        if is_old {
            for _ in 0..1000 {
                app.trigger(ShiftOrigin::new(Vec3::X * -1e6));
            }
            app.move_roots(Vec3::X * -1e9);
            set_clock(&mut app, field, 86_400.);
        }
        let mut old = screen_at(path(0.));
        app.insert(field, RockfieldView::Rect(old)).set_frame(0.2).frames(2);
        let counts = (0..100u16).map(|frame| {
            let new = screen_at(path(f32::from(frame) / 5.));
            step_unseen(
                app.insert(field, RockfieldView::Rect(new)),
                std::mem::replace(&mut old, new),
                new,
            );
            count_in(&mut app, new)
        });
        assert_within(mean(counts), 2000., 0.02, "rocks");
        assert_eq!(app.count::<With<RememberedRock>>(), 0);
    }
    let (mut app, _) = app_and_field(endless(40.));
    assert_within(mean_on_screen(app.set_frame(9.), 2000), 40., 0.02, "a few rocks");
}

#[test]
fn origin_shifts_and_time_with_no_view_change_nothing() {
    let settings = endless(200.).with_parallax(0.5).with_wind(Vec3::X * 30.);
    let (mut plain, _) = app_and_field(settings.clone());
    let (mut shifted, field) = app_and_field(settings);
    let mut center = Vec3::ZERO;
    for offset in [Vec3::new(-20_000., 300., 0.), Vec3::X * 15_000.] {
        center += offset;
        look_at(shifted.move_roots(offset).trigger(ShiftOrigin::new(offset)), field, center.xy())
            .frames(30);
    }
    shifted.insert(field, RockfieldView::Rect(Rect::EMPTY)).frames(120);
    look_at(&mut shifted, field, center.xy()).update();
    assert_same(&seen(plain.frames(181), Vec3::ZERO), &seen(&mut shifted, center), center);
    assert_eq!(shifted.count::<With<RememberedRock>>(), 0);
}

/// Flies far away for two seconds, and back.
fn leave_and_return(app: &mut App, field: Entity) -> Seen {
    look_at(app, field, Vec2::X * 40_000.).frames(119);
    seen(look_at(app, field, Vec2::ZERO).frames(1), Vec3::ZERO)
}

#[test]
fn destroyed_rocks_stay_gone_whether_they_were_seen_or_not() {
    let slow = endless(200.).with_any_direction(0.0..=1.0);
    let (mut app, field) = app_and_field(slow.clone());
    let before = seen(&mut app, Vec3::ZERO);
    let inner = before.iter().filter(|(_, rock)| rock.1.translation.length() < 300.);
    let doomed: Vec<_> = inner.map(|(&id, rock)| (id, rock.0)).take(4).collect();
    app.world_mut().despawn(doomed[0].1);
    app.world_mut().entity_mut(doomed[1].1).remove::<(Rock, RockId)>();
    assert!(!app.trigger(DestroyRock::new(field, doomed[2].0)).exists(doomed[2].1));
    look_at(&mut app, field, Vec2::Y * 9000.)
        .frames(1)
        .trigger(DestroyRock::new(field, doomed[3].0));
    let after = leave_and_return(&mut app, field);
    assert!(doomed.iter().all(|(id, _)| !after.contains_key(id)) && after.len() + 8 > before.len());

    let state = app.get::<RockfieldState>(field);
    assert_eq!(state.destroyed().len(), 4);
    let mut joiner = super::app();
    let own = joiner.set_frame(0.).spawn(slow);
    for id in state.destroyed() {
        joiner.trigger(DestroyRock::new(own, RockId::from_bits(id.to_bits())));
    }
    set_clock(look_at(&mut joiner, own, Vec2::ZERO), own, state.clock()).update();
    assert_same(&after, &seen(&mut joiner, Vec3::ZERO), Vec3::ZERO);

    app.trigger(RestartRockfield::new(field)).update();
    assert_same(&before, &seen(&mut app, Vec3::ZERO), Vec3::ZERO);
    assert_quiet();
}

#[test]
fn changed_and_marked_rocks_come_back_where_they_should_be_with_their_components() {
    #[derive(Component, Clone)]
    struct Ore;

    let (mut app, field) = app_and_field(endless(200.).with_any_direction(0.0..=20.0));
    let inner =
        seen(&mut app, Vec3::ZERO).into_values().filter(|rock| rock.1.translation.length() < 250.);
    let mut rocks: Vec<_> = inner.map(|rock| rock.0).take(5).collect();
    let untouched = rocks.pop().unwrap();
    app.edit::<Drift>(rocks[0]).velocity = Vec3::new(30., 5., 0.);
    app.edit::<Rock>(rocks[1]).radius = 3.;
    app.edit::<Transform>(rocks[2]).translation.y += 1.;
    app.insert(rocks[3], (RememberedRock, Ore));
    rocks.push(app.spawn((Rock::new(field, 9.), Drift::new(Vec3::Y * 7.), RememberedRock)));
    let expected: Vec<_> = rocks
        .iter()
        .map(|&it| app.get::<Transform>(it).translation + app.get::<Drift>(it).velocity * 4.)
        .collect();

    look_at(&mut app, field, Vec2::X * 40_000.).frames(60);
    for offset in [-1e9, 1e9].map(|x| Vec3::X * x) {
        app.move_roots(offset).trigger(ShiftOrigin::new(offset)).frames(30);
    }
    leave_and_return(&mut app, field);
    for (&rock, at) in rocks.iter().zip(expected) {
        assert_near(app.get::<Transform>(rock).translation, at, 0.01);
    }
    assert!(
        !app.exists(untouched)
            && app.count::<With<Ore>>() == 1
            && app.count::<With<RememberedRock>>() == 5
    );
    assert_quiet();
}

#[test]
fn what_is_remembered_has_limits() {
    let (mut app, field) = app_and_field(endless(10_500.).with_radius(1.0..=1.0));
    for rock in app.find::<With<Rock>>() {
        app.insert(rock, RememberedRock);
    }
    look_at(&mut app, field, Vec2::X * 40_000.).frames(5);
    assert_eq!(app.count::<With<RememberedRock>>(), 9000);
    assert_logged_once("MAX_REMEMBERED");

    let (mut app, field) = app_and_field(endless(0.));
    for bits in 0..=Rockfield::MAX_DESTROYED {
        app.trigger(DestroyRock::new(field, RockId::from_bits(bits.into())));
    }
    let destroyed = app.get::<RockfieldState>(field).destroyed();
    assert_eq!((destroyed.len(), destroyed[0].to_bits()), (900_000, 100_001));
    assert_logged_once("MAX_DESTROYED");
}

#[test]
fn new_rocks_restart_the_field_and_other_settings_do_not() {
    let (mut app, field) = app_and_field(endless(200.));
    let before = seen(app.set_frame(0.), Vec3::ZERO);
    let entities = |seen: &Seen| seen.values().map(|rock| rock.0).collect::<Vec<_>>();
    app.insert(
        field,
        endless(200.).with_wind(Vec3::X).with_margin(99.).with_zones([Zone::default()]),
    )
    .update();
    assert_eq!(entities(&seen(&mut app, Vec3::ZERO)), entities(&before));
    let other = seen(app.insert(field, endless(200.).with_seed(8)).frames(1), Vec3::ZERO);
    assert!(other.len() > 150 && other.keys().all(|id| !before.contains_key(id)));
    app.insert(field, Rockfield::new(99)).update();
    assert!(app.count::<With<RockId>>() == 0 && app.count::<With<Rock>>() > 80);
    assert_same(&before, &seen(app.insert(field, endless(200.)).frames(1), Vec3::ZERO), Vec3::ZERO);
    assert_quiet();
}

#[test]
fn settings_that_clash_are_refused_by_both_names() {
    let cases = [
        (Rockfield::new(9).with_persistent(true), ["`amount`", "`persistent`"]),
        (endless(9.).with_refill(true), ["`refill`", "`persistent`"]),
        (endless(9.).with_density_transition(1.), ["`density_transition`", "`persistent`"]),
        (endless(9.).with_clear_zone(Vec3::ZERO, 1.), ["`clear_zone`", "`persistent`"]),
        (endless(9.).with_prewarm(false), ["`prewarm`", "`persistent`"]),
        (Rockfield::new(9).with_no_overlap(true), ["`no_overlap`", "`velocity`"]),
    ];
    for (field, names) in cases {
        let error = field.validate().unwrap_err().to_string();
        assert!(names.iter().all(|name| error.contains(name)), "{error}");
    }
    let (mut app, field) = app_and_field(scrolling(9));
    app.trigger(DestroyRock::new(field, default()));
    assert_logged_once("is not a `persistent` Rockfield");
}

/// Saved worlds and servers hold these ids, so the sheets, the cell size and the hash must never change.
#[test]
fn ids_and_places_are_pinned() {
    let first = |field| {
        let (mut app, _) = app_and_field(field);
        let all = seen(app.set_frame(10.).frames(1), Vec3::ZERO);
        let mixed = all.keys().fold(0, |all, id| all ^ id.to_bits());
        let (_, (_, pose, radius)) = all.first_key_value().unwrap();
        format!("{} {:016x} {:.2} {radius:.2}", all.len(), mixed, pose.translation)
    };
    let still = endless(100.).with_velocity(Vec2::ZERO, Vec2::ZERO).with_no_overlap(true);
    assert_eq!(
        [endless(100.), endless(100.).with_any_direction(0.0..=99.0), still].map(first),
        [
            "93 e531a44885338699 [355.11, -235.25, 0.00] 16.86",
            "91 7e3c3736da54b4a8 [226.64, 127.53, 0.00] 22.62",
            "100 0cff428366848ada [-190.03, -127.87, 0.00] 25.79"
        ]
    );
}

#[test]
fn a_clone_of_a_rock_is_an_ordinary_one() {
    let (mut app, field) = app_and_field(endless(200.));
    let rock = app.find::<With<RockId>>()[0];
    let copy = app.world_mut().entity_mut(rock).clone_and_spawn();
    assert!(app.world().get::<RockId>(copy).is_none());
    app.world_mut().despawn(copy);
    assert!(app.frames(2).get::<RockfieldState>(field).destroyed().is_empty());
}
