//! Zones, and changes of density.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

/// The same settings, as an ordinary field, with refill, and as a persistent one.
fn three_ways(field: Rockfield) -> [Rockfield; 3] {
    [field.clone(), field.clone().with_refill(true), field.with_persistent(true)]
}

#[test]
fn after_ten_minutes_the_density_is_its_share_everywhere() {
    const DENSITY: f32 = 0.008;
    let zones = [
        Zone::ring(Vec3::ZERO, 120., 220.).with_edge(80.),
        Zone::new(ZoneShape::Box { center: Vec3::X * 450., size: Vec3::new(200., 600., 0.) })
            .with_share(0.5),
        Zone::disc(Vec3::X * 170., 40.).with_share(0.),
    ];
    let field = Rockfield::from_density(DENSITY)
        .with_zones(zones)
        .with_elsewhere(0.)
        .with_seed(1)
        .with_radius(1.0..=2.0);
    for field in three_ways(field) {
        let (mut app, _) = app_and_field(field);
        app.set_frame(4.).frames(150);
        let mut counts = [0.; 3];
        for _ in 0..80 {
            for (at, _) in app.frames(1).placed::<Rock>() {
                let radius = at.length();
                let in_box = (at.x - 450.).abs() <= 100. && at.y.abs() <= 300.;
                assert!(
                    at.distance(Vec3::X * 170.) > 40. && (in_box || (40.0..300.).contains(&radius)),
                    "{at}"
                );
                let places = [
                    at.x < 0. && (120.0..220.).contains(&radius),
                    at.x < 0. && radius > 220.,
                    in_box,
                ];
                for (count, is_in) in counts.iter_mut().zip(places) {
                    *count += f64::from(is_in) / 80.;
                }
            }
        }
        // Half the ring; half its outer edge, over which the share falls evenly; and the box.
        let areas = [17_000. * std::f64::consts::PI, 9866.7 * std::f64::consts::PI, 60_000.];
        for (count, area) in counts.into_iter().zip(areas) {
            assert_within(count, area * f64::from(DENSITY), 0.03, area);
        }
    }
}

/// Runs a frame, and returns how much presence each rock that was in `view` gained or lost, and how many went.
fn presence_changes(app: &mut App, view: Rect) -> (Vec<f32>, usize) {
    let before = presences(app);
    let after = presences(app.frames(1));
    let presence = |rocks: &EntityHashMap<(Vec3, f32)>, rock| rocks.get(rock).map_or(0., |it| it.1);
    let in_view = before.iter().chain(&after).filter(|(_, rock)| view.contains(rock.0.xy()));
    let gone = before
        .iter()
        .filter(|(rock, (at, _))| view.contains(at.xy()) && !after.contains_key(*rock));
    (
        in_view.map(|(rock, _)| (presence(&before, rock) - presence(&after, rock)).abs()).collect(),
        gone.count(),
    )
}

#[test]
fn rocks_shrink_away_before_a_moving_clearing_and_grow_behind_it() {
    let clearing = Zone::disc(Vec3::X * -900., 150.).with_share(0.);
    for settings in three_ways(
        Rockfield::from_density(5e-4).with_zones([clearing]).with_wind(Vec3::Y * 40.).with_seed(1),
    ) {
        let (mut app, field) = app_and_field(settings);
        let left = app.record::<RockLeft>();
        let mut gone = 0;
        let mut changes = Vec::new();
        for frame in 0..400u16 {
            let center = Vec3::X * (f32::from(frame) * 4. - 900.);
            app.edit::<Rockfield>(field).zones[0].set_center(center);
            let (more, went) = presence_changes(&mut app, screen_at(Vec2::ZERO));
            gone += went;
            changes.extend(more);
            assert_eq!(count_where(&mut app, |at| at.distance(center) < 150.), 0.);
        }
        // One that only clips the zone may not see it coming.
        let pops = changes.iter().filter(|&&change| change > 0.1).count();
        assert!(gone > 150 && pops * 20 < gone && left().len() >= gone, "{pops} of {gone}");
        assert!(app.get::<RockfieldState>(field).destroyed().is_empty());
        assert!(app.placed::<Transform>().iter().all(|(_, pose)| pose.scale == Vec3::ONE));
        let is_settled = |at: Vec3| at.distance(Vec3::X * 700.) > 400.;
        assert!(
            presences(&mut app).values().all(|&(at, presence)| presence == 1. || !is_settled(at))
        );
    }
}

#[test]
fn fields_whose_rocks_are_mixed_in_a_table_are_each_thinned_as_if_alone() {
    let play = |seeds: &[u8]| {
        let mut app = app();
        let spawn = |&seed: &u8| {
            let center = Vec3::X * (f32::from(seed) * 300. - 450.);
            let clearing = Zone::disc(center, 120.).with_share(0.).with_edge(60.);
            let field = scrolling(300).with_zones([clearing]).with_seed(seed.into());
            app.spawn((field, RockfieldView::Rect(screen_at(Vec2::ZERO))))
        };
        let fields: Vec<_> = seeds.iter().map(spawn).collect();
        app.set_frame(0.5).frames(60).set_frame(1. / 60.);
        // One stays as it is, one orbits, one thins out, and one stops.
        for (seed, &field) in seeds.iter().zip(&fields) {
            match seed {
                1 => _ = app.insert(field, Orbit::new(Vec3::ZERO, 0.3)),
                2 => {
                    let thinner = scrolling(100).with_density_transition(1.).with_elsewhere(0.8);
                    app.insert(field, thinner.with_seed(2));
                }
                3 => _ = app.insert(field, Disabled),
                _ => {}
            }
        }
        let mut histories = vec![Vec::new(); seeds.len()];
        let mut rocks = app.world_mut().query::<(&Rock, &RockPresence)>();
        for frame in 0..90 {
            for (rock, presence) in rocks.iter(app.frames(1).world()) {
                let field = fields.iter().position(|&field| field == rock.field).unwrap();
                histories[field].push((frame, rock.variant, presence.0.to_bits()));
            }
        }
        for history in histories.iter_mut() {
            history.sort_unstable();
        }
        histories
    };
    for (seed, mixed) in (0..).zip(play(&[0, 1, 2, 3])) {
        assert!(mixed.iter().any(|rock| f32::from_bits(rock.2) < 1.), "field {seed} is all whole");
        assert!(mixed == play(&[seed])[0], "field {seed}");
    }
}

#[test]
fn zones_can_come_to_a_running_field_and_go_again() {
    for settings in three_ways(Rockfield::from_density(2e-3).with_seed(1)) {
        let (mut app, field) = app_and_field(settings.clone());
        assert_within(
            mean_on_screen(app.insert(field, settings.clone().with_elsewhere(0.5)), 5),
            921.6,
            0.07,
            "thinned",
        );
        assert_within(mean_on_screen(app.insert(field, settings), 40), 1843.2, 0.04, "whole again");
        assert!(presences(&mut app).values().all(|rock| rock.1 == 1.));
    }
}

#[test]
fn in_3d_a_disc_is_a_ball_and_a_ring_lies_level() {
    let ring = Zone::new(ZoneShape::Ring {
        center: Vec3::ZERO,
        inner: 60.,
        outer: 90.,
        thickness: Some(20.),
    });
    let field = Rockfield::from_density(5e-3)
        .with_zones([ring, Zone::disc(Vec3::ZERO, 40.)])
        .with_elsewhere(0.)
        .with_radius(0.1..=0.1);
    let mut app = app();
    app.set_frame(1.).spawn((
        field.with_seed(1),
        RockfieldView::Box { center: Vec3::ZERO, size: Vec3::new(200., 90., 200.) },
    ));
    let in_ring = |at: Vec3| (60.0..=90.).contains(&at.xz().length()) && at.y.abs() <= 10.;
    assert_within(
        mean((0..10).map(|_| count_where(app.frames(1), in_ring))),
        1413.7,
        0.03,
        "the ring",
    );
    assert_within(
        mean((0..10).map(|_| count_where(app.frames(1), |at| !in_ring(at)))),
        1340.4,
        0.03,
        "the ball",
    );
}

#[test]
fn with_a_transition_a_count_holds_through_a_zoom_cycle_and_nothing_pops() {
    let paths: [fn(f32) -> f32; 2] = [
        |turns| 1.5 - 0.5 * (turns * std::f32::consts::TAU).cos(),
        |turns| 2. - (2. * turns.fract() - 1.).abs(),
    ];
    for zoom in paths {
        let (mut app, field) = app_and_field(scrolling(2000).with_density_transition(0.5));
        let mut quarters = [0.; 4];
        for frame in 0..3 * 120u16 {
            let view = Rect::from_center_size(Vec2::ZERO, SCREEN * zoom(f32::from(frame) / 120.));
            app.set_frame(1. / 30.).insert(field, RockfieldView::Rect(view));
            let (changes, _) = presence_changes(&mut app, screen_at(Vec2::ZERO));
            assert!(changes.iter().all(|&change| change < 0.14));
            quarters[usize::from(frame % 120 / 30)] += count_in(&mut app, view) / 90.;
        }
        for count in quarters {
            assert_within(count, 2000., 0.03, format_args!("{quarters:?}"));
        }
    }
}

#[test]
fn a_still_starfield_is_right_and_even_soon_after_its_window_changes() {
    let stars = Rockfield::new(8000)
        .with_velocity(Vec2::ZERO, Vec2::ZERO)
        .with_radius(1.0..=2.0)
        .with_seed(1);
    let (mut app, field) = app_and_field(stars.with_density_transition(0.5).with_time_scale(0.));
    for scale in [2., 1.] {
        let view = Rect::from_center_size(Vec2::ZERO, SCREEN * scale);
        app.insert(field, RockfieldView::Rect(view)).frames(31);
        assert_within(count_in(&mut app, view), 8000., 0.03, "in all");
        assert_within(
            count_in(&mut app, Rect::from_center_size(Vec2::ZERO, view.size() / 2.)),
            2000.,
            0.07,
            "in the middle",
        );
        assert!(presences(&mut app).values().all(|rock| rock.1 == 1.));
    }
    for count in [0, 500] {
        app.edit::<Rockfield>(field).set_count(count);
        assert!(
            (mean_on_screen(app.frames(30), 1) - f64::from(count)).abs() <= 0.05 * f64::from(count)
        );
    }
}
