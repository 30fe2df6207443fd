//! What a game gets with nothing set.

use bevy::camera::RenderTarget;

use super::{
    cutting::add,
    studio::{Studio, difference},
    *,
};

fn app() -> App {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both())).start();
    logged();
    app
}

fn settings(app: &App) -> BlastSettings {
    app.world().resource::<BlastSettings>().clone()
}

fn in_metres() -> BlastSettings {
    BlastSettings::default().with_space(BlastSpace::YUp).with_gravity(9.8)
}

#[test]
fn a_3d_main_camera_chooses_the_settings_once() {
    let mut app = app();
    let menu = app.spawn(Camera2d);
    let portrait = RenderTarget::Image(Handle::default().into());
    app.spawn((Camera3d::default(), Camera { order: -1, ..default() }, portrait));
    assert_eq!(settings(app.frames(2)), default());

    app.edit::<Camera>(menu).order = 1;
    app.spawn(Camera3d::default());
    app.trigger(ThrowChunks::new(
        Vec3::ZERO,
        Blastable::new(1).with_look(Look::none()),
        Blast::default(),
    ));
    assert_eq!(settings(app.frames(1)), in_metres());
    assert_eq!(app.placed::<Flight>()[0].1.velocity, Vec3::Z * 6.);

    app.insert_resource(BlastSettings::default());
    assert_eq!(settings(app.frames(2)), default());
}

#[test]
fn a_camera_leaves_settings_that_were_chosen_or_loaded() {
    let mut chosen = app();
    chosen.insert_resource(BlastSettings::default().with_gravity(900.)).spawn(Camera3d::default());
    assert_eq!(settings(chosen.frames(2)).space, BlastSpace::TopDown);

    let text = RubbleSave::default().save(app().world_mut()).unwrap();
    let mut loaded = app();
    RubbleSave::default().load(loaded.world_mut(), &text).unwrap();
    loaded.spawn(Camera3d::default());
    assert_eq!(settings(loaded.frames(2)), default());
}

/// Breaks what has been spawned, and returns how many times as spread its pieces are after 0.4 s, and their bounces.
fn burst(app: &mut App, blast: Blast) -> (f32, usize) {
    let spread = |app: &mut App| {
        let places: Vec<_> =
            app.placed::<ChunkShape>().into_iter().map(|(place, _)| place).collect();
        let middle = places.iter().sum::<Vec3>() / places.len() as f32;
        places.iter().map(|place| place.distance(middle)).sum::<f32>()
    };
    let first = spread(app.trigger(ClearChunks).trigger(blast).frames(1));
    let later = spread(app.frames(24));
    let mut bounces = 0;
    for _ in 0..300 {
        let mut landings = app.frames(1).world_mut().resource_mut::<Messages<ChunkLanded>>();
        bounces += landings.drain().filter(|landed| !landed.rests).count();
    }
    assert_eq!(app.count::<With<Flight>>(), 0);
    (later / first, bounces)
}

#[test]
fn cut_pieces_burst_apart_and_bounce_unless_the_game_says_otherwise() {
    let mut app = app();
    let square = |side| {
        (
            Sprite::from_color(Color::WHITE, Vec2::splat(side)),
            Transform::from_xyz(0., side / 2., 0.),
        )
    };
    let written = Blastable::from_ron(&Blastable::cut(12).to_ron()).unwrap();
    for space in [BlastSpace::TopDown, BlastSpace::SideView] {
        app.insert_resource(BlastSettings::default().with_space(space));
        for (victim, side) in
            [(Blastable::from_ron("(cut: 12)").unwrap(), 40.), (written.clone(), 300.)]
        {
            app.spawn((victim, square(side)));
            let (growth, bounces) = burst(&mut app, Blast::new(Vec3::Y * side / 2., 99.));
            assert!(growth > 2. && bounces >= 12, "{space:?}, {side}: {growth}, {bounces}");
        }
    }

    let still =
        Blastable::cut(12).with_outward_speed(0.0..=0.0).with_bounce(0., 0.).with_jitter(0.);
    for victim in [Blastable::from_ron(&still.to_ron()).unwrap(), still] {
        app.spawn((victim, square(40.)));
        let (growth, bounces) = burst(&mut app, Blast::default());
        assert!((growth - 1.).abs() < 0.01 && bounces == 0, "{growth}, {bounces}");
    }
}

#[cfg(feature = "pbr")]
#[test]
fn a_crate_in_3d_bursts_and_lands_in_sight() {
    for source in [Vec3::ZERO, Vec3::new(1.5, 0., 0.)] {
        let mut app = app();
        app.spawn(Camera3d::default());
        let mesh = Mesh3d(add(&mut app, Cuboid::default()));
        let material = MeshMaterial3d(add::<StandardMaterial>(&mut app, Color::WHITE));
        app.spawn((Blastable::cut(12), mesh, material, Transform::from_xyz(0., 0.5, 0.)));
        let (growth, bounces) = burst(&mut app, Blast::new(source, 3.));
        assert!(growth > 2. && bounces >= 12, "{growth}, {bounces}");
        assert!(app.placed::<Resting>().iter().all(|(place, _)| place.length() < 12.));
        assert_quiet();
    }
}

#[test]
fn in_3d_rocks_and_chunks_with_no_look_are_stones() {
    let mut app = app();
    app.spawn(Camera3d::default());
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(999.) };
    app.spawn((Rockfield::new(20), view.clone()));
    let things = app
        .trigger(ThrowChunks::at(Vec3::Y, Blastable::new(5).with_chunk_radius(0.1)))
        .frames(1)
        .count::<With<Rock>>()
        + 5;
    if cfg!(feature = "pbr") {
        app.spawn((Rockfield::new(20), view, Look::none()));
        assert_eq!(app.set_frame(0.).frames(2).count::<(With<DrawnFor>, With<Mesh3d>)>(), things);
        assert_quiet();
    } else {
        assert_logged_once("`pbr` feature");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_ready_effect_adds_its_light_with_no_plugin_for_that() {
    let shots = [Studio::new((), ()), Studio::new((), BatchPlugin)].map(|mut studio| {
        let backdrop = Sprite::from_color(Color::srgb(0.1, 0.3, 0.6), Vec2::splat(999.));
        studio.app.spawn((backdrop, Transform::from_xyz(0., 0., -1.)));
        let blank = studio.shoot_still();
        studio.app.trigger(ThrowChunks::at(Vec3::ZERO, Blastable::explosion())).frames(12);
        let shot = studio.shoot_still();
        assert!(difference(&blank, &shot) > 0.05);
        shot
    });
    assert!(difference(&shots[0], &shots[1]) < 0.002);
    assert_quiet();
}

#[test]
fn what_is_emitted_is_on_the_layers_of_its_emitter_or_victim() {
    use bevy::camera::visibility::RenderLayers;

    let mut app = app();
    let spark = Blastable::new(1).with_chunk_radius(2.).with_lifetime(0.1);
    let pop = spark
        .clone()
        .with_emitter(ChunkEmitter::new(EmitWhen::Expires, spark.clone().with_kind(1)));
    let trail = ChunkEmitter::new(EmitWhen::Every(0.004), pop);
    let layer = RenderLayers::layer(3);
    let art = Sprite::from(add::<Image>(&mut app, Image::default()));
    let victims = [
        app.spawn((Blastable::new(2).with_emitter(trail.clone()), layer.clone())),
        app.spawn((
            Blastable::cut(2).with_extra(spark).with_emitter(trail.clone()),
            Visibility::default(),
            children![(art, layer.clone())],
        )),
    ];
    app.spawn((trail, layer.clone()));
    for victim in victims {
        app.trigger(Shatter::new(victim, Blast::default()));
    }
    for _ in 0..12 {
        let chunks = app.frames(1).find::<With<Chunk>>();
        assert!(chunks.into_iter().all(|chunk| app.get::<RenderLayers>(chunk) == layer));
    }
    assert!(app.placed::<Chunk>().iter().filter(|(_, chunk)| chunk.kind == 1).count() > 50);
}
