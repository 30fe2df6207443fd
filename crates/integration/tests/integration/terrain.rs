//! avian's colliders as the terrain.

use avian2d::prelude::*;

use super::*;

#[test]
fn chunks_rest_on_static_colliders_spare_what_they_hide_and_fall_when_one_goes() {
    in_a_room(Avian2dTerrainPlugin::default());
}

fn side_view(terrain: impl Plugin) -> App {
    let mut app = app_with((
        TransformPlugin,
        PhysicsPlugins::default().with_length_unit(20.),
        terrain,
        GoblynBlastPlugin::default(),
    ));
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    app
}

fn in_a_room(terrain: impl Plugin) {
    let mut app = side_view(terrain);
    let mut wall = |x, y, width, height| {
        app.spawn((
            RigidBody::Static,
            Collider::rectangle(width, height),
            Transform::from_xyz(x, y, 0.),
        ))
    };
    let [ledge, ..] = [
        wall(0., 0., 200., 20.),
        wall(0., -210., 640., 20.),
        wall(0., 210., 640., 20.),
        wall(-310., 0., 20., 440.),
        wall(310., 0., 20., 440.),
    ];
    app.spawn((
        RigidBody::Static,
        Sensor,
        Collider::rectangle(600., 20.),
        Transform::from_xyz(0., -100., 0.),
    ));
    let hidden = app.spawn((Blastable::new(1), Transform::from_xyz(0., -60., 0.)));
    app.spawn((
        Blastable::new(200).with_chunk_radius(5.).with_bounce(0.5, 0.6),
        Transform::from_xyz(0., 8., 0.),
    ));
    let blast = Blast::new(Vec3::Y * 30., 200.).with_speed(1500.).with_stops_at_walls(true);
    app.frames(3).trigger(
        blast.with_launch(Launch::Cone { direction: Vec3::NEG_Y, angle: 180. }).with_seed(1),
    );

    let heights = |app: &mut App| -> Vec<_> {
        let chunks = app.frames(400).placed::<Resting>();
        assert!(
            chunks.len() == 200 && chunks.iter().all(|(at, _)| at.x.abs() <= 295.1),
            "{}",
            chunks.len()
        );
        chunks.into_iter().map(|(at, _)| at.y).collect()
    };
    let on_floor = |y: &&f32| (**y + 195.).abs() < 0.1;
    let before = heights(&mut app);
    assert!(app.exists(hidden) && before.iter().filter(|y| !on_floor(y)).count() > 20);
    assert!(before.iter().all(|y| on_floor(&y) || (13.0..15.1).contains(y)), "{before:?}");
    app.world_mut().despawn(ledge);
    assert_eq!(heights(&mut app).iter().filter(on_floor).count(), 200);
    assert_quiet();
}

fn physical_app(terrain: Avian2dTerrainPlugin) -> App {
    let mut app = side_view(terrain);
    app.spawn((
        RigidBody::Static,
        Collider::half_space(Vec2::Y),
        Transform::from_xyz(0., -500., 0.),
    ));
    app
}

fn drop_at(app: &mut App, x: f32, y: f32, bounce: f32) -> Entity {
    let (old, chunk) = (
        app.find::<With<Chunk>>(),
        Blastable::new(1).with_chunk_radius(5.).with_bounce(bounce, 1.),
    );
    let all =
        app.trigger(ThrowChunks::at(Vec3::new(x, y, 0.), chunk)).frames(1).find::<With<Chunk>>();
    all.into_iter().find(|chunk| !old.contains(chunk)).unwrap()
}

#[test]
fn what_bodies_pass_through_and_other_layers_are_no_terrain() {
    let mut app = physical_app(Avian2dTerrainPlugin::default().with_layers(0b011));
    let places = [0., 200., 400., 600., 800., 1000.];
    let ledges = places.map(|x| {
        app.spawn((
            RigidBody::Static,
            Collider::rectangle(100., 20.),
            Transform::from_xyz(x, 0., 0.),
        ))
    });
    app.insert(ledges[1], Sensor)
        .insert(ledges[2], ColliderDisabled)
        .insert(ledges[3], CollisionLayers::new(0b100, 0b111));
    app.insert(ledges[4], RigidBodyDisabled)
        .world_mut()
        .entity_mut(ledges[5])
        .remove::<RigidBody>();
    let chunks = places.map(|x| drop_at(&mut app, x, 60., 0.));
    let heights = |app: &mut App| {
        app.frames(90);
        chunks.map(|chunk| app.get::<Transform>(chunk).translation.y.round())
    };
    assert_eq!(heights(&mut app), [15., -495., -495., -495., -495., -495.]);
    assert_eq!(heights(app.insert(ledges[0], ColliderDisabled)), [-495.; 6]);
    assert_quiet();
}

#[test]
fn chunks_ride_kinematic_and_dynamic_bodies_and_their_children_at_any_frame_rate() {
    for hz in [30., 64., 240.] {
        let mut app = physical_app(default());
        app.set_frame(1. / hz).insert_resource(Gravity(Vec2::ZERO));
        let deck = || (Collider::rectangle(200., 20.), Transform::from_xyz(0., 30., 0.));
        let bodies = [(RigidBody::Kinematic, 0.), (RigidBody::Dynamic, 1000.)].map(|(kind, x)| {
            app.spawn((
                kind,
                LinearVelocity(Vec2::new(40., 60.)),
                Transform::from_xyz(x, 0., 0.),
                children![deck()],
            ))
        });
        let chunks = [0., 1000.].map(|x| drop_at(&mut app, x, 90., 0.));
        let seats = |app: &mut App| {
            app.frames(2 * hz as u32);
            [0, 1].map(|it| {
                app.get::<Transform>(chunks[it]).translation
                    - app.get::<Transform>(bodies[it]).translation
            })
        };
        let (early, late) = (seats(&mut app), seats(&mut app));
        for (early, late) in early.into_iter().zip(late) {
            assert!(
                (early.y - 45.).abs() < 0.1 && early.distance(late) < 0.01,
                "{hz} Hz: {early} {late}"
            );
        }
        assert_eq!(app.count::<With<Resting>>(), 2);
    }
}

#[test]
fn a_bat_passes_on_its_true_speed_between_physics_steps() {
    let mut app = physical_app(default());
    app.set_frame(1. / 240.)
        .insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d));
    app.spawn((
        RigidBody::Kinematic,
        Collider::rectangle(2., 200.),
        LinearVelocity(Vec2::X * 900.),
    ));
    let chunk = drop_at(&mut app, 200., 0., 0.5);
    assert_near(app.frames(120).get::<Flight>(chunk).velocity, [1350., 0., 0.], 1.);
}

#[test]
fn in_3d_chunks_rest_on_a_triangle_mesh_and_ride_a_turntable() {
    use avian3d::prelude::*;

    let mut app = app_with((
        TransformPlugin,
        PhysicsPlugins::default(),
        Avian3dTerrainPlugin::default(),
        GoblynBlastPlugin::default(),
    ));
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::YUp).with_gravity(9.8));
    // A shallow funnel, at twice this size.
    let points = vec![
        vec3(-9., 1., -9.),
        vec3(9., 1., -9.),
        vec3(9., 1., 9.),
        vec3(-9., 1., 9.),
        Vec3::ZERO,
    ];
    let funnel = Collider::trimesh(points, vec![[0, 4, 1], [1, 4, 2], [2, 4, 3], [3, 4, 0]]);
    app.spawn((
        RigidBody::Static,
        funnel,
        Transform::from_xyz(0., -5., 0.).with_scale(Vec3::splat(2.)),
    ));
    app.spawn((RigidBody::Kinematic, Collider::cylinder(2., 0.2), AngularVelocity(Vec3::Y)));
    let spray = Blastable::new(300)
        .with_chunk_radius(0.1)
        .with_outward_speed(0.0..=5.0)
        .with_bounce(0.3, 0.3);
    app.frames(3).trigger(ThrowChunks::new(
        Vec3::Y,
        spray,
        Blast::new(Vec3::Y, 0.).with_speed(0.).with_seed(1),
    ));
    let places = |app: &mut App| -> Vec<_> {
        app.placed::<Resting>().into_iter().map(|(at, _)| at).collect()
    };
    let (before, after) = (places(app.frames(640)), places(app.frames(64)));
    assert_eq!((before.len(), after.len()), (300, 300));
    let turn = Quat::from_rotation_y(64. * app.world().resource::<Time>().delta_secs());
    let (riders, fallen): (Vec<Vec3>, Vec<Vec3>) = before.into_iter().partition(|at| at.y > 0.);
    assert!(riders.len() > 20 && fallen.len() > 20, "{}", riders.len());
    assert!(riders.iter().all(|&at| after.iter().any(|it| it.distance(turn * at) < 0.04)));
    assert!(
        fallen.iter().all(|at| (at.y + 5. - at.xz().abs().max_element() / 9. - 0.1).abs() < 0.02
            && after.contains(at))
    );
    assert_quiet();
}

#[test]
fn a_body_kicks_at_the_speed_of_the_physics_clock() {
    for pace in [0., 0.25] {
        let mut app = physical_app(default());
        app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d));
        let mut clock = app.world_mut().resource_mut::<Time<Physics>>();
        if pace == 0. {
            clock.pause();
        } else {
            clock.set_relative_speed(pace);
        }
        app.spawn((
            RigidBody::Kinematic,
            Collider::rectangle(2., 200.),
            LinearVelocity(Vec2::X * 900.),
        ));
        let chunk = drop_at(&mut app, 100., 0., 0.5);
        app.trigger(PushChunk::new(chunk, Vec3::NEG_X * 100.));
        assert_near(
            app.frames(120).get::<Flight>(chunk).velocity,
            [50. + 1350. * pace, 0., 0.],
            1.,
        );
    }
}

#[test]
fn chunks_rest_on_a_heightfield_and_leave_a_compound_collider() {
    use avian3d::prelude::*;

    let mut app = app_with((
        TransformPlugin,
        PhysicsPlugins::default(),
        Avian3dTerrainPlugin::default(),
        GoblynBlastPlugin::default(),
    ));
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::YUp).with_gravity(9.8));
    app.spawn((
        RigidBody::Static,
        Collider::heightfield(vec![vec![1.; 200]; 200], Vec3::new(100., 1., 100.)),
    ));
    // The small box lies within the large one.
    let boxes =
        [4., 1.].map(|side| (Vec3::ZERO, Quat::IDENTITY, Collider::cuboid(side, side, side)));
    app.spawn((
        RigidBody::Static,
        Collider::compound(boxes.into()),
        Transform::from_xyz(20., 9., 0.),
    ));

    let drops = Blastable::new(20).with_chunk_radius(0.1).with_start_radius(0.05);
    app.frames(3);
    for start in [vec3(0., 5., 0.), vec3(9., 1.05, 9.), vec3(20., 9.8, 0.)] {
        app.trigger(ThrowChunks::at(start, drops.clone()));
    }
    let chunks = app.frames(200).placed::<Resting>();
    assert_eq!(chunks.len(), 60);
    for (place, _) in chunks {
        let height = if place.x > 15. { 11.1 } else { 1.1 };
        assert!((place.y - height).abs() < 0.01, "{place}");
    }
    assert_quiet();
}

#[test]
fn an_editors_first_row_is_the_top_one() {
    let tiles = rubble_integration::level_editors::terrain_of(&[1, 0, 0, 0], 2, Vec2::ZERO, 16.);
    assert!(
        tiles.get(IVec2::Y) == TerrainTile::Solid && tiles.get(IVec2::ZERO) == TerrainTile::Empty
    );
}
