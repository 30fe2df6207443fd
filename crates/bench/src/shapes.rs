//! Awkward worlds of rocks, each against an easy twin.

use bevy::prelude::*;
use bevy_rockfield::prelude::*;

use crate::{THINGS, report, scenes::*, time};

const ROUNDS: usize = 11;

/// A step of a world that has run for five minutes, for each of its rocks.
fn rocks(fields: u32, views: u32) -> impl FnMut() -> f64 {
    let mut app = rock_app();
    let size = VIEW / (views as f32).sqrt();
    let view = |index: u32| {
        let center = UVec2::new(index % 10, index / 10).as_vec2() * size * 2.;
        RockfieldView::Rect(Rect::from_center_size(center, size))
    };
    for seed in 0..fields {
        let field = Rockfield::new(THINGS / fields / views).with_seed(seed.into());
        app.world_mut().spawn((field, RockfieldView::Union((0..views).map(view).collect())));
    }
    age(&mut app);
    move || time(8 * count::<Rock>(&mut app), || steps(&mut app, 8))
}

/// A run of a system that makes 20,000 short casts among as many pebbles, and the rocks of an `other` field.
fn casts(other: Option<(Rockfield, Vec2)>) -> impl FnMut() -> f64 {
    const COUNT: u32 = 20_000;
    let mut app = rock_app();
    for (field, center) in
        [(Rockfield::new(COUNT).with_radius(0.5..=2.0), Vec2::ZERO)].into_iter().chain(other)
    {
        app.world_mut()
            .spawn((field.with_seed(1), RockfieldView::Rect(Rect::from_center_size(center, VIEW))));
    }
    steps(&mut app, 60);
    let cast = app.register_system(|rocks: RockQuery| {
        let starts = (0..COUNT).map(|index| spread(index).translation);
        starts.filter_map(|from| rocks.cast(from, from + Vec3::new(12., 9., 0.), 1.)).count()
    });
    move || time(COUNT, || _ = std::hint::black_box(app.world_mut().run_system(cast)))
}

/// A whole step of a 3D camera's 2,600 rocks: in a thin belt, or all round it.
fn ranged(is_belt: bool) -> impl FnMut() -> f64 {
    let shape =
        ZoneShape::Ring { center: Vec3::ZERO, inner: 400., outer: 500., thickness: Some(20.) };
    let field = match is_belt {
        true => Rockfield::from_density(4.6e-4).with_zones([Zone::new(shape)]).with_elsewhere(0.),
        false => Rockfield::from_density(3.6e-7),
    };
    let mut app = rock_app();
    app.world_mut().spawn((Camera3d::default(), Transform::from_xyz(450., 0., 0.)));
    app.world_mut().spawn(
        field.with_radius(1.0..=2.0).with_any_direction(0.0..=5.0).with_range(1200.).with_seed(1),
    );
    steps(&mut app, 60);
    move || time(8 * count::<Rock>(&mut app), || steps(&mut app, 8))
}

fn field_step(field: Rockfield, view: Vec2, orbit: Option<Orbit>) -> impl FnMut() -> f64 {
    let mut app = rock_app();
    let mut field = app
        .world_mut()
        .spawn((field.with_seed(1), RockfieldView::Rect(Rect::from_center_size(Vec2::ZERO, view))));
    if let Some(orbit) = orbit {
        field.insert(orbit);
    }
    steps(&mut app, 60);
    move || time(8 * count::<Rock>(&mut app), || steps(&mut app, 8))
}

fn small_zones(zones: u32) -> impl FnMut() -> f64 {
    let zones = (0..zones).map(|index| Zone::disc(spread(index).translation, 60.).with_share(0.));
    field_step(Rockfield::new(THINGS).with_zones(zones), VIEW, None)
}

fn belt(width: f32) -> impl FnMut() -> f64 {
    let belt = Rockfield::from_density(2e-4)
        .with_zones([Zone::ring(Vec3::ZERO, 850., 2000.)])
        .with_elsewhere(0.);
    field_step(belt.with_persistent(true), Vec2::splat(width), None)
}

pub fn measure() {
    use_threads(1);
    let large = Rockfield::new(12).with_radius(500.0..=600.0);
    let fast = Rockfield::new(30).with_any_direction(20_000.0..=30_000.0);
    let clearing = Zone::disc(Vec3::ZERO, 1000.).with_share(0.).with_edge(300.);
    let persistent =
        Rockfield::from_density(THINGS as f32 / VIEW.element_product()).with_persistent(true);
    let orbit = Some(Orbit::new(Vec3::ZERO, 0.02));
    report(
        ROUNDS,
        &mut [
            ("casts among 20,000 pebbles", &mut casts(None)),
            ("casts, with 12 large rocks", &mut casts(Some((large, Vec2::ZERO)))),
            ("casts, with 30 fast rocks", &mut casts(Some((fast, Vec2::ZERO)))),
            ("casts, with a far view", &mut casts(Some((Rockfield::new(30), Vec2::splat(1e6))))),
            ("one field", &mut rocks(1, 1)),
            ("1,000 fields", &mut rocks(1000, 1)),
            ("100 views", &mut rocks(1, 100)),
            ("a field that orbits", &mut field_step(Rockfield::new(THINGS), VIEW, orbit)),
            (
                "a persistent field with a zone",
                &mut field_step(persistent.with_zones([clearing]), VIEW, None),
            ),
            ("two small zones", &mut small_zones(2)),
            ("200 small zones", &mut small_zones(200)),
            ("a thin 3D belt", &mut ranged(true)),
            ("as many 3D rocks all round", &mut ranged(false)),
            ("a belt", &mut belt(4200.)),
            ("a belt in a view 20 times as wide", &mut belt(84_000.)),
        ],
    );
}
