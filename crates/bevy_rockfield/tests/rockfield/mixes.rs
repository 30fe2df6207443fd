//! Kinds, any direction, wind, the time scale, and rocks that do not overlap.

use super::*;

fn both_ways(field: Rockfield) -> [Rockfield; 2] {
    [field.clone().with_seed(1), field.with_seed(1).with_persistent(true)]
}

fn dense(count: f32) -> Rockfield {
    Rockfield::from_density(count / SCREEN.element_product())
}

#[test]
fn kinds_come_by_weight_with_their_own_sizes() {
    let kinds = [
        RockKind::new(6.),
        RockKind::new(3.).with_radius(5.0..=9.0),
        RockKind::new(0.),
        RockKind::new(1.).with_radius(90.0..=99.0),
    ];
    for field in both_ways(dense(9000.).with_kinds(kinds)) {
        let (mut app, _) = app_and_field(field);
        let view = screen_at(Vec2::ZERO);
        step_unseen(app.set_frame(3.), view, view);
        let rocks = app.frames(9).placed::<Rock>();
        for (kind, (share, radii)) in
            (0..).zip([(0.6, 12.0..=32.), (0.3, 5.0..=9.), (0., 0.0..=0.), (0.1, 90.0..=99.)])
        {
            let own = rocks
                .iter()
                .filter(|(_, rock)| rock.kind == kind)
                .inspect(|(_, rock)| assert!(radii.contains(&rock.radius)));
            assert!((own.count() as f64 / rocks.len() as f64 - share).abs() < 0.015);
        }
    }
}

#[test]
fn any_direction_keeps_the_count_and_even_speeds_and_directions_in_view() {
    for field in both_ways(dense(3000.).with_any_direction(0.0..=260.0)) {
        for scroll in [0., 150.] {
            let (mut app, field) = app_and_field(field.clone());
            let mut shares = [[0.; 4]; 2];
            let mut view = screen_at(Vec2::ZERO);
            for frame in 0..150 {
                let old = view;
                view = view.translate(Vec2::X * scroll / 2.);
                step_unseen(app.set_frame(0.5).insert(field, RockfieldView::Rect(view)), old, view);
                for (_, velocity, _) in snapshot(&mut app)
                    .values()
                    .copied()
                    .filter(|rock| frame >= 50 && view.contains(rock.0))
                {
                    shares[0][(velocity.length() / 65.) as usize] += 0.01;
                    shares[1][(velocity.to_angle().to_degrees() / 90. + 4.5) as usize % 4] += 0.01;
                }
            }
            assert_within(shares[0].iter().sum(), 3000., 0.02, "rocks");
            for share in shares.concat() {
                assert_within(share, 750., 0.07, format_args!("{shares:?}"));
            }
        }
    }
}

#[test]
fn wind_carries_every_rock_and_gusts_do_not_thin_the_field() {
    for field in both_ways(dense(2000.)) {
        let (mut app, field) = app_and_field(field);
        let counts = (0..200u16).map(|frame| {
            let wind = Vec3::X * 900. * (f32::from(frame) / 20.).sin();
            app.set_frame(0.1).edit::<Rockfield>(field).wind = wind;
            let before = snapshot(&mut app);
            let after = snapshot(app.frames(1));
            for (rock, &(at, velocity, _)) in &before {
                assert!(
                    after
                        .get(rock)
                        .is_none_or(|now| now.0.distance(at + (velocity + wind.xy()) * 0.1) < 0.01)
                );
            }
            count_in(&mut app, screen_at(Vec2::ZERO))
        });
        assert_within(mean(counts), 2000., 0.02, "rocks");
    }
}

#[test]
fn a_time_scale_slows_one_field_and_at_zero_it_still_fills_a_moving_view() {
    for settings in both_ways(dense(2000.).with_wind(Vec3::X * 9.)) {
        let (mut app, field) = app_and_field(settings.clone().with_time_scale(0.5));
        let other = app.spawn((scrolling(0), RockfieldView::Rect(screen_at(Vec2::ZERO))));
        let rocks = [field, other]
            .map(|field| app.spawn((Rock::new(field, 1.), Drift::new(Vec3::X * 60.))));
        app.frames(60);
        for (rock, x) in rocks.into_iter().zip([34.5, 60.]) {
            assert_near(app.get::<Transform>(rock).translation, [x, 0., 0.], 0.01);
        }

        let before = snapshot(
            app.insert(field, settings.with_time_scale(0.))
                .insert(other, RockfieldView::Rect(Rect::EMPTY))
                .frames(1),
        );
        assert_eq!(snapshot(app.frames(9)), before);
        for step in 1..=20u8 {
            app.insert(field, RockfieldView::Rect(screen_at(Vec2::X * 90. * f32::from(step))))
                .update();
        }
        assert_within(count_in(&mut app, screen_at(Vec2::X * 1800.)), 2000., 0.04, "rocks");
    }
}

#[test]
fn still_rocks_can_keep_apart_and_keep_their_count_over_a_fifth_of_the_view() {
    // The mean area of radii from 6 to 18 is 490.1, so 376 cover a fifth.
    let still = dense(376.)
        .with_velocity(Vec2::ZERO, Vec2::ZERO)
        .with_radius(6.0..=18.0)
        .with_no_overlap(true);
    let [ordinary, persistent] = both_ways(still);
    let thinned = ordinary
        .clone()
        .with_zones([Zone::disc(Vec3::X * 900., 99.).with_share(0.9)])
        .with_wind(Vec3::Y * 99.);
    for settings in [ordinary, persistent, thinned] {
        let (mut app, field) = app_and_field(settings);
        let counts = (0..300u16).map(|frame| {
            let view =
                screen_at(Vec2::new(f32::from(frame) * 30., (f32::from(frame) / 9.).sin() * 200.));
            let rocks: Vec<_> = snapshot(app.insert(field, RockfieldView::Rect(view)).frames(1))
                .values()
                .copied()
                .collect();
            for (index, a) in rocks.iter().enumerate().filter(|_| frame % 20 == 0) {
                assert!(
                    rocks[..index].iter().all(|b| a.0.distance(b.0) >= a.2 + b.2 - 0.01),
                    "an overlap at {}",
                    a.0
                );
            }
            count_in(&mut app, view)
        });
        assert_within(mean(counts), 376., 0.02, "rocks");
    }
}
