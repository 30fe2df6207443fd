//! `RubbleSave` and the game's own entities.

use std::collections::BTreeSet;

use bevy::camera::Viewport;

use super::{
    saved_games::{load, loaded, saved},
    *,
};

#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component)]
struct Enemy {
    health: u32,
    #[entities]
    target: Option<Entity>,
    #[reflect(ignore)]
    cache: u32,
}

#[derive(Component, Clone, Reflect)]
#[reflect(Component)]
struct Stunned;

#[derive(Component)]
struct Unreflected;

/// With no renderer at all: one that has no backend panics when a camera is despawned.
fn game() -> App {
    let mut app = app_with(both());
    app.register_type::<(Enemy, Stunned, PointLight)>();
    app
}

fn player(app: &mut App) -> Entity {
    let viewport = Some(Viewport { physical_size: UVec2::splat(9), ..default() });
    let camera = (Camera2d, Camera { order: 3, viewport, ..default() });
    let light = PointLight { range: 77., ..default() };
    app.spawn((
        Blastable::new(2),
        Transform::default(),
        Visibility::default(),
        children![camera, light],
    ))
}

#[test]
fn a_players_camera_and_light_stay_or_come_back() {
    let mut app = game();
    let first = player(&mut app);
    let camera = app.find::<With<Camera>>()[0];
    let text = saved(app.frames(1));
    app.edit::<Camera>(camera).order = 9;
    load(&mut app, &text);
    assert!(app.exists(first) && app.get::<Camera>(camera).order == 3);

    // Once it is shattered, and in a new run whose own player has no name or has one.
    app.trigger(Blast::default()).frames(1);
    let mut unnamed = game();
    player(&mut unnamed);
    for mut app in [app, game(), unnamed] {
        load(&mut app, &text).frames(2);
        let [camera] = app.find::<With<Camera2d>>()[..] else { panic!("one camera") };
        let [light] = app.find::<With<PointLight>>()[..] else { panic!("one light") };
        assert_eq!((app.get::<Camera>(camera).order, app.get::<PointLight>(light).range), (3, 77.));
        let player = app.find::<With<Blastable>>()[0];
        assert_eq!(**app.world().get::<Children>(player).unwrap(), [camera, light]);
    }
    assert_quiet();
}

#[test]
fn a_named_player_and_its_children_are_loaded_in_place_in_a_new_run() {
    let [(mut old, _), (mut new, entity)] = [0, 50].map(|others| {
        let mut app = game();
        app.world_mut().spawn_batch(vec![(); others]);
        let entity = player(&mut app);
        app.insert(entity, Name::new("player"));
        (app, entity)
    });
    let children = new.world().get::<Children>(entity).unwrap().to_vec();
    new.insert(entity, (Unreflected, Stunned, Transform::from_xyz(5., 0., 0.)));
    load(&mut new, &saved(&mut old));
    assert_eq!(**new.world().get::<Children>(entity).unwrap(), children);
    assert_eq!(new.find::<(With<Unreflected>, Without<Stunned>)>(), [entity]);
    assert_eq!((new.get::<Transform>(entity), new.count::<With<Camera>>()), (default(), 1));
}

#[test]
fn ancestors_are_found_again_and_never_despawned() {
    let build = |others| {
        let mut app = game();
        app.world_mut().spawn_batch(vec![(); others]);
        app.spawn((Camera2d, children![field(9)]));
        let pose = Transform::from_xyz(900., 0., 0.);
        let parts = children![PointLight::default(), (Blastable::new(1), Transform::default())];
        app.spawn((Name::new("level"), pose, Visibility::default(), parts));
        app
    };
    let mut same = build(0);
    let text = saved(same.frames(1));
    for mut app in [same, build(50)] {
        let others = |app: &mut App| {
            BTreeSet::from_iter(app.find::<Or<(With<Camera>, With<PointLight>, With<Name>)>>())
        };
        let before = others(&mut app);
        assert_eq!(others(load(&mut app, &text)), before);
        let [field] = app.find::<With<Rockfield>>()[..] else { panic!("one field") };
        assert_eq!(app.get::<ChildOf>(field).parent(), app.find::<With<Camera>>()[0]);
        assert_eq!(app.count::<(With<Blastable>, With<ChildOf>)>(), 1);
    }

    let mut empty = loaded(&text);
    let entities = empty.count::<With<Transform>>();
    assert_eq!(load(&mut empty, &text).count::<With<Transform>>(), entities);
    assert_eq!(empty.trigger(Blast::new(Vec3::X * 900., 9.)).frames(1).count::<With<Chunk>>(), 1);
    assert_quiet();
}

#[test]
fn a_horde_keeps_its_components_and_its_ids() {
    let mut app = game();
    let boss = app.spawn((Blastable::new(1), Enemy::default(), Transform::default()));
    let enemy = |health| Enemy { health, target: Some(boss), cache: 7 };
    let horde =
        [1, 2, 3].map(|health| app.spawn((Blastable::new(1), enemy(health), Transform::default())));
    let text = saved(&mut app);
    app.edit::<Enemy>(horde[0]).health = 0;
    app.insert(horde[1], Stunned).world_mut().despawn(horde[2]);
    let later = app.spawn(Blastable::new(1));

    load(&mut app, &text);
    assert_eq!([horde[0], horde[1]].map(|it| app.get::<Enemy>(it)), [enemy(1), enemy(2)]);
    assert!(
        !app.exists(later) && app.count::<With<Stunned>>() == 0 && app.count::<With<Enemy>>() == 4
    );

    let mut new = game();
    let enemies = load(&mut new, &text).placed::<Enemy>();
    let targets: Vec<_> = enemies.iter().filter_map(|(_, enemy)| enemy.target).collect();
    assert!(targets.len() == 3 && targets.iter().all(|&it| new.get::<Enemy>(it).target.is_none()));
    assert_quiet();

    // An app that does not know the type goes on without it.
    let text = text.replace(Enemy::type_path(), "game::Dragon");
    assert_eq!(loaded(&text).count::<With<Blastable>>(), 4);
    assert_logged_once("`game::Dragon`");
}

#[test]
fn one_warning_names_what_cannot_be_saved_and_a_load_leaves_that_alone() {
    #[derive(Component, Clone, Reflect)]
    #[reflect(opaque, Component)]
    struct Opaque;

    let mut app = game();
    let victim =
        app.register_type::<Opaque>().spawn((Blastable::new(1), Unreflected, Opaque, Stunned));
    let saver = RubbleSave::default().without_component::<Stunned>();
    let text = saver.save(app.world_mut()).unwrap();
    saver.save(app.world_mut()).unwrap();
    let [warning] = &logged()[..] else { panic!("one warning") };
    assert!(
        warning.contains("Unreflected`")
            && warning.contains("Opaque`")
            && !warning.contains("Stunned")
    );
    assert!(!text.contains("Stunned"));
    saver.load(app.world_mut(), &text).unwrap();
    assert_eq!(app.find::<(With<Unreflected>, With<Opaque>, With<Stunned>)>(), [victim]);
}

#[test]
fn a_kept_victim_is_never_doubled_or_lost() {
    let mut same = game();
    same.spawn((Blastable::new(1).with_keep(true), Stunned, Transform::default()));
    let whole = saved(&mut same);
    for mut app in [same, game()] {
        for _ in 0..3 {
            load(&mut app, &whole).trigger(Blast::default()).frames(1);
            let broken = saved(&mut app);
            assert_eq!(load(&mut app, &whole).count::<(With<Stunned>, With<Blastable>)>(), 1);
            assert_eq!(load(&mut app, &broken).count::<(With<Stunned>, Without<Blastable>)>(), 1);
            assert_eq!(app.count::<With<Stunned>>(), 1);
        }
    }
}

#[test]
fn a_shatter_and_a_load_in_one_frame_leave_one_player() {
    let mut app = game();
    let player = player(&mut app);
    let text = saved(&mut app);
    app.world_mut().trigger(Shatter::new(player, default()));
    load(&mut app, &text).frames(2);
    assert_eq!(app.find::<With<Blastable>>(), [player]);
    assert_eq!([app.count::<With<Camera>>(), app.count::<With<Chunk>>()], [1, 0]);
}

#[cfg(feature = "pbr")]
#[test]
fn a_3d_camera_and_every_light_come_back() {
    let mut app = saved_games::app();
    let lens = Projection::Perspective(PerspectiveProjection { fov: 0.3, ..default() });
    let camera = (Camera3d::default(), lens, DistanceFog::default(), Msaa::Off);
    let lights = (
        Spawn(DirectionalLight::default()),
        Spawn(SpotLight::default()),
        Spawn(PointLight::default()),
    );
    app.spawn((Blastable::new(1), camera, Children::spawn(lights)));
    let mut new = loaded(&saved(app.frames(2)));
    let camera = new.frames(2).find::<(With<Camera3d>, With<DistanceFog>)>()[0];
    assert!(matches!(new.get(camera), Projection::Perspective(lens) if lens.fov == 0.3));
    assert_eq!(new.count::<Or<(With<DirectionalLight>, With<SpotLight>, With<PointLight>)>>(), 3);
    assert_quiet();
}
