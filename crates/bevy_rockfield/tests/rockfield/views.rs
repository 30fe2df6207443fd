//! Resizing, unions, boxes, parallax and floating origins.

use super::*;

#[test]
fn a_resize_fills_the_new_strip_evenly() {
    let (mut app, field) = app_and_field(Rockfield::from_density(0.02).with_seed(1));
    app.insert(field, RockfieldView::Rect(Rect::new(-640., -360., 1240., 360.))).update();
    for left in [640., 790., 940., 1090.] {
        assert_within(
            count_in(&mut app, Rect::new(left, -360., left + 150., 360.)),
            2160.,
            0.07,
            left,
        );
    }
}

#[test]
fn an_empty_view_holds_the_field_and_it_resumes_with_no_burst() {
    for empty in [Rect::default(), Rect::EMPTY] {
        let (mut app, field) = app_and_field(scrolling(200));
        let before = snapshot(&mut app);
        let view = screen_at(Vec2::ZERO);
        assert_eq!(snapshot(app.insert(field, RockfieldView::Rect(empty)).frames(300)), before);
        assert!(step_unseen(app.insert(field, RockfieldView::Rect(view)), view, view) <= 3);
        assert_quiet();
    }
}

#[test]
fn a_field_that_never_finds_a_view_says_so_once() {
    let mut app = app();
    app.spawn(Rockfield::new(10));
    assert_eq!(app.frames(500).count::<With<Rock>>(), 0);
    assert_logged_once("has found no view");
}

#[test]
fn a_union_has_one_density_and_overlaps_are_not_doubled() {
    for hz in [5, 60] {
        let mut app = app();
        let field = app.set_frame(1. / f64::from(hz)).spawn(scrolling(2000));
        let mut counts = [const { Vec::new() }; 4];
        for frame in 0..120 * hz {
            let time = frame as f32 / hz as f32;
            let at = |center| Rect::from_center_size(center, Vec2::new(400., 300.));
            let views = [
                at(Vec2::ZERO),
                at(Vec2::new(200., 0.)),
                at(Vec2::from_angle(time) * 500. * (time / 3.).sin()),
            ];
            app.insert(field, RockfieldView::Union(views.map(RockfieldView::Rect).into())).update();
            if frame % (hz / 5) == 0 {
                for index in 0..3 {
                    counts[index].push(count_in(&mut app, views[index]));
                }
                counts[3].push(2. * count_in(&mut app, views[0].intersect(views[1])));
            }
        }
        for counts in counts {
            assert_within(mean(counts), 2000., 0.02, hz);
        }
    }
}

#[test]
fn a_view_that_joins_or_leaves_a_union_disturbs_no_other() {
    let (mut app, field) = app_and_field(scrolling(2000));
    let first = screen_at(Vec2::ZERO);
    let second = screen_at(Vec2::new(900., 100.));
    let union = RockfieldView::Union([first, second].map(RockfieldView::Rect).into());
    step_unseen(app.insert(field, union), first, first);
    assert_within(count_in(&mut app, second), 2000., 0.05, "joined");
    assert!(step_unseen(app.insert(field, RockfieldView::Rect(second)), second, second) < 20);
}

#[test]
fn a_box_follows_an_entity_and_fills_through_six_faces() {
    let size = Vec3::new(40., 30., 20.);
    for hz in [5, 60] {
        let mut app = app();
        let ship = app.set_frame(1. / f64::from(hz)).spawn(Transform::default());
        let field = Rockfield::new(2000)
            .with_velocity_3d(Vec3::splat(-15.), Vec3::splat(15.))
            .with_radius(0.2..=1.0);
        app.spawn((field.with_seed(3), RockfieldView::BoxAround { entity: ship, size }));
        let counts = (0..100 * hz).filter_map(|frame| {
            let time = frame as f32 / hz as f32;
            let center = Vec3::new(time.sin(), (0.7 * time).cos(), (1.3 * time).sin()) * 20.;
            app.insert(ship, Transform::from_translation(center)).update();
            (frame % 5 == 0)
                .then(|| count_where(&mut app, |at| (at - center).abs().cmple(size / 2.).all()))
        });
        assert_within(mean(counts), 2000., 0.02, hz);
        let drifts = app.placed::<Drift>();
        assert_within(
            mean(drifts.iter().map(|(_, drift)| drift.velocity.z.abs().into())),
            7.5,
            0.05,
            "z speed",
        );
        assert_within(
            mean(drifts.iter().map(|(_, drift)| drift.spin.x.abs().into())),
            0.25,
            0.1,
            "tumble",
        );
    }
}

#[test]
fn parallax_layers_scroll_slower_and_keep_their_own_counts_and_depths() {
    let mut app = app();
    let layers = [(1., 0.), (0.25, -5.)].map(|(parallax, z)| {
        let still = Rockfield::new(1000).with_velocity(Vec2::ZERO, Vec2::ZERO).with_seed(1);
        (app.spawn(still.with_parallax(parallax).with_depth(z..=z + 1.)), parallax, z)
    });
    let view = |frame: u16| screen_at(Vec2::X * 40. * f32::from(frame));
    for frame in 0..=300 {
        let before = snapshot(&mut app);
        for layer in layers.iter() {
            app.insert(layer.0, RockfieldView::Rect(view(frame)));
        }
        app.update();
        for (entity, old) in
            before.into_iter().filter(|(entity, _)| frame % 100 == 0 && app.exists(*entity))
        {
            let (_, parallax, z) =
                layers.into_iter().find(|layer| layer.0 == app.get::<Rock>(entity).field).unwrap();
            let at = app.get::<Transform>(entity).translation;
            assert!(
                (at.x - old.0.x - 40. * (1. - parallax)).abs() < 0.01
                    && (z..=z + 1.).contains(&at.z)
            );
        }
    }
    for (field, ..) in layers {
        let seen = app
            .placed::<Rock>()
            .into_iter()
            .filter(|(at, rock)| rock.field == field && view(300).contains(at.xy()));
        assert_within(seen.count() as f64, 1000., 0.03, field);
    }
}

#[test]
fn an_origin_shift_neither_refills_nor_jumps() {
    let (mut app, field) = app_and_field(scrolling(500).with_parallax(0.5));
    let offset = Vec3::new(-8192., 4096., 0.);
    let view = screen_at(offset.xy());
    app.move_roots(offset)
        .insert(field, RockfieldView::Rect(view))
        .trigger(ShiftOrigin::new(offset));
    assert!(step_unseen(&mut app, view, view) <= 4);
    assert_within(count_in(&mut app, view), 500., 0.05, "rocks");
}

/// Steps a still field with parallax through `frames`, each a list of views' centres. Returns how
/// far the rocks moved in each step after the first, having checked that those seen twice stayed.
fn parallax_steps(frames: &[Vec<Vec2>]) -> Vec<Vec2> {
    let mut app = app();
    let field =
        app.spawn(Rockfield::new(200).with_velocity(Vec2::ZERO, Vec2::ZERO).with_parallax(0.3));
    let mut step = |centers: &Vec<Vec2>| {
        let view = |center: &Vec2| match center.is_nan() {
            true => RockfieldView::Rect(Rect::EMPTY),
            false => RockfieldView::Rect(screen_at(*center)),
        };
        snapshot(
            app.insert(field, RockfieldView::Union(centers.iter().map(view).collect())).frames(1),
        )
    };
    let shots: Vec<_> = frames.iter().map(&mut step).collect();
    let moved = |pair: &[EntityHashMap<(Vec2, Vec2, f32)>]| {
        let stayed = pair[0].iter().filter_map(|(rock, old)| Some(pair[1].get(rock)?.0 - old.0));
        let stayed: Vec<_> = stayed.collect();
        assert!(stayed.len() > 190, "only {} rocks stayed", stayed.len());
        stayed[0]
    };
    shots.windows(2).map(moved).collect()
}

#[test]
fn parallax_moves_no_rock_when_views_come_go_or_change_places() {
    for apart in [5000., 100.] {
        let [a, b, c] = [0., apart, -2. * apart].map(|x| Vec2::X * x);
        let changes = [
            [vec![a, b], vec![b]],
            [vec![a, b], vec![Vec2::NAN, b]],
            [vec![b], vec![a, b]],
            [vec![a, b], vec![b, a]],
            [vec![a, b, c], vec![b, c, a]],
            [vec![a, b], vec![c, a]],
        ];
        for frames in changes {
            assert_eq!(parallax_steps(&frames), [Vec2::ZERO], "{frames:?}");
        }
    }
}

#[test]
fn parallax_follows_the_first_view_while_views_cross_or_travel_together() {
    let others: [fn(f32) -> f32; 3] = [|x| 110. - x, |x| x + 10., |_| 50.];
    for other in others {
        let frame =
            |step: u8| [|x| x, other].map(|place| Vec2::X * place(10. * f32::from(step))).to_vec();
        let steps = parallax_steps(&(0..12).map(frame).collect::<Vec<_>>());
        assert!(steps.iter().all(|step| step.abs_diff_eq(Vec2::X * 7., 1e-3)), "{steps:?}");
    }
}
