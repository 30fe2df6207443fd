//! Walls and hills.

use bevy::ecs::system::SystemParam;
use rubble_testkit::wild::{check, frame, number, vector};

use super::*;

const RADIUS: f32 = 4.;

/// Tiles of 32 units, with the last row at y = 0.
fn level(rows: &[&str]) -> TileTerrain {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 32.);
    for (y, row) in (0..).zip(rows.iter().rev()) {
        for (x, symbol) in (0..).zip(row.chars()) {
            let tile = match symbol {
                '#' => TerrainTile::Solid,
                '-' => TerrainTile::OneWay,
                '/' => TerrainTile::Slope { left: 0., right: 1. },
                '\\' => TerrainTile::Slope { left: 1., right: 0. },
                _ => TerrainTile::Empty,
            };
            tiles.set(IVec2::new(x, y), tile);
        }
    }
    tiles
}

fn room() -> TileTerrain {
    level(&[
        "############",
        "#          #",
        "#       ## #",
        "# ###      #",
        "#       -- #",
        "#  #       #",
        "#\\ #  /\\  /#",
        "############",
    ])
}

const MIDDLE: Vec3 = Vec3::new(190., 150., 0.);

fn app_on(in_space: BlastSpace, terrain: impl Resource) -> App {
    let mut app = app_in(space(in_space));
    app.insert_resource(terrain);
    app
}

fn balls(count: u32) -> Blastable {
    Blastable::new(count).with_chunk_radius(RADIUS)
}

fn burst(app: &mut App, at: Vec3, chunks: Blastable, speed: f32) -> Vec<Entity> {
    throw(app, at, chunks, Blast::new(at, 0.).with_launch(Launch::Radial).with_speed(speed))
}

fn resting_places(app: &mut App, chunks: &[Entity]) -> Vec<Vec3> {
    settle(app);
    chunks.iter().map(|&chunk| position(app, chunk)).collect()
}

/// The distance from a point to the room's surfaces, found without the plugin's geometry.
fn clearance(tiles: &TileTerrain, point: Vec2, with_platforms: bool) -> f32 {
    let cells =
        (-1..=1).flat_map(|y| (-1..=1).map(move |x| tiles.cell_at(point) + IVec2::new(x, y)));
    let distances = cells.flat_map(|cell| {
        let corner = tiles.cell_rect(cell).min;
        let tile = tiles.get(cell);
        (0..=320u16).filter_map(move |step| {
            let share = f32::from(step) / 320.;
            let (low, high) = match tile {
                TerrainTile::Solid => (0., 1.),
                TerrainTile::Slope { left, right } => (0., left.lerp(right, share)),
                TerrainTile::OneWay if with_platforms => (1., 1.),
                _ => return None,
            };
            let nearest = Vec2::new(share, ((point.y - corner.y) / 32.).clamp(low, high));
            Some(point.distance(corner + nearest * 32.))
        })
    });
    distances.fold(f32::INFINITY, f32::min)
}

#[test]
fn in_a_closed_room_every_fast_chunk_rests_on_a_surface_at_the_same_spot_at_any_rate() {
    for (bounce, drag) in [((0., 0.), 0.), ((0.5, 0.7), 0.), ((0.9, 1.), 0.), ((0.6, 0.9), 1.5)] {
        let [slow, fast] = [15., 240.].map(|hz| {
            let mut app = app_on(BlastSpace::SideView, room());
            let chunks = burst(
                &mut app,
                MIDDLE,
                balls(300).with_bounce(bounce.0, bounce.1).with_drag(drag),
                3000.,
            );
            resting_places(app.set_frame(1. / hz), &chunks)
        });
        assert_eq!(slow, fast);
        for place in slow.iter().map(|place| place.xy()) {
            assert!(Rect::new(32., 32., 352., 224.).contains(place), "{place}");
            assert!(clearance(&room(), place, false) > RADIUS - 0.01, "{place} is in a wall");
            // On a surface that is at most 50 degrees steep, a step down brings it at least 0.64 as much nearer.
            assert!(
                clearance(&room(), place - Vec2::Y, true) < RADIUS - 0.55,
                "{place} lies on nothing"
            );
        }
        assert_quiet();
    }
}

#[test]
fn flight_clear_of_a_terrain_is_free_flight() {
    let [free, swept] = [false, true].map(|has_terrain| {
        let mut app = app_in(space(BlastSpace::SideView));
        if has_terrain {
            app.insert_resource(room());
        }
        let chunks =
            burst(&mut app, Vec3::Y * 3000., balls(9).with_extra(balls(9).with_drag(2.)), 500.);
        app.frames(50);
        chunks.into_iter().map(|chunk| app.get::<Transform>(chunk)).collect::<Vec<_>>()
    });
    for (free, swept) in free.into_iter().zip(swept) {
        assert_near(swept.translation, free.translation, 0.02);
        assert_eq!(swept.rotation, free.rotation);
    }
}

#[test]
fn a_bounce_reports_its_normal_and_keeps_its_two_shares() {
    let mut app = app_on(BlastSpace::Weightless2d, level(&["   #", "   #", "   #"]));
    let aim = Blast::default()
        .with_speed(500.)
        .with_launch(Launch::Cone { direction: Vec3::new(4., 3., 0.), angle: 0. });
    let chunk = throw(&mut app, Vec3::new(52., 10., 7.), balls(1).with_bounce(0.5, 0.8), aim)[0];
    let landed = &landings(app.frames(7))[0];
    assert_near(landed.position, [92., 40., 7.], 0.01);
    assert_near(landed.normal * landed.speed, [-400., 0., 0.], 0.01);
    assert_near(app.get::<Flight>(chunk).velocity, [-200., 240., 0.], 0.01);

    for (in_space, normal) in [(BlastSpace::TopDown, Vec3::Z), (BlastSpace::SideView, Vec3::Y)] {
        let mut app = app_in(space(in_space));
        throw(&mut app, Vec3::ZERO, balls(1), blast());
        assert_eq!(landings(app.set_frame(9.).frames(1))[0].normal, normal);
    }
}

#[test]
fn a_platform_lets_chunks_up_and_catches_them_and_they_fall_when_it_goes() {
    let mut app = app_on(BlastSpace::SideView, level(&["---", "   ", "###"]));
    let chunks = throw(&mut app, Vec3::new(48., 40., 0.), balls(1), Blast::new(Vec3::X * 48., 0.));
    assert_near(resting_places(&mut app, &chunks)[0], [48., 96. + RADIUS, 0.], 0.01);
    let mut set = |x, y, tile| {
        app.world_mut().resource_mut::<TileTerrain>().set(IVec2::new(x, y), tile);
        let wakes = app.frames(1).count::<With<Flight>>() + landings(&mut app).len() > 0;
        let place = resting_places(&mut app, &chunks)[0];
        landings(&mut app);
        (wakes, place.y.round())
    };
    set(9, 9, TerrainTile::Solid);
    assert_eq!(set(0, 2, TerrainTile::Empty), (false, 100.));
    assert_eq!(set(1, 2, TerrainTile::Empty), (true, 36.));
    // It is buried, and comes out at the nearest side.
    assert_eq!(set(1, 1, TerrainTile::Slope { left: 0.5, right: 0.5 }), (true, 52.));
    assert_quiet();
}

#[test]
fn a_new_terrain_and_the_lack_of_one_each_take_the_chunks_over() {
    let mut app = app_in(space(BlastSpace::SideView).with_floor(70.));
    let chunks = burst(&mut app, Vec3::new(48., 200., 0.), balls(1), 0.);
    let mut rest_after = |change: &dyn Fn(&mut World)| {
        change(app.world_mut());
        resting_places(app.frames(1), &chunks)[0].y.round()
    };
    assert_eq!(rest_after(&|_| {}), 74.);
    assert_eq!(rest_after(&|world| world.insert_resource(level(&["###"]))), 36.);
    assert_eq!(rest_after(&|world| world.insert_resource(level(&["###"; 2]))), 68.);
    let lower_floor = |world: &mut World| {
        world.resource_mut::<BlastSettings>().floor = -50.;
        world.remove_resource::<TileTerrain>();
    };
    assert_eq!(rest_after(&lower_floor), -46.);
}

#[test]
fn a_chunk_that_starts_in_a_solid_is_moved_out_and_one_that_falls_out_is_despawned() {
    let mut app = app_on(BlastSpace::SideView, room());
    for start in [[28., 130.], [190., 30.], [100., 140.], [190., 226.], [215., 40.]] {
        let chunks = burst(&mut app, Vec2::from(start).extend(0.), balls(20), 300.);
        for place in resting_places(&mut app, &chunks) {
            assert!(
                Rect::new(32., 32., 352., 224.).contains(place.xy())
                    && clearance(&room(), place.xy(), false) > RADIUS - 0.01
            );
        }
    }
    let outside = burst(&mut app, Vec3::new(-500., 100., 0.), balls(20), 300.);
    assert!(outside.iter().all(|&chunk| app.frames(1).exists(chunk)));
    assert_eq!(app.frames(170).count::<With<Chunk>>(), 100);
}

#[test]
fn from_above_tiles_are_walls_that_stand_on_the_ground() {
    let mut app = app_on(BlastSpace::TopDown, level(&["#####", "#   #", "#   #", "#####"]));
    let at = Vec3::new(80., 64., 0.);
    let blast =
        Blast::new(at, 0.).with_launch(Launch::Radial).with_speed(3000.).with_min_angle(30.);
    let chunks = throw(&mut app, at, balls(200).with_bounce(0.5, 0.9), blast);
    let places = resting_places(app.set_frame(1. / 15.), &chunks);
    assert!(
        places.iter().all(|place| Rect::new(35.99, 35.99, 124.01, 92.01).contains(place.xy())),
        "{places:?}"
    );
}

fn in_metres(height: impl Fn(Vec2) -> f32) -> App {
    let mut app = app_on(
        BlastSpace::YUp,
        HeightTerrain::from_fn(Rect::new(-40., -40., 40., 40.), UVec2::splat(321), height),
    );
    app.world_mut().resource_mut::<BlastSettings>().gravity = 9.8;
    app
}

#[test]
fn on_hills_every_chunk_rests_on_the_ground_at_the_same_spot_at_any_rate() {
    let hills = |xz: Vec2| 3. * (xz.x / 2.).sin() * (xz.y / 3.).cos();
    let [slow, fast] = [15., 240.].map(|hz| {
        let mut app = in_metres(hills);
        let chunks = burst(
            &mut app,
            Vec3::Y,
            Blastable::new(200).with_chunk_radius(0.1).with_bounce(0.4, 0.6),
            12.,
        );
        resting_places(app.set_frame(1. / hz), &chunks)
    });
    assert_eq!(slow, fast);
    for place in slow {
        // On a slope of 50 degrees, a ball's centre is 1.56 radii above the ground under it.
        assert!(
            (0.085..0.17).contains(&(place.y - hills(place.xz()))),
            "{place}: {}",
            place.y - hills(place.xz())
        );
    }
}

#[test]
fn chunks_rest_on_50_degrees_slide_down_steeper_slopes_and_come_to_rest_in_a_gully() {
    let drop_on = |height: &dyn Fn(f32) -> f32| {
        let mut app = in_metres(|xz| height(xz.x));
        let chunks = burst(
            &mut app,
            Vec3::new(4., height(4.) + 0.5, 0.),
            Blastable::new(1).with_chunk_radius(0.1),
            0.,
        );
        let seconds = (0..600).find(|_| app.frames(1).count::<With<Resting>>() == 1).unwrap() / 60;
        (position(&app, chunks[0]).x, seconds)
    };
    let ramp = |degrees: f32| move |x: f32| x.max(0.) * degrees.to_radians().tan();
    assert!((drop_on(&ramp(49.9)).0 - 4.).abs() < 0.01);
    for degrees in [50.5, 70., 85.] {
        let (x, seconds) = drop_on(&ramp(degrees));
        assert!(x.abs() < 0.15 && seconds < 5, "{degrees}: {x} after {seconds} s");
    }
    assert!(drop_on(&|x| 3. * x.abs()).0.abs() < 0.15);
}

#[test]
fn a_blast_can_spare_what_is_behind_a_wall() {
    for (stops, survivors) in [(false, [false; 4]), (true, [false, false, true, false])] {
        let mut app = app_on(BlastSpace::SideView, level(&["      # ", "#     # ", "########"]));
        // All but the last have their feet on the floor, as the blast has. The last is a tile itself.
        let places = [(40., 32., 0.), (180., 32., 0.), (240., 32., 8.), (16., 48., 16.)];
        let victims = places
            .map(|(x, y, radius)| app.spawn((at(x, y), Blastable::new(0).with_radius(radius))));
        app.trigger(Blast::new(Vec3::new(100., 32., 0.), 400.).with_stops_at_walls(stops)).update();
        assert_eq!(victims.map(|victim| app.exists(victim)), survivors);
    }
}

#[test]
fn the_terrain_and_its_chunks_follow_an_origin_shift() {
    let offset = Vec3::new(-1024., 512., 0.);
    let [still, shifted] = [Vec3::ZERO, offset].map(|offset| {
        let mut app = app_on(BlastSpace::SideView, room());
        let chunks = burst(&mut app, MIDDLE, balls(100).with_bounce(0.3, 0.5), 500.);
        app.frames(30).move_roots(offset).trigger(ShiftOrigin::new(offset));
        resting_places(&mut app, &chunks)
    });
    let same = still
        .iter()
        .zip(shifted)
        .filter(|(still, shifted)| (**still + offset).distance(*shifted) < 0.1);
    assert!(same.count() >= 98);
}

#[test]
fn a_steered_chunk_goes_where_it_is_sent_but_not_through_a_wall() {
    let mut app = app_on(BlastSpace::Weightless2d, room());
    let chunk = burst(&mut app, Vec3::new(200., 208., 0.), balls(1), 0.)[0];
    for _ in 0..100 {
        app.edit::<Flight>(chunk).velocity = Vec3::X * 900.;
        app.update();
    }
    assert_near(position(&app, chunk), [352. - RADIUS, 208., 0.], 0.02);
}

#[test]
fn a_games_own_terrain_may_read_transforms_and_says_when_it_is_missing() {
    #[derive(Resource)]
    struct Lift(Entity);

    #[derive(SystemParam)]
    struct Platform<'w, 's>(Res<'w, Lift>, Query<'w, 's, Ref<'static, Transform>>);

    impl Terrain for Platform<'_, '_> {
        fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
            let top = self.1.get(self.0.0).ok()?.translation.y + radius;
            (to.y < top && to.y < from.y)
                .then(|| TerrainHit::new((from.y - top) / (from.y - to.y), Vec3::Y))
        }

        fn change(&self) -> TerrainChange {
            if self.1.get(self.0.0).is_ok_and(|lift| lift.is_changed()) {
                TerrainChange::Everywhere
            } else {
                TerrainChange::Nowhere
            }
        }
    }

    let mut app = app_with((TerrainPlugin::<Platform>::default(), GoblynBlastPlugin::default()));
    app.insert_resource(space(BlastSpace::SideView));
    let chunks = burst(&mut app, Vec3::ZERO, balls(1), 0.);
    assert_eq!(position(app.frames(9), chunks[0]), Vec3::ZERO);
    assert_logged_once("their terrain cannot be read");
    let lift = app.spawn(at(0., -50.));
    assert_near(resting_places(app.insert_resource(Lift(lift)), &chunks)[0], [0., -46., 0.], 0.01);
    assert_near(
        resting_places(app.insert(lift, at(0., -90.)).frames(1), &chunks)[0],
        [0., -86., 0.],
        0.01,
    );
}

#[test]
fn a_bad_terrain_is_named_once_and_ignored() {
    let hills = |side, samples, height| {
        HeightTerrain::from_fn(Rect::new(0., 0., side, 9.), UVec2::splat(samples), move |_| height)
    };
    let cases = [
        (hills(9., 1, 0.), "`samples` is [1, 1]"),
        (hills(9., u32::MAX, 0.), "`samples`"),
        (hills(0., 9, 0.), "`area` is 0 by 9"),
        (hills(9., 9, f32::NAN), "`height` is NaN"),
    ];
    for (terrain, text) in cases {
        let mut app = app_on(BlastSpace::YUp, terrain);
        let chunks = burst(&mut app, Vec3::Y * 200., balls(1), 0.);
        assert_eq!(resting_places(&mut app, &chunks)[0].y, 4.);
        assert_logged_once(text);
    }
    app_on(BlastSpace::SideView, hills(9., 9, 0.)).frames(3);
    assert_logged_once("it is 3D, but BlastSettings' `space` is SideView");
    app_on(BlastSpace::SideView, TileTerrain::new(Vec2::ZERO, 0.)).frames(3);
    assert_logged_once("`tile_size` is 0.0");
    room().set(IVec2::MIN, TerrainTile::Solid);
    assert_logged_once("`cell` is");
}

#[test]
fn no_launch_or_terrain_panics_hangs_or_spoils_a_transform() {
    let throws = (
        vector(0., 300.),
        vector(-1., 1.),
        vector(0., 900.),
        number(0., 9.),
        number(-1., 2.),
        frame(),
    );
    check(
        (0..5usize, number(0.1, 64.), proptest::collection::vec(throws, 5)),
        |(in_space, size, throws)| {
            let mut tiles = TileTerrain::new(Vec2::ZERO, size);
            for index in 0..99 {
                tiles.set(
                    IVec2::new(index * 7 % 11, index % 13 - 3),
                    room().get(IVec2::new(index % 12, index % 8)),
                );
            }
            let mut app = app_on(spaces::SPACES[in_space], tiles);
            let mut seen = 0;
            app.insert_resource(HeightTerrain::from_fn(
                Rect::new(0., 0., 9. * size, 300.),
                UVec2::splat(9),
                |xz| xz.x.sin() * size,
            ));
            for (at, direction, sizes, drag, scale, seconds) in throws {
                let chunks = Blastable::new(2)
                    .with_chunk_radius(sizes.x / 30.)
                    .with_outward_speed(0.0..=sizes.y)
                    .with_bounce(0.95, 1.);
                let blast = Blast::new(Vec3::ZERO, 999.)
                    .with_speed(sizes.z)
                    .with_rethrow(true)
                    .with_stops_at_walls(seen > 0);
                let blast = blast.with_launch(Launch::Cone { direction, angle: 120. });
                app.spawn((
                    Transform::from_translation(at),
                    chunks.with_drag(drag).with_gravity_scale(scale).with_face_velocity(true),
                ));
                app.trigger(blast).set_frame(seconds).frames(2);
                for chunk in app.find::<With<Chunk>>() {
                    assert!(app.get::<Transform>(chunk).is_finite());
                    seen += 1;
                }
            }
            seen > 0
        },
    );
}

fn floor_of_16() -> App {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 16.);
    for x in -20..20 {
        tiles.set(IVec2::new(x, -1), TerrainTile::Solid);
    }
    let mut app = app_in(space(BlastSpace::SideView));
    app.insert_resource(tiles);
    app
}

fn drop_at(app: &mut App, at: Vec3, chunk: Blastable) -> Entity {
    throw(app, at, chunk, Blast::new(at, 0.).with_speed(0.))[0]
}

fn fill(tiles: &mut TileTerrain, cells: &[(i32, i32)]) {
    for &cell in cells.iter() {
        tiles.set(cell.into(), TerrainTile::Solid);
    }
}

#[test]
fn a_buried_chunk_comes_out_on_its_own_side_of_the_floor_and_the_walls() {
    let heap = [(-1, 0), (0, 0), (1, 0), (0, 1)];
    let by_a_wall = (
        [(-1, 0), (-1, 1), (-1, 2), (-1, 3), (-1, 4)],
        [(0, 0), (1, 0), (2, 0), (0, 1), (0, 2), (0, 3)],
    );
    for (old, new, is_replaced) in
        [(&[][..], &heap[..], false), (&[], &heap, true), (&by_a_wall.0, &by_a_wall.1, false)]
    {
        let mut app = floor_of_16();
        fill(&mut app.world_mut().resource_mut(), old);
        let chunk =
            drop_at(&mut app, Vec3::new(8., 9., 0.), Blastable::new(1).with_chunk_radius(3.));
        if is_replaced {
            let other = floor_of_16().world().resource::<TileTerrain>().clone();
            settle(&mut app).insert_resource(other);
        }
        fill(&mut settle(&mut app).world_mut().resource_mut(), new);
        let at = position(settle(app.frames(2)), chunk);
        assert!(at.y > 2.9 && (old.is_empty() || at.x > 0.), "{at}");
    }
}

/// Level at 3 m for x above 0, and at 0 below that.
fn cliff() -> App {
    let hills = HeightTerrain::from_fn(Rect::new(-20., -20., 20., 20.), UVec2::splat(81), |xz| {
        if xz.x >= 0. { 3. } else { 0. }
    });
    let mut app = app_in(space(BlastSpace::YUp).with_gravity(9.8));
    app.insert_resource(hills);
    app
}

#[test]
fn chunks_from_a_cliffs_face_come_out_sideways() {
    for x in [-0.33, -0.2, 0.1] {
        let mut app = cliff();
        let at = Vec3::new(x, 1., 0.);
        for spark in burst(&mut app, at, Blastable::new(20).with_chunk_radius(0.05), 2.) {
            let now = position(app.set_frame(1e-3).frames(1), spark);
            assert!(now.x < -0.3 && (now.y - 1.).abs() < 0.2, "{now}");
        }
    }
}

#[test]
fn a_steered_chunk_stays_under_the_hills_and_is_lost_below_them() {
    for steers_position in [false, true] {
        let mut app = cliff();
        let chunk =
            drop_at(&mut app, Vec3::new(21., 1., 0.), Blastable::new(1).with_chunk_radius(0.1));
        for _ in 0..240 {
            if let Some(mut flight) = app.world_mut().get_mut::<Flight>(chunk) {
                assert!(flight.position.z < 1.01);
                flight.velocity.x -= 1.;
                flight.position.x -= f32::from(steers_position) * 0.1;
            }
            app.update();
        }
        assert!(!app.exists(chunk));
    }
}

#[test]
fn a_platform_lifts_no_chunk_that_comes_from_below_but_holds_one_that_starts_on_it() {
    let mut app = floor_of_16();
    for x in -3..3 {
        app.world_mut().resource_mut::<TileTerrain>().set(IVec2::new(x, 3), TerrainTile::OneWay);
    }
    let ball = Blastable::new(1).with_chunk_radius(12.);
    let start = Vec3::Y * 15.;
    // It peaks at y = 65, one unit above the platform.
    let rising = throw(
        &mut app,
        start,
        ball.clone(),
        Blast::new(start, 0.).with_speed((2. * 1800. * 50_f32).sqrt()),
    )[0];
    let standing = drop_at(&mut app, Vec3::Y * 64., ball);
    settle(&mut app);
    assert_near(position(&app, rising), Vec3::Y * 12., 0.1);
    assert_near(position(&app, standing), Vec3::Y * 76., 0.1);
}

#[test]
fn a_bad_flight_never_reaches_a_transform_among_many() {
    let mut app = floor_of_16();
    let chunks = burst(&mut app, Vec3::Y * 99., balls(64), 9.);
    app.frames(1).edit::<Flight>(chunks[9]).position.x = f32::NAN;
    assert!(position(app.frames(2), chunks[9]).is_finite());
    assert_logged_once("Flight removed");
}

#[test]
fn a_lifted_chunk_stays_when_the_same_terrain_is_put_back_and_falls_when_another_is() {
    let mut app = floor_of_16();
    let chunk = drop_at(&mut app, Vec3::Y * 9., balls(1));
    settle(&mut app).edit::<Transform>(chunk).translation.y = 50.;
    let mut copy = app.world().resource::<TileTerrain>().clone();
    assert_eq!(position(app.insert_resource(copy.clone()).frames(9), chunk).y, 50.);
    fill(&mut copy, &[(-90, 0), (90, 9)]);
    assert_eq!(position(app.insert_resource(copy).frames(9), chunk).y, 50.);
    assert!(position(app.insert_resource(room()).frames(30), chunk).y < 49.);
}

#[test]
fn darts_and_squares_come_to_rest_on_their_sides() {
    let mut slope = TileTerrain::new(Vec2::splat(-5000.), 10_000.);
    slope.set(IVec2::ZERO, TerrainTile::Slope { left: 0.3, right: 0.7 });
    let mut on_slope = app_in(space(BlastSpace::SideView));
    on_slope.insert_resource(slope);
    let worlds = [
        (on_slope, Vec3::new(-0.4, 1., 0.).normalize()),
        (floor_of_16(), Vec3::Y),
        (app_in(space(BlastSpace::YUp)), Vec3::Y),
    ];
    for (mut app, up) in worlds {
        let has_terrain = app.world().contains_resource::<TileTerrain>();
        let darts = burst(
            &mut app,
            Vec3::Y * 99.,
            balls(20).with_face_velocity(true).with_bounce(0.3, 0.2),
            99.,
        );
        let squares = burst(&mut app, Vec3::Y * 99., Blastable::from_grid(default()), 99.);
        settle(&mut app);
        assert!(darts.iter().all(|&dart| app.get::<Transform>(dart).right().dot(up).abs() < 1e-3));
        for pose in
            squares.iter().filter(|_| has_terrain).map(|&square| app.get::<Transform>(square))
        {
            assert!(pose.right().dot(up).abs().max(pose.up().dot(up).abs()) > 0.9999);
        }
    }
}

#[test]
fn a_dart_that_has_all_but_stopped_keeps_its_heading() {
    for mut app in [
        floor_of_16(),
        app_in(space(BlastSpace::SideView)),
        app(),
        app_in(space(BlastSpace::Weightless3d)),
    ] {
        let darts = balls(30)
            .with_face_velocity(true)
            .with_drag(12.)
            .with_gravity_scale(0.)
            .with_lifetime(99.);
        let darts = burst(&mut app, Vec3::Y * 999., darts.with_height(99.), 600.);
        let headings = |app: &mut App| {
            darts.iter().map(|&dart| *app.get::<Transform>(dart).right()).collect::<Vec<_>>()
        };
        for (first, last) in headings(app.frames(1)).into_iter().zip(headings(app.frames(900))) {
            assert_near(last, first, 0.02);
        }
    }
}

#[test]
fn a_wall_shields_a_large_victim_behind_it_but_not_one_that_is_the_wall() {
    for (x, radius, dies) in [(28., 40., false), (8., 8., true), (8., 0., true), (-12., 40., true)]
    {
        let mut app = floor_of_16();
        fill(&mut app.world_mut().resource_mut(), &[(0, 0), (0, 1), (0, 2), (0, 3), (0, 4)]);
        let victim = app.spawn((Blastable::new(1).with_radius(radius), at(x, 24.)));
        app.trigger(Blast::new(Vec3::new(-60., 24., 0.), 200.).with_stops_at_walls(true)).update();
        assert_eq!(!app.exists(victim), dies, "{x}, {radius}");
    }
}

#[test]
fn a_terrain_takes_the_floors_place() {
    let mut app = floor_of_16();
    app.insert_resource(space(BlastSpace::SideView).with_floor(50.));
    let chunk = drop_at(&mut app, Vec3::Y * 99., balls(1));
    assert_near(position(settle(&mut app), chunk), Vec3::Y * RADIUS, 0.1);
}
