//! `RubbleSave`: art, the game's own things, and text that cannot be read.

use bevy::{asset::AssetPath, camera::visibility::RenderLayers};

use super::{
    studio::{Studio, difference},
    *,
};

pub fn app() -> App {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both(), RockfieldPresetPlugin)).start();
    logged();
    app
}

pub fn saved(app: &mut App) -> String {
    RubbleSave::default().save(app.world_mut()).unwrap()
}

pub fn load<'a>(app: &'a mut App, text: &str) -> &'a mut App {
    RubbleSave::default().load(app.world_mut(), text).unwrap();
    app
}

pub fn loaded(text: &str) -> App {
    let mut app = app();
    load(&mut app, text);
    app
}

/// Runs frames in which no time passes, until these have loaded.
pub fn load_images<const N: usize>(app: &mut App, paths: [&'static str; N]) -> [Handle<Image>; N] {
    let images =
        paths.map(|path| app.world().resource::<AssetServer>().load(AssetPath::from(path)));
    while !images.iter().all(|image| app.world().resource::<Assets<Image>>().contains(image)) {
        app.set_frame(0.).update();
    }
    app.frames(3).set_frame(1. / 60.);
    images
}

const ART: [&str; 2] = ["art/rockdodger.png", "art/ship.png"];

/// One of everything that has a look, each at a z of its own.
fn play_with_looks(app: &mut App) {
    let [a, b] = load_images(app, ART);
    app.insert_resource(BlastSettings::default().with_gravity(200.).with_depth(1.0..=9.0));
    app.insert_resource(
        ChunkLooks::default().with_kind(5, Look::glow().with_tint(LinearRgba::BLUE)),
    );
    let kinds = [
        RockKind::new(1.),
        RockKind::new(1.).with_look(Look::default().with_tint(LinearRgba::GREEN)),
    ];
    app.spawn((
        Rockfield::new(20).with_kinds(kinds).with_depth(-2.0..=-1.0),
        Look::images([a.clone(), b.clone()]),
    ));
    let grid = Blastable::from_grid(ChunkGrid::new(3, 3, Vec2::splat(90.)))
        .with_outward_speed(60.0..=90.0);
    let shards = grid.clone().with_look(Look::default().with_shards(true));
    let unbroken = shards.clone().with_extra(Blastable::new(4).with_kind(5).with_chunk_radius(15.));
    for (x, y, victim) in [(-150., -60., grid), (150., -60., shards), (0., 90., unbroken)] {
        let sprite =
            Sprite { custom_size: Some(Vec2::splat(90.)), flip_x: true, ..a.clone().into() };
        app.spawn((sprite, victim, Transform::from_xyz(x, y, 0.)));
    }
    app.trigger(Blast::new(Vec3::NEG_Y * 160., 200.).with_speed(150.).with_seed(1));
    app.trigger(ThrowChunks::at(Vec3::ZERO, Blastable::explosion().scaled(0.6))).frames(10);
    for piece in app.find::<With<Piece>>().into_iter().step_by(4) {
        app.edit::<Piece>(piece).tint = LinearRgba::RED;
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_loaded_game_has_the_same_picture_and_so_has_a_later_blast() {
    let studios: [fn() -> Studio; 2] = [|| Studio::new((), ()), || Studio::new((), BatchPlugin)];
    for studio in studios {
        let (mut original, mut copy) = (studio(), studio());
        let blank = copy.shoot();
        play_with_looks(&mut original.app);
        RubbleSave::default().load(copy.app.world_mut(), &saved(&mut original.app)).unwrap();
        load_images(&mut copy.app, ART);
        let [original, copy] = [original, copy].map(|mut studio| {
            let first = studio.shoot();
            studio.app.trigger(Blast::new(Vec3::Y * 60., 50.).with_speed(200.)).frames(20);
            [first, studio.shoot()]
        });
        assert!(
            difference(&blank, &original[0]) > 0.2 && difference(&original[0], &original[1]) > 0.1
        );
        for (original, copy) in original.iter().zip(&copy) {
            assert!(difference(original, copy) < 0.001, "{}", difference(original, copy));
        }
        assert!(logged().iter().all(|line| line.contains("`additive`")));
    }
}

#[test]
fn a_look_is_stored_once_however_many_have_it() {
    let mut app = app();
    for x in 0..50u8 {
        let look =
            Look::smoke().with_size_over_life(EasingCurve::new(1., 2., EaseFunction::Linear));
        app.trigger(ThrowChunks::at(
            Vec3::X * f32::from(x),
            Blastable::new(4).with_chunk_radius(3.).with_look(look),
        ));
    }
    let text = saved(app.frames(2));
    assert_eq!(
        (
            text.matches("Smoke").count(),
            text.matches("sizes").count(),
            text.matches("Sprite").count()
        ),
        (1, 1, 0)
    );
    assert_eq!(loaded(&text).frames(1).count::<(With<Chunk>, With<Sprite>)>(), 200);
}

#[test]
fn art_that_is_only_on_the_gpu_keeps_its_colour_and_takes_its_kinds_art_with_one_warning() {
    let mut app = app();
    let asset_usage = bevy::asset::RenderAssetUsages::RENDER_WORLD;
    let image = Image { data: None, asset_usage, ..studio::gradient(20, 10, 0) };
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    let red = Look::images([image.clone()]).with_tint(LinearRgba::RED);
    app.insert_resource(ChunkLooks::new(Look::sparks()).with_shadow(0.));
    app.trigger(ThrowChunks::at(
        Vec3::ZERO,
        Blastable::new(1).with_chunk_radius(4.).with_look(red.clone()),
    ));
    app.spawn((field(5), red));
    for x in [0., 999.] {
        let sprite = Sprite { color: LinearRgba::RED.into(), ..image.clone().into() };
        app.spawn((sprite, Blastable::from_grid(default()), Transform::from_xyz(x, 0., 0.)));
    }
    let text = saved(app.trigger(Blast::default()).frames(2));
    assert_logged_once("made in code");
    let mut copy = loaded(&text);
    let sprites = copy.frames(2).placed::<Sprite>();
    assert_quiet();
    assert_eq!(sprites.len(), app.frames(2).count::<With<Sprite>>());
    assert!(sprites.iter().all(|it| it.1.color.to_linear() == LinearRgba::RED));
    let size = |app: &mut App, entity| app.get::<Sprite>(entity).custom_size.unwrap();
    for chunk in copy.find::<With<Chunk>>() {
        let size = size(&mut copy, chunk);
        assert_eq!(size.x, 4. * size.y, "a spark");
    }
    let victim = copy.find::<With<Blastable>>()[0];
    assert_eq!(size(&mut copy, victim), Vec2::new(20., 10.));

    // A game that makes its looks anew in each run keeps them.
    let own = ChunkLooks::new(Look::images([image]));
    let text = saved(app.insert_resource(own.clone()));
    RubbleSave::default().load(app.world_mut(), &text).unwrap();
    assert_eq!(app.world().resource::<ChunkLooks>().look(0), own.look(0));
}

#[test]
fn a_victims_text_mesh_layers_and_children_load_but_not_what_its_scene_spawned() {
    let mut app = app();
    let mesh = app.world_mut().resource_mut::<Assets<Mesh>>().add(Circle::new(9.));
    let material =
        app.world_mut().resource_mut::<Assets<ColorMaterial>>().add(Color::from(LinearRgba::BLUE));
    let word = (Text2d::new("Bang"), TextColor(Color::BLACK), TextFont::from_font_size(40.));
    let spans = children![TextSpan::new("1"), TextSpan::new("2"), TextSpan::new("3")];
    app.spawn((
        Blastable::new(1),
        RenderLayers::layer(3),
        Visibility::Hidden,
        Mesh2d(mesh),
        MeshMaterial2d(material),
        children![(word, spans)],
    ));

    let mut scene = World::new();
    scene.spawn(Name::new("wheel"));
    app.register_type::<Name>();
    let server = app.world().resource::<AssetServer>().clone();
    let path = server.load::<WorldAsset>("cart.scene");
    app.world_mut()
        .resource_mut::<Assets<WorldAsset>>()
        .insert(&path, WorldAsset::new(scene))
        .unwrap();
    app.spawn((Blastable::new(1), WorldAssetRoot(path), children![Name::new("flag")]));
    assert!(
        app.frames(3)
            .find::<With<Name>>()
            .iter()
            .any(|&it| app.get::<Name>(it).as_str() == "wheel")
    );

    let text = saved(&mut app);
    assert!(text.contains("cart.scene") && text.contains("flag") && !text.contains("wheel"));
    let mut copy = loaded(&text);
    let (victim, word) = (copy.find::<With<Mesh2d>>()[0], copy.find::<With<Text2d>>()[0]);
    assert_eq!(
        (copy.get::<RenderLayers>(victim), copy.get::<Visibility>(victim)),
        (RenderLayers::layer(3), Visibility::Hidden)
    );
    let material = copy.get::<MeshMaterial2d<ColorMaterial>>(victim);
    assert_eq!(
        copy.world().resource::<Assets<ColorMaterial>>().get(&material).unwrap().color,
        LinearRgba::BLUE.into()
    );
    assert!(copy.world().resource::<Assets<Mesh>>().contains(copy.get::<Mesh2d>(victim)));
    let spans =
        copy.world().get::<Children>(word).unwrap().iter().map(|span| copy.get::<TextSpan>(span).0);
    assert_eq!(
        (spans.collect::<String>(), copy.get::<TextColor>(word).0),
        ("123".into(), Color::BLACK)
    );
}

#[test]
fn text_that_cannot_be_read_says_why_and_changes_nothing() {
    let mut app = app_with(scene::plugin);
    scene::populate(&mut app, BlastSpace::TopDown, 5);
    scene::play(&mut app, 0..15);
    let (text, before) = (saved(&mut app), scene::describe(&mut app));
    let mut load = |text: &str| RubbleSave::default().load(app.world_mut(), text).unwrap_err();
    assert_eq!(load(" \n"), SaveError::Empty);
    let fixture = include_str!("../fixtures/world.scn.ron");
    for whole in [&text, fixture] {
        for end in (1..whole.trim_end().len()).step_by(whole.len() / 97) {
            assert_eq!(
                load(&whole[..end]),
                SaveError::CutShort,
                "{}",
                &whole[end.saturating_sub(40)..end]
            );
        }
    }
    assert_eq!(
        load(&text.replace("version: 4,", "version: 5, more: 1,")),
        SaveError::LaterVersion(5)
    );
    assert_eq!(
        load(&text.replace("bevy_rockfield::Drift", "game::Ore")),
        SaveError::UnknownType("game::Ore".into())
    );
    for damaged in ["Hello", "()", &text.replace("radius:", "radius:x")] {
        assert!(matches!(load(damaged), SaveError::Unreadable(_)));
    }
    assert_eq!(scene::describe(&mut app), before);
    assert_eq!(RubbleSave::default().save(&mut World::new()), Err(SaveError::NoPlugin));
}

#[derive(Component, Clone, Reflect)]
struct Ore(u32);

#[derive(Component)]
struct Collider;

#[test]
fn the_games_observers_do_not_undo_what_was_loaded() {
    let mut app = app_with(both());
    app.add_observer(|add: On<Add, Rock>, mut commands: Commands| {
        commands.entity(add.entity).insert((Ore(20), Collider)).with_child(Transform::default());
    });
    app.spawn(field(9));
    let rocks = app.frames(1).find::<With<Rock>>();
    app.edit::<Ore>(rocks[0]).0 = 7;
    app.world_mut().entity_mut(rocks[1]).remove::<Ore>();
    let saver = RubbleSave::default().with_component::<Ore>();
    let text = saver.save(app.world_mut()).unwrap();
    saver.load(app.world_mut(), &text).unwrap();
    let ore: u32 = app.placed::<Ore>().iter().map(|(_, ore)| ore.0).sum();
    assert_eq!(ore as usize, 7 + 20 * (rocks.len() - 2));
    assert_eq!([app.count::<With<Collider>>(), app.count::<With<ChildOf>>()], [rocks.len(); 2]);
}

#[test]
fn what_is_named_but_not_saved_is_found_again_and_a_level_may_keep_its_terrain() {
    let spawn_ship = |app: &mut App| app.spawn((Name::new("ship"), Transform::default()));
    let mut app = app_with(both());
    let entity = spawn_ship(&mut app);
    app.spawn((Rockfield::new(9), RockfieldView::BoxAround { entity, size: Vec3::splat(99.) }));
    let savers = [true, false].map(|terrain| RubbleSave::default().with_terrain(terrain));
    for (saver, keeps_terrain) in savers.into_iter().zip([false, true]) {
        let mut copy = app_with(both());
        copy.init_resource::<TileTerrain>().world_mut().spawn_batch(vec![(); 99]);
        let entity = spawn_ship(&mut copy);
        saver.load(copy.world_mut(), &saver.save(app.frames(1).world_mut()).unwrap()).unwrap();
        let field = copy.find::<With<Rockfield>>()[0];
        assert_eq!(
            copy.get::<RockfieldView>(field),
            RockfieldView::BoxAround { entity, size: Vec3::splat(99.) }
        );
        assert_eq!(copy.world().contains_resource::<TileTerrain>(), keeps_terrain);
    }
}

#[test]
fn a_hidden_field_shows_its_rocks_again_after_a_load_and_its_preset_leaves_its_settings_alone() {
    let mut app = app();
    let preset =
        app.world().resource::<AssetServer>().load("presets/rockdodger/rocks.rockfield.ron");
    let field = app.spawn((
        Preset::<Rockfield>::new(preset),
        RockfieldView::Rect(SCREEN),
        Visibility::Hidden,
    ));
    while app.frames(1).count::<With<Rock>>() == 0 {}
    app.edit::<Rockfield>(field).margin = 77.;
    let text = saved(app.frames(1));
    RubbleSave::default().load(app.world_mut(), &text).unwrap();
    let field = app.frames(3).find::<With<Preset<Rockfield>>>()[0];
    assert_eq!(app.get::<Rockfield>(field).margin, 77.);
    let shown = app.insert(field, Visibility::Inherited).frames(1).placed::<Visibility>();
    assert!(shown.len() > 9 && shown.iter().all(|(_, it)| *it == Visibility::Inherited));
}

#[test]
fn a_preset_is_loaded_with_its_dependencies_only_once_its_art_is() {
    let mut app = app();
    let server = app.world().resource::<AssetServer>().clone();
    let look = server.load::<Look>("presets/rockdodger/rocks.look.ron");
    while !server.is_loaded_with_dependencies(&look) {
        app.update();
    }
    assert!(
        server.get_handle::<Image>("art/rocks.png").is_some_and(|image| server.is_loaded(&image))
    );
}
