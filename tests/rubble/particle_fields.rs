//! Fields of particles. Those that draw need a Vulkan driver.

use bevy::camera::{RenderTarget, Viewport, visibility::RenderLayers};

use super::{
    studio::{SIZE, Studio, difference_where_lit, light},
    *,
};

/// How much light each of the `specks` adds to a pixel.
const FAINT: f32 = 0.1;

/// Faint squares, whose light adds up to their number.
pub fn specks(studio: &mut Studio) -> Look {
    Look::images([studio.add(Image::default())])
        .with_additive(true)
        .with_tint(LinearRgba::gray(FAINT))
}

fn studio() -> Studio {
    let mut studio = Studio::new((), ());
    studio.app.insert_resource(ClearColor(Color::BLACK));
    studio
}

fn stars(count: u32) -> Rockfield {
    Rockfield::new(count).with_radius(1.0..=1.0).with_particles(true)
}

/// The number of specks in view, if each is this many `pixels` across.
fn seen(studio: &mut Studio, pixels: f32) -> f64 {
    (light(&studio.shoot()).x / FAINT / (pixels * pixels)).into()
}

fn zoom(studio: &mut Studio, scale: f32) {
    studio.app.insert(
        studio.camera,
        Projection::from(OrthographicProjection { scale, ..OrthographicProjection::default_2d() }),
    );
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_count_in_view_holds_while_the_camera_scrolls_jumps_and_zooms_in_gusts() {
    let mut studio = studio();
    let look = specks(&mut studio);
    let field = studio.app.spawn((stars(12_000).with_parallax(0.4).with_depth(-3.0..=-1.0), look));
    for (round, step) in [0., 7., -900., 1e5, 3.].into_iter().enumerate() {
        studio.app.edit::<Rockfield>(field).wind = Vec3::new(500. * round as f32, -300., 0.);
        studio.app.edit::<Transform>(studio.camera).translation += Vec3::new(step, -step / 2., 0.);
        assert_within(seen(&mut studio, 2.), 12_000., 0.02, format!("after a step of {step}"));
    }
    zoom(&mut studio, 0.7);
    studio.app.set_frame(0.2).frames(4);
    assert_within(seen(&mut studio, 2. / 0.7), 12_000., 0.02, "zoomed in");

    studio.app.edit::<Rockfield>(field).set_density(0.05);
    studio.app.set_frame(0.2).frames(4);
    zoom(&mut studio, 1.25);
    assert_within(seen(&mut studio, 1.6), 0.05 * 600. * 450., 0.02, "zoomed out at once");
    assert_eq!(studio.app.count::<With<Rock>>(), 0);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn any_camera_on_its_layers_sees_it_but_a_rectangle_bounds_it() {
    let mut studio = studio();
    let look = specks(&mut studio);
    let field = studio.app.spawn((stars(8000), look));
    let half = UVec2::new(SIZE.x / 2, SIZE.y);
    let viewport = |x| {
        Some(Viewport { physical_position: UVec2::new(x, 0), physical_size: half, ..default() })
    };
    studio.app.edit::<Camera>(studio.camera).viewport = viewport(0);
    let target = studio.app.get::<RenderTarget>(studio.camera);
    let camera = Camera { order: 1, viewport: viewport(half.x), ..default() };
    let second = studio.app.spawn((Camera2d, camera, target, Transform::from_xyz(-7e4, 300., 0.)));
    studio.app.set_frame(0.2).frames(5);
    assert_within(seen(&mut studio, 2.), 16_000., 0.02, "two cameras");

    studio.app.insert(second, RenderLayers::layer(1));
    assert_within(seen(&mut studio, 2.), 8000., 0.02, "one on another layer");
    studio.app.insert(field, Visibility::Hidden);
    assert_eq!(seen(&mut studio, 2.), 0.);

    let patch = RockfieldView::Rect(Rect::new(-100., -150., 100., 150.));
    studio
        .app
        .insert(field, (Visibility::Visible, RockfieldView::Union(vec![patch.clone(), patch])));
    studio.app.set_frame(0.2).frames(5);
    // With the margin of 1.42 radii.
    assert_within(seen(&mut studio, 2.), 8000. * 202.84 * 302.84 / 6e4, 0.02, "a rectangle");
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn kinds_share_it_by_weight_with_their_own_looks_and_radii() {
    let mut studio = studio();
    let look = specks(&mut studio);
    let kinds = [
        RockKind::new(3.).with_look(look.clone().with_tint(LinearRgba::rgb(FAINT, 0., 0.))),
        RockKind::new(1.)
            .with_look(look.with_tint(LinearRgba::rgb(0., 0., FAINT)))
            .with_radius(1.0..=2.0),
    ];
    studio.app.spawn(stars(16_000).with_kinds(kinds));
    let light = light(&studio.shoot_still()) / FAINT / 4.;
    assert_within(light.x.into(), 12_000., 0.02, "red");
    // The mean square of a radius from 1 to 2 is 7/3.
    assert_within(light.z.into(), 4000. * 7. / 3., 0.03, "blue");
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn it_moves_exactly_after_a_day_and_far_out_and_follows_a_shift() {
    let mut studio = studio();
    let rain =
        stars(300).with_radius(4.0..=9.0).with_spin(0.0..=0.0).with_heading(Vec3::X, 600.0..=600.0);
    let field = studio.app.spawn((rain.with_wind(Vec3::Y * 120.), Look::glow()));
    studio.app.frames(3).edit::<RockfieldState>(field).set_clock(86_400.);
    studio.app.edit::<Transform>(studio.camera).translation = Vec3::new(1e5, -1e5, 0.);
    let first = studio.shoot();
    // A camera that keeps pace sees a still picture.
    for _ in 0..3 {
        studio.app.edit::<Transform>(studio.camera).translation += Vec3::new(10., 2., 0.);
        assert!(difference_where_lit(&first, &studio.shoot(), 5000) < 0.001);
    }
    let offset = Vec3::new(-1e5, 1e5, 0.);
    studio.app.move_roots(offset).trigger(ShiftOrigin::new(offset));
    assert!(difference_where_lit(&first, &studio.shoot_still(), 5000) < 0.001);
    assert!(difference_where_lit(&first, &studio.shoot(), 5000) > 0.5);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_new_count_grows_in_around_the_rocks_that_are_there() {
    let mut studio = studio();
    let look = specks(&mut studio);
    let still =
        stars(500).with_radius(3.0..=3.0).with_spin(0.0..=0.0).with_any_direction(0.0..=0.0);
    let field = studio.app.spawn((still, look));
    let before = studio.shoot_still();
    studio.app.edit::<Rockfield>(field).set_count(1500);
    assert!(difference_where_lit(&before, &studio.shoot(), 5000) < 0.1);
    studio.app.frames(30);
    assert_within(seen(&mut studio, 6.), 1500., 0.05, "grown");
    assert_quiet();
}

#[test]
fn what_needs_entities_is_refused_by_name() {
    for (setting, field) in [
        ("zones", stars(9).with_zones([Zone::ring(Vec3::ZERO, 1., 2.)])),
        ("elsewhere", stars(9).with_elsewhere(0.5)),
        ("persistent", Rockfield::from_density(1.).with_particles(true).with_persistent(true)),
        ("no_overlap", stars(9).with_no_overlap(true)),
        ("refill", stars(9).with_refill(true)),
        ("clear_zone", stars(9).with_clear_zone(Vec3::ZERO, 1.)),
        ("prewarm", stars(9).with_prewarm(false)),
    ] {
        let error = field.validate().unwrap_err();
        assert!(error.setting == setting && error.to_string().contains("`particles`"), "{error}");
    }
    let mut app = app_with(both());
    let view = RockfieldView::Rect(SCREEN);
    app.spawn((stars(9), view.clone(), Orbit::new(Vec3::ZERO, 1.)));
    app.frames(3);
    assert_logged_once("`Orbit`");
    app.spawn((stars(9), view.clone(), BlastableRocks, Blastable::new(3)));
    app.frames(3);
    assert_logged_once("its `particles` must be false");
    app.spawn((Rockfield::from_density(9.).with_particles(true), view));
    app.frames(3);
    assert_logged_once("at most 2000000");
}

#[test]
fn switching_replaces_its_rocks_and_leaves_other_fields_alone() {
    let play = |particles: bool| {
        let mut app = app_with(both());
        let view = RockfieldView::Rect(SCREEN);
        let switched = app.spawn((stars(50).with_particles(particles), view.clone()));
        let other = app.spawn((Rockfield::new(20), view));
        let rocks = app.frames(30).placed::<Rock>();
        let others: Vec<_> = rocks
            .iter()
            .filter(|(_, rock)| rock.field == other)
            .map(|(at, _)| at.x.to_bits())
            .collect();
        assert_eq!(others.len() == rocks.len(), particles);

        app.edit::<Rockfield>(switched).particles = !particles;
        let now = app.frames(2).placed::<Rock>();
        assert_eq!(now.iter().filter(|(_, rock)| rock.field == switched).count() > 25, particles);
        others.into_iter().collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(play(true), play(false));
    assert_quiet();
}
