//! avian's colliders as the terrain.

use avian2d::prelude::*;

use super::*;

#[test]
fn chunks_rest_on_static_colliders_spare_what_they_hide_and_fall_when_one_goes() {
    let mut app = app_with((
        TransformPlugin,
        PhysicsPlugins::default().with_length_unit(20.),
        rubble_integration::terrain::plugin,
        GoblynBlastPlugin::default(),
    ));
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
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
