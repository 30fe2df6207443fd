//! `TerrainBox`, still and moving.

use super::*;

const RADIUS: f32 = 4.;

fn ball(bounce: f32) -> Blastable {
    Blastable::new(1).with_chunk_radius(RADIUS).with_bounce(bounce, 1.)
}

fn put(app: &mut App, point: Vec3, bounce: f32) -> Entity {
    throw(app, point, ball(bounce), Blast::new(point, 0.).with_speed(0.))[0]
}

fn slab(width: f32, height: f32) -> TerrainBox {
    TerrainBox::new(Vec3::new(width, height, width))
}

/// Runs `frames`, in each of which `solid` first moves by `step`.
fn drive(app: &mut App, solid: Entity, step: Vec3, frames: u32) {
    for _ in 0..frames {
        app.edit::<Transform>(solid).translation += step;
        app.update();
    }
}

fn tiled_floor() -> TileTerrain {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 16.);
    for x in -200..200 {
        tiles.set(IVec2::new(x, -1), TerrainTile::Solid);
    }
    tiles
}

#[test]
fn a_box_stands_on_the_floor_names_itself_and_drops_its_chunks_when_it_goes() {
    for kind in [BlastSpace::SideView, BlastSpace::YUp] {
        let mut app = app_in(space(kind).with_floor(-50.));
        let parent = app.spawn(at(0., 40.).with_scale(Vec3::new(-2., 2., 2.)));
        let [table, _] =
            [0., 900.].map(|x| app.spawn((slab(50., 10.), at(x, 0.), ChildOf(parent))));
        let [on, beside] = [45., 60.].map(|x| put(&mut app, Vec3::new(x, 200., 0.), 0.));
        let mut surfaces = Vec::new();
        while app.frames(1).count::<With<Flight>>() > 0 || surfaces.len() < 2 {
            surfaces.extend(landings(&mut app).iter().map(|it| (it.entity, it.surface)));
        }
        assert_eq!(surfaces, [(on, Some(table)), (beside, None)]);
        assert_near(position(&app, on), [45., 54., 0.], 0.02);
        assert_near(position(&app, beside), [60., -46., 0.], 1e-3);

        app.world_mut().despawn(table);
        assert_near(position(settle(app.frames(1)), on), [45., -46., 0.], 1e-3);
        assert_quiet();
    }
}

#[test]
fn the_last_box_drops_its_chunks_on_their_own_floors() {
    let mut app = app_in(space(BlastSpace::SideView));
    let table = app.spawn((slab(50., 10.), at(0., 100.)));
    app.trigger(ThrowChunks::at(Vec3::Y * 200., ball(0.)).with_floor(30.));
    settle(app.frames(1)).world_mut().despawn(table);
    assert_near(settle(app.frames(1)).placed::<Resting>()[0].0, [0., 34., 0.], 1e-3);
    assert_quiet();
}

#[test]
fn a_room_of_turned_boxes_keeps_every_chunk_in_every_space() {
    use BlastSpace::*;
    for kind in [TopDown, SideView, YUp, Weightless2d, Weightless3d] {
        let mut app =
            app_in(space(kind).with_floor(if matches!(kind, SideView | YUp) { -1e4 } else { 0. }));
        let is_3d = matches!(kind, YUp | Weightless3d);
        let turn = Quat::from_rotation_z(0.3) * Quat::from_rotation_y(if is_3d { 0.5 } else { 0. });
        let room = app.spawn(Transform::from_rotation(turn));
        for way in
            Vec3::AXES.into_iter().take(2 + usize::from(is_3d)).flat_map(|axis| [axis, -axis])
        {
            app.spawn((
                TerrainBox::new(220. - 219.9 * way.abs()),
                Transform::from_translation(way * 100.),
                ChildOf(room),
            ));
        }
        let chunks = Blastable::new(200)
            .with_chunk_radius(RADIUS)
            .with_bounce(0.7, 0.8)
            .with_outward_speed(100.0..=9000.0)
            .with_lifetime(99.);
        throw(&mut app, Vec3::ZERO, chunks, Blast::default().with_speed(0.));
        let flying = app.frames(300).placed::<Flight>();
        let resting = app.placed::<Resting>();
        let seen =
            |(at, flight): (Vec3, Flight)| if kind == TopDown { flight.position } else { at };
        let all: Vec<_> =
            flying.into_iter().map(seen).chain(resting.into_iter().map(|(at, _)| at)).collect();
        let furthest = all
            .iter()
            .map(|&at| (turn.inverse() * at * Vec3::ONE.with_z(is_3d.into())).abs().max_element())
            .fold(0., f32::max);
        assert!(all.len() == 200 && (90.0..96.).contains(&furthest), "{kind:?}: {furthest}");
    }
}

#[test]
fn a_one_way_box_is_passed_from_below() {
    let mut app = app_in(space(BlastSpace::SideView));
    app.spawn((slab(50., 10.).with_one_way(true), at(0., 100.)));
    app.trigger(ThrowChunks::at(Vec3::Y, ball(0.)).with_velocity(Vec3::Y * 900.));
    assert_near(settle(app.frames(1)).placed::<Resting>()[0].0, [0., 109., 0.], 0.02);
}

#[test]
fn a_fast_thin_wall_bats_a_chunk_by_their_relative_velocity() {
    for hz in [10., 60., 240.] {
        let mut app = app_in(space(BlastSpace::Weightless2d));
        let wall = app.set_frame(1. / hz).spawn((slab(0.01, 400.), at(-777., 0.)));
        let chunk = put(&mut app, Vec3::ZERO, 0.5);
        drive(&mut app, wall, Vec3::X * 20_000. / hz as f32, hz as u32 / 10 * 3);
        assert_near(app.get::<Flight>(chunk).velocity, [30_000., 0., 0.], 5.);
        let hit_at = (777. - RADIUS) / 20_000.;
        assert_near(position(&app, chunk), [30_000. * (0.3 - hit_at), 0., 0.], 3.);
    }
}

#[test]
fn a_wall_sweeps_resting_chunks_before_it_along_the_floor_and_up_a_slope() {
    let mut tiles = tiled_floor();
    tiles.set(IVec2::new(5, 0), TerrainTile::Slope { left: 0., right: 0.5 });
    tiles.set(IVec2::new(6, 0), TerrainTile::Slope { left: 0.5, right: 0. });
    for (kind, tiles, step) in [
        (BlastSpace::SideView, Some(tiles), 3.),
        (BlastSpace::SideView, None, 300.),
        (BlastSpace::TopDown, None, 3.),
    ] {
        let mut app = app_in(space(kind));
        if let Some(tiles) = tiles {
            app.insert_resource(tiles);
        }
        let wall = app.spawn((slab(0.1, 400.), at(-50., 0.)));
        let chunks = [0., 20., 40.].map(|x| put(&mut app, Vec3::new(x, 9., 0.), 0.));
        settle(&mut app);
        for _ in 0..(900. / step) as u32 {
            drive(&mut app, wall, Vec3::X * step, 1);
            let front = position(&app, wall).x + RADIUS;
            assert!(
                chunks
                    .iter()
                    .all(|&it| position(&app, it).x >= front - 0.05 && position(&app, it).y >= 0.),
                "{kind:?} at {front}"
            );
        }
    }
}

#[test]
fn riders_neither_lag_nor_drift_on_a_lift_that_turns() {
    let mut app = app_in(space(BlastSpace::YUp));
    let lift = app.spawn((slab(200., 10.), at(5000., 500.)));
    let chunk = put(&mut app, Vec3::new(5070., 520., 30.), 0.);
    let seat = |app: &App| {
        app.get::<Transform>(lift).compute_affine().inverse()
            * app.get::<Transform>(chunk).compute_affine()
    };
    let first = seat(settle(&mut app));
    for frame in 1..=5000u16 {
        let time = f32::from(frame) / 60.;
        app.insert(
            lift,
            at(5000. + 0.37 * time, 500. + 400. * ops::sin(9. * time))
                .with_rotation(Quat::from_rotation_y(2. * time)),
        )
        .update();
        assert!(seat(&app).abs_diff_eq(first, 0.01), "frame {frame}: {}", seat(&app));
    }
    assert_eq!(app.count::<With<Resting>>(), 1);
}

#[test]
fn a_chunk_lands_on_a_rising_lift_and_falls_off_one_that_tips() {
    let mut app = app_in(space(BlastSpace::SideView));
    let lift = app.spawn((slab(200., 10.), at(0., 100.)));
    let chunk = put(&mut app, Vec3::Y * 400., 0.4);
    drive(&mut app, lift, Vec3::Y * 5., 200);
    assert_near(position(&app, chunk) - position(&app, lift), [0., 9., 0.], 0.02);
    assert_eq!(app.count::<With<Resting>>(), 1);
    for _ in 0..200 {
        app.edit::<Transform>(lift).rotate_z(0.007);
        app.update();
    }
    assert_eq!(position(settle(&mut app), chunk).y, RADIUS);
}

#[test]
fn a_press_squeezes_nothing_through_the_floor() {
    for (floor, step) in [0, 1, 2].into_iter().flat_map(|floor| [(floor, 0.5), (floor, 50.)]) {
        let mut app =
            app_in(space(BlastSpace::SideView).with_floor(if floor == 2 { -900. } else { 0. }));
        match floor {
            1 => _ = app.insert_resource(tiled_floor()),
            2 => _ = app.spawn((slab(9000., 1.), at(0., -0.5))),
            _ => {}
        }
        let press = app.spawn((slab(300., 40.), at(0., 220.)));
        let spray = Blastable::new(60)
            .with_chunk_radius(RADIUS)
            .with_bounce(0.9, 0.5)
            .with_outward_speed(0.0..=300.0);
        throw(&mut app, Vec3::Y * 60., spray, Blast::default().with_speed(0.));
        let mut fewest_under = 60;
        for way in [-1., 0., 1.].into_iter().flat_map(|way| vec![way; (200. / step) as usize]) {
            drive(&mut app, press, Vec3::Y * way * step, 1);
            // Its corners may knock a few past the ends of the floor.
            let near: Vec<_> =
                app.placed::<Chunk>().into_iter().filter(|(at, _)| at.x.abs() < 3000.).collect();
            assert!(near.iter().all(|(at, _)| at.y >= 0.), "floor {floor}, step {step}");
            fewest_under =
                near.iter().filter(|(at, _)| at.x.abs() < 150.).count().min(fewest_under);
        }
        assert!(fewest_under > 5, "{fewest_under}");
    }
}

#[test]
fn a_box_that_jumps_takes_its_riders_and_hits_nothing_on_the_way() {
    let jumps: [fn(&mut App, Entity); 3] = [
        |app, lift| _ = app.insert(lift, slab(100., 10.)),
        |app, _| _ = app.set_frame(0.),
        |app, _| _ = app.trigger(ShiftOrigin::new(Vec3::ZERO)),
    ];
    for jump in jumps {
        let mut app = app_in(space(BlastSpace::SideView));
        let lift = app.spawn((slab(100., 10.), at(0., 3.)));
        let [rider, bystander] = [0., 300.].map(|x| put(&mut app, Vec3::new(x, 30., 0.), 0.));
        jump(settle(&mut app), lift);
        drive(&mut app, lift, Vec3::X * 600., 1);
        assert_near(position(&app, rider), [600., 12., 0.], 0.02);
        assert_eq!(
            (position(&app, bystander), app.count::<With<Resting>>()),
            (Vec3::new(300., RADIUS, 0.), 2)
        );
    }
}

#[test]
fn riders_follow_a_shift_of_the_origin() {
    let mut app = app_in(space(BlastSpace::SideView));
    let lift = app.spawn((slab(100., 10.), at(0., 50.)));
    let rider = put(&mut app, Vec3::Y * 70., 0.);
    let offset = Vec3::new(-3000., 700., 0.);
    drive(settle(&mut app), lift, Vec3::X, 5);
    drive(app.move_roots(offset).trigger(ShiftOrigin::new(offset)), lift, Vec3::X, 5);
    assert_near(position(&app, rider) - position(&app, lift), [0., 9., 0.], 0.02);
}

#[test]
fn a_new_box_lifts_what_it_buries_and_a_disabled_one_is_no_terrain() {
    let mut app = app_in(space(BlastSpace::SideView));
    let chunk = put(&mut app, Vec3::Y * 9., 0.);
    let block = settle(&mut app).spawn((slab(300., 40.), at(0., 15.)));
    assert_near(position(settle(app.frames(1)), chunk), [0., 39., 0.], 0.02);
    app.insert(block, bevy::ecs::entity_disabling::Disabled);
    assert_eq!(position(settle(app.frames(1)), chunk), Vec3::Y * RADIUS);
}

#[test]
fn many_boxes_come_and_go_and_each_holds_its_own_chunk() {
    let mut app = app_in(space(BlastSpace::SideView));
    let places = (0..300u16)
        .map(|index| Vec3::new(f32::from(index) * 30., 100. + f32::from(index % 7) * 20., 0.));
    let pairs: Vec<_> = places
        .map(|at| {
            (
                app.spawn((slab(20., 4.), Transform::from_translation(at))),
                put(&mut app, at + Vec3::Y * 9., 0.),
            )
        })
        .collect();
    for &(shelf, _) in pairs.iter().step_by(2) {
        app.world_mut().despawn(shelf);
        app.update();
    }
    settle(&mut app);
    assert!(
        pairs.iter().all(|&(shelf, chunk)| app.exists(shelf) == (position(&app, chunk).y > 100.))
    );
}

#[test]
fn a_bad_box_is_ignored_with_one_warning() {
    for (bad, cause) in [
        ((slab(f32::NAN, 1.), at(0., 20.)), "`size`"),
        ((slab(-5., 1.), at(0., 20.)), "`size`"),
        ((slab(50., 1.), at(f32::NAN, 20.)), "Transform"),
    ] {
        let mut app = app_in(space(BlastSpace::SideView));
        app.spawn(bad);
        let chunk = put(&mut app, Vec3::Y * 50., 0.);
        assert_eq!(position(settle(&mut app), chunk), Vec3::Y * RADIUS);
        assert_logged_once(cause);
    }
}
