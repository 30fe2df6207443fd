//! A wall that chips, in avian3d.

use avian3d::prelude::*;

use super::*;

#[test]
fn a_collider_has_its_walls_hole_and_the_pieces_come_to_rest_as_bodies() {
    let mut app = app_with((
        TransformPlugin,
        AssetPlugin { watch_for_changes_override: Some(false), ..default() },
        PhysicsPlugins::default(),
        GoblynBlastPlugin::default(),
        rubble_integration::walls::plugin,
    ));
    app.init_asset::<Image>().init_asset::<Mesh>().init_asset::<StandardMaterial>();
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::YUp).with_gravity(9.8));
    app.spawn((
        RigidBody::Static,
        Collider::cuboid(99., 2., 99.),
        Transform::from_xyz(0., -1., 0.),
    ));
    let mesh = app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::default());
    let material = app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(Color::WHITE);
    let wall = app.spawn((
        Blastable::cut(60).with_chips(HeldBy::Base),
        (Mesh3d(mesh), MeshMaterial3d(material)),
        (RigidBody::Static, Collider::cuboid(1., 1., 1.)),
        Transform::from_xyz(0., 1.5, 0.).with_scale(Vec3::new(4., 3., 0.2)),
    ));
    let is_solid = |app: &App, point: Vec3| {
        app.get::<Collider>(wall).contains_point(Vec3::Y * 1.5, Quat::IDENTITY, point)
    };
    let hit = Vec3::new(1., 2., 0.);
    assert!(is_solid(app.frames(3), hit));

    let push = Launch::Cone { direction: Vec3::NEG_Z, angle: 180. };
    app.trigger(Blast::new(hit, 0.4).with_launch(push).with_speed(1.)).frames(300);
    assert!(!is_solid(&app, hit) && is_solid(&app, Vec3::new(-1.5, 0.7, 0.)));
    let pieces = app.find::<(With<ChunkShape>, With<RigidBody>)>();
    assert_eq!(pieces.len() + app.get::<Remainder>(wall).outlines().count(), 60);
    for piece in pieces {
        assert!(
            app.get::<Transform>(piece).translation.y > 0.
                && app.get::<LinearVelocity>(piece).length() < 0.1
        );
    }
}
