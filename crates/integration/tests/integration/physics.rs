//! avian2d.

use avian2d::prelude::*;

use super::*;

/// Each frame is one of avian's 64 steps a second.
fn app() -> App {
    let physics = PhysicsPlugins::default().with_length_unit(20.);
    let mut app = app_with((
        TransformPlugin,
        AssetPlugin { watch_for_changes_override: Some(false), ..default() },
        physics,
        rubble_integration::physics::plugin,
        RockfieldPlugin::default(),
        GoblynBlastPlugin::default(),
    ));
    app.set_frame(1. / 64.);
    app
}

#[test]
fn colliding_rocks_hold_their_count() {
    let mut app = app();
    let collisions = app
        .register_required_components::<Rock, CollisionEventsEnabled>()
        .record::<CollisionStart>();
    let field = app.spawn(Rockfield::new(60).with_radius(8.0..=24.0).with_seed(1));
    let counts = (0..64 * 60u16).map(|frame| {
        let view = screen_at(300. * f32::from(frame) / 64.);
        let rocks = app.insert(field, RockfieldView::Rect(view)).frames(1).placed::<Rock>();
        rocks.iter().filter(|(at, _)| view.contains(at.xy())).count() as f64
    });
    assert_within(mean(counts), 60., 0.1, "rocks in view");
    assert!(collisions().len() > 200);
    assert_quiet();
}

#[test]
fn a_handed_over_rock_moves_once() {
    let mut app = app();
    let field = app.spawn((Rockfield::new(0), RockfieldView::Rect(screen_at(0.))));
    let rock = app.spawn((Rock::new(field, 10.), Drift::new(Vec3::X * 100.)));
    assert_near(app.frames(64).get::<Transform>(rock).translation, [100., 0., 0.], 0.01);
}

#[test]
fn a_handed_over_chunk_moves_once_bounces_off_a_wall_and_expires() {
    let mut app = app();
    app.insert_resource(Gravity::ZERO)
        .insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    app.spawn((
        RigidBody::Static,
        Collider::rectangle(20., 5000.),
        Restitution::new(0.5),
        Transform::from_xyz(300., 0., 0.),
    ));
    app.spawn((Transform::from_xyz(90., 0., 0.), Blastable::new(1).with_lifetime(2.)));
    let chunk =
        app.trigger(Blast::default().with_angle_scale(3.)).frames(1).find::<With<Chunk>>()[0];
    assert_near(app.frames(16).get::<Transform>(chunk).translation, [165., 129.904, 0.], 0.01);
    assert!(
        app.frames(48).get::<LinearVelocity>(chunk).x < -100.
            && app.get::<Transform>(chunk).translation.x < 290.
    );
    assert!(!app.frames(65).exists(chunk));
    assert_quiet();
}

#[test]
fn handed_over_rocks_and_chunks_carry_on_after_a_load() {
    let mut played = app();
    let field = played.spawn((Rockfield::new(0), RockfieldView::Rect(screen_at(0.))));
    let drift = Drift::new(Vec3::X * 100.).with_spin(Vec3::Z);
    played.spawn((Rock::new(field, 10.), drift, Transform::from_xyz(0., -200., 0.)));
    played.trigger(ThrowChunks::new(Vec3::X * 90., Blastable::new(1), default())).frames(20);
    let mut loaded = app();
    let saver = RubbleSave::default()
        .with_component::<LinearVelocity>()
        .with_component::<AngularVelocity>();
    saver.load(loaded.world_mut(), &saver.save(played.world_mut()).unwrap()).unwrap();
    let [played, loaded] = [played, loaded].map(|mut app| {
        let things = [app.frames(64).find::<With<Rock>>()[0], app.find::<With<Chunk>>()[0]];
        things.map(|thing| app.get::<Transform>(thing))
    });
    assert!(played[0].translation.x > 120.);
    for (played, loaded) in played.into_iter().zip(loaded) {
        assert_near(loaded.translation, played.translation, 0.01);
        assert_near(*loaded.right(), played.right(), 0.01);
    }
}

#[test]
fn cut_pieces_become_bodies_that_together_weigh_what_their_victim_would() {
    let mut app = app_with((
        TransformPlugin,
        AssetPlugin::default(),
        ImagePlugin::default(),
        PhysicsPlugins::default(),
        GoblynBlastPlugin::default(),
    ));
    app.add_observer(rubble_integration::pieces::hand_over_piece)
        .spawn((Blastable::cut(8), Sprite::from_color(Color::WHITE, Vec2::new(40., 30.))));
    let masses = app.trigger(Blast::default()).frames(4).placed::<ComputedMass>();
    assert_eq!((masses.len(), app.count::<With<Flight>>()), (8, 0));
    assert_within(masses.iter().map(|it| f64::from(it.1.value())).sum(), 1200., 0.05, "their mass");
}

#[test]
fn bodies_on_victims_and_pieces_go_on_after_a_load() {
    let game = || {
        let physics = (
            TransformPlugin,
            AssetPlugin { watch_for_changes_override: Some(false), ..default() },
            ImagePlugin::default(),
            PhysicsPlugins::default(),
        );
        let mut app = app_with((physics, GoblynBlastPlugin::default()));
        let give_collider = |add: On<Add, Blastable>, mut commands: Commands| {
            commands.entity(add.entity).insert(Collider::circle(9.));
        };
        app.add_observer(rubble_integration::pieces::hand_over_piece).add_observer(give_collider);
        app
    };
    let places = |app: &mut App| {
        let mut places: Vec<_> =
            app.frames(32).placed::<RigidBody>().into_iter().map(|(at, _)| at).collect();
        places.sort_by(|a, b| a.x.total_cmp(&b.x));
        assert_eq!(app.count::<With<Collider>>(), 5);
        places
    };
    let mut same = game();
    let body = (RigidBody::Dynamic, LinearVelocity(Vec2::X * 50.), GravityScale(3.));
    same.spawn((Blastable::new(1), body, Transform::from_xyz(5000., 0., 0.)));
    same.spawn((
        Blastable::cut(4).with_outward_speed(200.0..=200.0),
        Sprite::from_color(Color::WHITE, Vec2::splat(30.)),
    ));
    same.trigger(Blast::default()).frames(32);
    let text = RubbleSave::default().save(same.world_mut()).unwrap();
    let expected = places(&mut same);
    for mut app in [same, game()] {
        RubbleSave::default().load(app.world_mut(), &text).unwrap();
        for (loaded, &played) in places(&mut app).into_iter().zip(&expected) {
            // The fixed clock is the game's, and may be a tick out.
            assert_near(loaded, played, 9.);
        }
    }
    assert_quiet();
}
