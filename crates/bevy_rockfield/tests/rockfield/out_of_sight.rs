//! Rocks enter and leave unseen.

use super::*;

#[test]
fn under_any_motion_and_frame_rate() {
    for hz in [5., 60., 240.] {
        let (mut app, field) = app_and_field(scrolling(300));
        let (mut old, mut entered) = (screen_at(Vec2::ZERO), 0);
        app.set_frame(1. / f64::from(hz));
        for frame in 0..400 {
            let time = frame as f32 / hz;
            let jump = Vec2::X * 3000. * (frame / 150) as f32;
            let new = Rect::from_center_size(
                Vec2::from_angle(time) * 500. + jump,
                SCREEN * (1. + 0.4 * (3. * time).sin()),
            );
            entered += step_unseen(app.insert(field, RockfieldView::Rect(new)), old, new);
            old = new;
        }
        assert!(entered > 500);
    }
}

#[test]
fn while_settings_change() {
    let (mut app, field) = app_and_field(scrolling(200));
    let view = screen_at(Vec2::ZERO);
    let changes = [
        scrolling(900).with_radius(80.0..=150.0),
        scrolling(20).with_radius(1.0..=2.0),
        Rockfield::from_density(1e-3).with_heading(Vec3::NEG_Y, 300.0..=500.0),
        scrolling(200).with_margin(200.),
    ];
    for settings in changes {
        app.insert(field, settings).set_frame(0.05);
        assert!((0..60).map(|_| step_unseen(&mut app, view, view)).sum::<usize>() > 0);
    }
}

#[test]
fn when_the_view_moves_while_time_is_paused() {
    let (mut app, field) = app_and_field(scrolling(2000));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let view = |frame: u16| screen_at(Vec2::splat(20. * f32::from(frame)));
    for frame in 1..=50 {
        step_unseen(
            app.insert(field, RockfieldView::Rect(view(frame))),
            view(frame - 1),
            view(frame),
        );
    }
    assert_within(count_in(&mut app, view(50)), 2000., 0.05, "rocks");
    assert_within(
        mean(snapshot(&mut app).values().map(|rock| rock.1.x.into())),
        -150.,
        0.02,
        "speed",
    );
}

#[test]
fn a_margin_keeps_rocks_further_out() {
    let (mut app, _) = app_and_field(scrolling(500).with_margin(100.));
    let reach = snapshot(app.frames(60)).values().map(|rock| rock.0.x.abs()).fold(0., f32::max);
    assert!((765.0..=774.08).contains(&reach), "{reach}");
}

#[test]
fn under_a_shake_or_a_dash_between_fixed_steps() {
    let paths: [fn(f32) -> Vec2; 2] = [
        |time| Vec2::new((time * 283.).sin(), (time * 359.).cos()) * 25. * (time % 1.).round(),
        |time| Vec2::X * 3000. * (time.floor() * 0.2 + (time.fract() - 0.8).max(0.)),
    ];
    for path in paths {
        let mut app = app_with(RockfieldPlugin::new(FixedUpdate));
        let field = app.set_frame(1. / 144.).spawn(Rockfield::new(500).with_seed(1));
        let mut births = 0;
        for frame in 0..600u16 {
            // The camera moves after the fixed steps, so this frame is shown before the field knows.
            let shown = screen_at(path(f32::from(frame) / 144.));
            let before = snapshot(app.insert(field, RockfieldView::Rect(shown)));
            let after = snapshot(app.frames(1));
            for (_, &(at, _, radius)) in
                after.iter().filter(|(rock, _)| frame > 5 && !before.contains_key(*rock))
            {
                assert!(!shown.inflate(radius * 1.4).contains(at), "born at {at} in {shown:?}");
                births += 1;
            }
        }
        assert!(births > 200);
    }
}
