//! Bullets, splitting and snow.

use rubble_integration::snow;

use super::{released::bullets, *};

#[test]
fn the_fastest_bullet_splits_the_first_rock_in_its_way_and_the_halves_are_there_later() {
    for hz in [5., 240.] {
        let mut app = app_with((RockfieldPlugin::default(), bullets::plugin));
        let view = RockfieldView::Rect(screen_at(0.));
        let field = app
            .set_frame(1. / hz)
            .spawn((Rockfield::from_density(0.).with_persistent(true), view.clone()));
        let rocks = [(400., 0.), (200., 10.), (100., 30.)].map(|(x, y)| {
            app.spawn((
                Rock::new(field, 20.).with_kind(3),
                Drift::new(Vec3::NEG_X * 9.),
                Transform::from_xyz(x, y, 0.),
            ))
        });
        let bullets = [(); 2].map(|()| app.spawn(bullets::Bullet(Vec2::X * 200_000.)));
        app.update();
        assert_eq!(rocks.map(|rock| app.exists(rock)), [false, false, true]);
        assert!(bullets.iter().all(|&bullet| !app.exists(bullet)));

        app.insert(field, RockfieldView::Rect(screen_at(9000.)))
            .frames(2)
            .insert(field, view)
            .update();
        let halves = app.placed::<Rock>();
        assert!(
            halves.len() == 4
                && halves
                    .iter()
                    .all(|(_, rock)| rock.kind == 3 && (rock.radius - 14.142).abs() < 0.01)
        );
        assert_near(
            app.placed::<Drift>().iter().map(|(_, drift)| drift.velocity).sum(),
            [-36., 0., 0.],
            0.01,
        );
    }
}

#[test]
fn gusts_blow_snow_both_ways_and_leave_no_gap() {
    let mut app = app_with((RockfieldPlugin::default(), snow::plugin));
    let field = app.set_frame(0.1).spawn((snow::snow(2000), RockfieldView::Rect(screen_at(0.))));
    let (mut winds, mut upwind) = (Vec::new(), Vec::new());
    for _ in 0..180 {
        let wind = app.frames(1).get::<Rockfield>(field).wind.x;
        let is_upwind = |at: Vec3| screen_at(0.).contains(at.xy()) && at.x * wind.signum() < -320.;
        upwind.push(app.placed::<Rock>().iter().filter(|(at, _)| is_upwind(*at)).count() as f64);
        winds.push(wind);
    }
    assert!(winds.iter().any(|&wind| wind > 200.) && winds.iter().any(|&wind| wind < -200.));
    assert_within(mean(upwind), 500., 0.04, "flakes in the upwind quarter");
}
