//! The view holds its target, evenly, however it moves.

use super::*;

/// Small, so that the rocks are replaced many times in a short run.
const SIZE: Vec2 = Vec2::new(400., 300.);

struct Scene {
    min: Vec2,
    max: Vec2,
    path: fn(f32) -> Vec2,
}

impl Scene {
    fn new(min: [f32; 2], max: [f32; 2], path: fn(f32) -> Vec2) -> Self {
        Self { min: min.into(), max: max.into(), path }
    }

    /// Runs for `seconds`, and calls `look` five times a second once the prewarmed rocks have thinned.
    fn run(
        &self,
        hz: u32,
        seed: u64,
        seconds: u32,
        mut look: impl FnMut(&mut App, Rect),
    ) -> (App, Rect) {
        let mut app = app();
        let field = app
            .set_frame(1. / f64::from(hz))
            .spawn(Rockfield::new(2000).with_velocity(self.min, self.max).with_seed(seed));
        let mut view = Rect::EMPTY;
        for frame in 0..=hz * seconds {
            view = Rect::from_center_size((self.path)(frame as f32 / hz as f32), SIZE);
            *app.edit(field) = RockfieldView::Rect(view);
            app.update();
            if frame >= 4 * hz && frame % (hz / 5) == 0 {
                look(&mut app, view);
            }
        }
        (app, view)
    }

    fn assert_holds_its_count(&self) {
        for (hz, seconds) in [(5, 60), (60, 15), (240, 10)] {
            let mut counts = Vec::new();
            for seed in 0..8 {
                _ = self.run(hz, seed, seconds, |app, view| counts.push(count_in(app, view)));
            }
            assert_within(mean(counts), 2000., 0.02, format_args!("at {hz} Hz"));
        }
    }
}

fn orbit(time: f32) -> Vec2 {
    Vec2::from_angle(time) * 300.
}

#[test]
fn still_view_with_velocities_around_zero() {
    Scene::new([-150., -150.], [150., 150.], |_| Vec2::ZERO).assert_holds_its_count();
}

#[test]
fn steady_scrolling() {
    Scene::new([-60., -60.], [60., 60.], |time| Vec2::X * 200. * time).assert_holds_its_count();
}

#[test]
fn diagonal_scrolling() {
    Scene::new([-60., -60.], [60., 60.], |time| Vec2::new(400., -300.) * time)
        .assert_holds_its_count();
}

#[test]
fn view_at_the_rocks_mean_speed() {
    Scene::new([-300., -100.], [-100., 100.], |time| Vec2::X * -200. * time)
        .assert_holds_its_count();
}

#[test]
fn orbiting_view() {
    Scene::new([-60., -60.], [60., 60.], orbit).assert_holds_its_count();
}

#[test]
fn shaking_view() {
    let shake = |time: f32| Vec2::new((time * 83.).sin(), (time * 59.).cos()) * 25.;
    Scene::new([-100., -100.], [100., 100.], shake).assert_holds_its_count();
}

#[test]
fn one_fixed_speed() {
    Scene::new([-200., 150.], [-200., 150.], |_| Vec2::ZERO).assert_holds_its_count();
}

#[test]
fn rocks_in_view_are_uniform_in_position_and_velocity() {
    let scene = Scene::new([-100., -150.], [300., 50.], orbit);
    for hz in [5, 60] {
        let mut cells = [[0f64; 25]; 2];
        for seed in 0..8 {
            let (mut app, view) = scene.run(hz, seed, 10, |_, _| {});
            for (at, velocity, _) in
                snapshot(&mut app).values().copied().filter(|rock| view.contains(rock.0))
            {
                let shares =
                    [(at - view.min) / SIZE, (velocity - scene.min) / (scene.max - scene.min)];
                for (cells, share) in cells.iter_mut().zip(shares) {
                    let cell = (share * 5.).as_uvec2().min(UVec2::splat(4));
                    cells[(cell.x * 5 + cell.y) as usize] += 1.;
                }
            }
        }
        for cells in cells {
            let even = mean(cells);
            let chi_square: f64 = cells.iter().map(|count| (count - even).powi(2) / even).sum();
            // With 24 degrees of freedom, chance exceeds this once in a thousand runs.
            assert!(chi_square < 51.2, "{chi_square} at {hz} Hz: {cells:?}");
        }
    }
}

#[test]
fn the_count_is_steadier_than_chance() {
    for count in [40, 2000] {
        let (mut app, _) = app_and_field(scrolling(count));
        app.set_frame(0.1);
        let counts: Vec<_> = (0..6000).map(|_| mean_on_screen(&mut app, 1)).collect();
        let average = mean(counts.iter().copied());
        let deviation = mean(counts.iter().map(|count| (count - average).powi(2))).sqrt();
        assert!(deviation < 0.7 * f64::from(count).sqrt(), "{deviation} for {count}");
    }
}

#[test]
fn the_first_frame_is_full_unless_prewarming_is_off() {
    for seed in 0..8 {
        let (mut app, _) = app_and_field(scrolling(2000).with_seed(seed));
        assert!((count_in(&mut app, screen_at(Vec2::ZERO)) - 2000.).abs() < 3. * 2000f64.sqrt());
    }
    let (mut app, _) = app_and_field(scrolling(2000).with_prewarm(false));
    assert_eq!(count_in(&mut app, screen_at(Vec2::ZERO)), 0.);
    assert_within(mean_on_screen(app.set_frame(0.2).frames(70), 200), 2000., 0.02, "later");
}

#[test]
fn a_jump_of_a_thousand_screens_refills_in_one_step() {
    let (mut app, field) = app_and_field(scrolling(2000));
    let far = screen_at(SCREEN * 1000.);
    app.insert(field, RockfieldView::Rect(far)).update();
    assert!((count_in(&mut app, far) - 2000.).abs() < 3. * 2000f64.sqrt());
    assert_eq!(count_where(&mut app, |at| !far.inflate(34.3).contains(at.xy())), 0.);
}

#[test]
fn none_spawns_nothing_and_one_averages_one() {
    assert_eq!(app_and_field(scrolling(0)).0.frames(600).count::<With<Rock>>(), 0);
    let (mut app, _) = app_and_field(scrolling(1));
    assert_within(mean_on_screen(app.set_frame(1.), 20_000), 1., 0.03, "one rock");
}

#[test]
fn a_density_shows_more_rocks_when_zoomed_out() {
    let (mut app, field) = app_and_field(Rockfield::from_density(2e-3).with_seed(1));
    assert_within(mean_on_screen(&mut app, 1), 1843.2, 0.05, "at first");
    let wide = Rect::from_center_size(Vec2::ZERO, SCREEN * 1.5);
    app.insert(field, RockfieldView::Rect(wide)).update();
    assert_within(count_in(&mut app, wide), 1843.2 * 2.25, 0.03, "zoomed out");
}

#[test]
fn a_tiny_view_does_not_flood_its_margin() {
    let mut app = app();
    app.spawn((Rockfield::new(100), RockfieldView::Rect(Rect::new(0., 0., 0.1, 0.1))));
    assert_within(app.frames(1).count::<With<Rock>>() as f64, 400., 0.01, "rocks");
}

#[test]
fn one_very_long_frame_leaves_no_surge() {
    let (mut app, _) = app_and_field(scrolling(2000));
    assert_within(mean_on_screen(app.set_frame(30.), 1), 2000., 0.05, "after the hitch");
    app.set_frame(0.1);
    for _ in 0..150 {
        assert_within(mean_on_screen(&mut app, 1), 2000., 0.05, "later");
    }
}

#[test]
fn a_wide_margin_large_rocks_or_a_thin_view_keep_the_count() {
    let cases = [
        (scrolling(2000).with_margin(1000.), SCREEN),
        (scrolling(2000).with_radius(300.0..=600.0), SCREEN),
        (scrolling(2000), Vec2::new(1280., 10.)),
    ];
    for (field, size) in cases {
        let mut app = app();
        let view = Rect::from_center_size(Vec2::ZERO, size);
        app.set_frame(0.5).spawn((field, RockfieldView::Rect(view)));
        assert_within(mean((0..40).map(|_| count_in(app.frames(1), view))), 2000., 0.03, size);
    }
}

#[test]
fn many_fields_and_many_views_each_keep_their_own_rocks() {
    let mut app = app();
    let view = |index: u8| screen_at(Vec2::X * 3000. * f32::from(index));
    let fields = [0..1, 1..2, 2..7].map(|views| {
        let all = RockfieldView::Union(
            views.clone().map(|index| RockfieldView::Rect(view(index))).collect(),
        );
        (app.spawn((scrolling(500), all)), views)
    });
    let rocks = app.set_frame(0.2).frames(100).placed::<Rock>();
    for (field, views) in fields {
        let own = || rocks.iter().filter(|(_, rock)| rock.field == field).map(|(at, _)| at.xy());
        assert!(own().all(|at| views.clone().any(|index| view(index).inflate(34.1).contains(at))));
        for index in views.clone() {
            assert_within(
                own().filter(|&at| view(index).contains(at)).count() as f64,
                500.,
                0.1,
                index,
            );
        }
    }
}

#[test]
fn a_passing_absurd_view_does_not_flood_the_field() {
    for (thin, frames_to_grow) in [
        (Vec2::new(640., 1.), 1u8),
        (Vec2::new(640., 1.), 60),
        (Vec2::new(4., 720.), 1),
        (Vec2::splat(30.), 9),
    ] {
        let (mut app, field) = app_and_field(Rockfield::new(200).with_seed(1));
        let view = |size| RockfieldView::Rect(Rect::from_center_size(Vec2::ZERO, size));
        app.insert(field, view(thin)).set_frame(0.5).frames(60).set_frame(1. / 60.);
        for frame in 1..=frames_to_grow {
            app.insert(
                field,
                view(thin.lerp(SCREEN, f32::from(frame) / f32::from(frames_to_grow))),
            )
            .update();
        }
        assert_within(mean_on_screen(&mut app, 9), 200., 0.25, thin);
    }
}

#[test]
fn rain_leans_in_the_wind() {
    let rain = Rockfield::new(99).with_heading(Vec3::NEG_Y, 400.0..=400.0).with_face_velocity(true);
    let (mut app, field) = app_and_field(rain.with_wind(Vec3::X * 300.));
    for heading in [Vec3::new(0.6, -0.8, 0.), Vec3::new(-0.6, -0.8, 0.)] {
        for drop in app.find::<With<Rock>>() {
            assert_near(*app.get::<Transform>(drop).right(), heading, 1e-5);
        }
        app.edit::<Rockfield>(field).wind.x = -300.;
        app.update();
    }
}

#[test]
fn a_new_parallax_leaves_a_persistent_fields_rocks_where_they_are() {
    let mut app = app();
    let still = Rockfield::from_density(1e-4).with_persistent(true).with_any_direction(0.0..=0.0);
    let field = app.spawn((still, RockfieldView::Rect(screen_at(Vec2::X * 9000.))));
    let before = snapshot(app.frames(2));
    app.edit::<Rockfield>(field).parallax = 0.3;
    assert!(before.len() > 90 && snapshot(app.frames(2)) == before);
}
