//! Changing, draining, clearing, restarting and refilling a field.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

fn sorted(app: &mut App) -> Vec<String> {
    let mut rocks: Vec<_> = snapshot(app).values().map(|rock| format!("{rock:?}")).collect();
    rocks.sort();
    rocks
}

#[test]
fn a_new_count_is_reached_within_ten_crossings() {
    let (mut app, field) = app_and_field(scrolling(50));
    app.set_frame(0.1);
    for count in [200, 20] {
        app.edit::<Rockfield>(field).set_count(count);
        assert_within(mean_on_screen(app.frames(850), 600), count.into(), 0.1, "rocks");
    }
}

#[test]
fn a_count_of_zero_drains_the_field() {
    let (mut app, field) = app_and_field(scrolling(100));
    app.edit::<Rockfield>(field).set_count(0);
    let view = screen_at(Vec2::ZERO);
    app.set_frame(0.1);
    assert_eq!((0..140).map(|_| step_unseen(&mut app, view, view)).sum::<usize>(), 0);
    assert_eq!(app.count::<With<Rock>>(), 0);
}

#[test]
fn clearing_empties_one_field_and_restarting_replays_its_seed() {
    let (mut app, field) = app_and_field(scrolling(100));
    let first = sorted(&mut app);
    let other = app.spawn((scrolling(30), RockfieldView::Rect(screen_at(Vec2::ZERO))));
    app.frames(50).trigger(ClearRocks::new(field));
    let left = app.placed::<Rock>();
    assert!(left.len() > 20 && left.iter().all(|(_, rock)| rock.field == other));
    app.world_mut().despawn(other);
    assert!((1..40).contains(&app.frames(60).count::<With<Rock>>()));
    assert_eq!(sorted(app.trigger(RestartRockfield::new(field)).frames(1)), first);
}

#[test]
fn rocks_go_with_their_field_at_once() {
    let (mut app, field) = app_and_field(scrolling(100));
    app.world_mut().entity_mut(field).remove::<Rockfield>();
    assert_eq!(app.count::<With<Rock>>(), 0);
    assert!(app.insert(field, scrolling(100)).frames(1).count::<With<Rock>>() > 90);
    app.world_mut().despawn(field);
    assert_eq!(app.count::<With<Rock>>(), 0);
    app.spawn(Rock::new(field, 1.));
    assert_eq!(app.frames(1).count::<With<Rock>>(), 0);
    assert_quiet();
}

#[test]
fn a_disabled_field_holds_its_rocks() {
    let (mut app, field) = app_and_field(scrolling(100));
    let before = snapshot(&mut app);
    assert_eq!(snapshot(app.insert(field, Disabled).frames(20)), before);
}

/// The mean on screen over 8 seeds of ten minutes each, with or without a kill every second.
fn shooter(refill: bool, kills: bool) -> f64 {
    mean((0..8).map(|seed| {
        let (mut app, _) = app_and_field(Rockfield::new(12).with_refill(refill).with_seed(seed));
        let view = screen_at(Vec2::ZERO);
        app.set_frame(0.25);
        mean((0..600).map(|_| {
            let mut rocks = app.world_mut().query::<(Entity, &Rock, &Transform)>();
            let seen = rocks
                .iter(app.world())
                .filter(|rock| kills && view.contains(rock.2.translation.xy()));
            // Scrambled anew each second, so that no rock is safe for long.
            let salt = app.world().resource::<Time>().elapsed().as_secs() as u32;
            if let Some((target, ..)) =
                seen.max_by_key(|rock| (rock.1.variant ^ salt).wrapping_mul(2_654_435_761))
            {
                app.world_mut().despawn(target);
            }
            mean_on_screen(&mut app, 4)
        }))
    }))
}

#[test]
fn refill_makes_up_for_kills_and_adds_nothing_without_them() {
    let plain = shooter(false, true);
    let refilled = shooter(true, true);
    assert!(plain < 7. && (9.0..13.).contains(&refilled), "{plain}, {refilled}");
    assert_within(shooter(true, false), 12., 0.05, "no kills");
}

#[test]
fn refill_changes_nothing_until_a_rock_is_lost_and_then_uses_the_edges() {
    let [(mut plain, _), (mut app, _)] =
        [false, true].map(|refill| app_and_field(scrolling(300).with_refill(refill)));
    assert_eq!(sorted(plain.frames(300)), sorted(app.frames(300)));
    for rock in app.find::<With<Rock>>() {
        app.world_mut().despawn(rock);
    }
    let view = screen_at(Vec2::ZERO);
    let most_at_once = (0..300).map(|_| step_unseen(&mut app, view, view)).max();
    assert!(most_at_once <= Some(8) && app.count::<With<Rock>>() > 280, "{most_at_once:?}");
}

#[test]
fn a_heading_gives_one_angle_and_even_speeds_and_rocks_can_face_it() {
    let way = Vec3::new(-3., -4., 0.);
    let (mut app, _) =
        app_and_field(scrolling(2000).with_heading(way, 100.0..=500.0).with_face_velocity(true));
    assert_within(mean_on_screen(app.set_frame(0.2).frames(50), 500), 2000., 0.02, "rocks");
    assert_within(
        mean(snapshot(&mut app).values().map(|rock| rock.1.length().into())),
        300.,
        0.03,
        "speed",
    );
    for rock in app.find::<With<Rock>>() {
        assert_near(app.get::<Drift>(rock).velocity.normalize(), way / 5., 1e-5);
        assert_near(*app.get::<Transform>(rock).right(), way / 5., 1e-5);
    }
}

#[test]
fn prewarming_leaves_the_clear_zone_empty() {
    let center = Vec3::new(100., 50., 9.);
    let (mut app, _) = app_and_field(scrolling(2000).with_clear_zone(center, 150.));
    let gap = |app: &mut App| {
        snapshot(app)
            .values()
            .map(|rock| rock.0.distance(center.xy()) - rock.2)
            .fold(f32::MAX, f32::min)
    };
    assert!((150.0..160.).contains(&gap(&mut app)));
    assert!(gap(app.frames(120)) < 50.);
}

#[test]
fn unseeded_fields_follow_the_shared_seed_whatever_order_they_were_spawned_in() {
    let run = |seed, counts: [u32; 2]| {
        let mut app = app();
        app.insert_resource(RubbleRng::new(seed));
        for count in counts {
            app.spawn((Rockfield::new(count), RockfieldView::Rect(screen_at(Vec2::ZERO))));
        }
        sorted(app.frames(100))
    };
    assert_eq!(run(1, [20, 50]), run(1, [50, 20]));
    assert_ne!(run(1, [20, 50]), run(2, [20, 50]));
}

#[test]
fn refill_does_as_well_in_overlapping_views_as_in_one() {
    let view = screen_at(Vec2::ZERO);
    let [one, two, same] = [vec![0.], vec![0., 100.], vec![0.; 3]].map(|places| {
        let views = places.into_iter().map(|x| RockfieldView::Rect(screen_at(Vec2::X * x)));
        let mut app = app();
        app.set_frame(0.05)
            .spawn((scrolling(1000).with_refill(true), RockfieldView::Union(views.collect())));
        let under_fire = (0..1000u32).map(|frame| {
            let mut rocks = app.world_mut().query::<(Entity, &Rock, &Transform)>();
            let seen =
                rocks.iter(app.world()).filter(|rock| view.contains(rock.2.translation.xy()));
            let mut seen: Vec<_> = seen
                .map(|rock| ((rock.1.variant ^ frame).wrapping_mul(2_654_435_761), rock.0))
                .collect();
            seen.sort_unstable();
            for &(_, rock) in seen.iter().take(4) {
                app.world_mut().despawn(rock);
            }
            mean_on_screen(&mut app, 1)
        });
        let under_fire = mean(under_fire);
        for rock in app.find::<With<Rock>>() {
            app.world_mut().despawn(rock);
        }
        (under_fire, (0..300).map(|_| mean_on_screen(&mut app, 1)).fold(0., f64::max))
    });
    for (under_fire, most_after_a_wipe) in [two, same] {
        assert_within(under_fire, one.0, 0.05, "under fire");
        assert_within(most_after_a_wipe, one.1, 0.1, "after a wipe");
    }
    assert!(one.0 > 900., "{one:?}");
}

/// The guide's `wind`.
#[test]
fn a_wind_that_pushes_the_fields_velocities_too_keeps_the_count() {
    fn wind(time: Res<Time>, mut field: Single<&mut Rockfield>, mut rocks: Query<&mut Drift>) {
        let push = Vec3::X * 20. * time.delta_secs();
        for mut drift in rocks.iter_mut() {
            drift.velocity += push;
        }
        if let RockVelocity::Between { min, max } = &mut field.velocity {
            *min += push;
            *max += push;
        }
    }
    let (mut app, _) = app_and_field(Rockfield::new(400).with_seed(1));
    app.add_systems(Update, wind).set_frame(0.1).frames(100);
    assert_within(mean_on_screen(&mut app, 500), 400., 0.03, "rocks");
}

#[test]
fn the_clear_zone_can_be_read_moved_and_removed() {
    let (mut app, field) = app_and_field(scrolling(2000).with_clear_zone(Vec3::ZERO, 1.));
    let near = |app: &mut App| {
        count_where(app.trigger(RestartRockfield::new(field)).frames(1), |at| {
            at.distance(Vec3::X * 300.) < 100.
        })
    };
    app.edit::<Rockfield>(field).set_clear_zone(Vec3::X * 300., 100.);
    assert_eq!(
        (app.get::<Rockfield>(field).clear_zone(), near(&mut app)),
        (Some((Vec3::X * 300., 100.)), 0.)
    );
    app.edit::<Rockfield>(field).remove_clear_zone();
    assert!(app.get::<Rockfield>(field).clear_zone().is_none() && near(&mut app) > 40.);
}
