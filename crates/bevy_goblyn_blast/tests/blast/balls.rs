//! To every surface a chunk is a ball.

use super::*;

const RATES: [u32; 3] = [1, 60, 240];

fn ball(radius: f32) -> Blastable {
    Blastable::new(1).with_chunk_radius(radius)
}

/// The height at which a chunk comes to rest, if it is thrown straight up from `y` so as to `rise` by so much.
fn rest_height(app: &mut App, chunk: Blastable, y: f32, rise: f32) -> f32 {
    let velocity = Vec3::Y * (2. * 1800. * rise).sqrt();
    app.trigger(ClearChunks).trigger(ThrowChunks::at(Vec3::Y * y, chunk).with_velocity(velocity));
    settle(app.frames(1)).placed::<Resting>()[0].0.y
}

#[test]
fn a_chunk_lies_on_the_floor_once_it_has_cleared_it() {
    for kind in [BlastSpace::SideView, BlastSpace::YUp] {
        for hertz in RATES {
            let mut app = app_in(space(kind).with_floor(-20.));
            app.set_frame(1. / f64::from(hertz));
            // From above the floor, from within it, from half under it and from wholly under it.
            let cases = [
                (80., 0., -13.),
                (-18., 5.1, -13.),
                (-18., 4.9, -18.),
                (-23., 50., -13.),
                (-23., 9., -23.),
                (-40., 9., -40.),
            ];
            for (y, rise, expected) in cases {
                let height = rest_height(&mut app, ball(7.), y, rise);
                assert_eq!(height, expected, "from {y} by {rise} at {hertz} Hz");
            }
        }
    }
}

#[test]
fn a_chunk_that_lay_half_sunk_lies_on_the_floor_after_a_push() {
    let mut app = app_in(space(BlastSpace::SideView));
    assert_eq!(rest_height(&mut app, ball(7.), 0., 0.), 0.);
    let chunk = app.find::<With<Chunk>>()[0];
    app.trigger(PushChunk::new(chunk, Vec3::Y * 300.));
    assert_eq!(position(settle(&mut app), chunk).y, 7.);
}

#[test]
fn a_chunk_that_peaks_just_short_of_clearing_a_one_way_platform_falls_back() {
    for is_tile in [true, false] {
        let mut app = app_in(space(BlastSpace::SideView));
        let mut tiles = TileTerrain::new(Vec2::new(-16., 0.), 32.);
        tiles.set(IVec2::new(0, -1), TerrainTile::Solid);
        if is_tile {
            tiles.set(IVec2::new(0, 3), TerrainTile::OneWay);
        } else {
            app.spawn((TerrainBox::new(Vec3::new(32., 8., 0.)).with_one_way(true), at(0., 124.)));
        }
        app.insert_resource(tiles);
        // The platform's top is at 128, so the chunk clears it at 140.
        for (peak, expected) in [(139., 12.), (139.9, 12.), (140.2, 140.)] {
            let height = rest_height(&mut app, ball(12.), 20., peak - 20.);
            assert!((height - expected).abs() < 0.02, "{height} after a peak at {peak}");
        }
    }
}

#[test]
fn a_dart_with_only_an_inherited_speed_has_a_size_and_keeps_its_heading() {
    for kind in [BlastSpace::SideView, BlastSpace::Weightless2d] {
        let mut app = app_in(space(kind).with_gravity(0.).with_floor(-900.));
        let dart = Blastable::new(1).with_drag(12.).with_face_velocity(true).with_lifetime(60.);
        let velocity = Vec3::new(300., 400., 0.);
        app.trigger(ThrowChunks::at(Vec3::ZERO, dart).with_velocity(velocity)).frames(1200);
        let chunk = app.find::<With<Chunk>>()[0];
        assert_eq!(app.get::<Chunk>(chunk).radius, 5.);
        assert_near(app.get::<Transform>(chunk).rotation * Vec3::X, velocity / 500., 1e-3);
    }
}

#[test]
fn one_long_step_holds_every_bounce() {
    let mut app = app_in(space(BlastSpace::TopDown).with_gravity(16.));
    let chunk = throw(&mut app, Vec3::ZERO, ball(1.).with_bounce(0.5, 1.), blast())[0];
    app.edit::<Flight>(chunk).velocity = Vec3::new(10., 0., 8.);
    app.set_frame(100.).frames(1);
    let speeds: Vec<_> = landings(&mut app).iter().map(|landed| landed.speed).collect();
    assert_eq!(speeds, [8., 4., 2., 1., 0.5]);
    assert_eq!(position(&app, chunk), Vec3::X * 19.375);
}
