//! 3D looks. CI runs these with `--features pbr`.

use std::collections::HashSet;

use bevy::{camera::visibility::RenderLayers, ecs::entity_disabling::Disabled};

use super::{
    studio::{Studio, difference},
    *,
};

type Material = MeshMaterial3d<StandardMaterial>;

fn app() -> App {
    let mut app = app_with((TransformPlugin, both()));
    app.init_resource::<Assets<Image>>()
        .init_resource::<Assets<Mesh>>()
        .init_resource::<Assets<StandardMaterial>>();
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d));
    app
}

/// Each mesh that is drawn, with its pose and material.
fn drawn(app: &mut App) -> Vec<(GlobalTransform, Mesh3d, Material)> {
    let mut meshes = app.world_mut().query::<(&GlobalTransform, &Mesh3d, &Material)>();
    meshes
        .iter(app.world())
        .filter(|(pose, ..)| pose.scale().x > 0.)
        .map(|(pose, mesh, material)| (*pose, mesh.clone(), material.clone()))
        .collect()
}

fn color(app: &App, material: &Material) -> Color {
    app.world().resource::<Assets<StandardMaterial>>().get(material).unwrap().base_color
}

#[test]
fn rocks_get_shared_meshes_which_follow_their_radius_and_presence() {
    let mut app = app();
    app.spawn(Camera3d::default());
    let field = app
        .spawn(Rockfield::new(20).with_kinds([RockKind::new(1.), RockKind::new(1.)]).with_seed(1));
    for tint in [Color::BLACK, Color::WHITE] {
        app.insert(field, Look3d::default().with_kind(1, Look3d::default().with_tint(tint)))
            .frames(20);
        let models = drawn(&mut app);
        assert!(models.len() > 300 && app.count::<With<Mesh3d>>() == app.count::<With<Rock>>());
        for entity in app.find::<With<Rock>>() {
            let (rock, pose, presence) = (
                app.get::<Rock>(entity),
                app.get::<Transform>(entity),
                app.get::<RockPresence>(entity).0,
            );
            let (shown, _, material) =
                models.iter().find(|model| model.0.translation() == pose.translation).unwrap();
            assert_near(
                shown.transform_point(Vec3::X),
                pose.transform_point(Vec3::X * rock.radius * presence),
                1e-3,
            );
            assert_near(app.get::<GlobalTransform>(entity).scale(), Vec3::ONE, 1e-4);
            assert_eq!(color(&app, material) == tint, rock.kind == 1);
        }
        assert_eq!(
            models.iter().map(|model| (model.1.id(), model.2.id())).collect::<HashSet<_>>().len(),
            12
        );
    }
    app.world_mut().entity_mut(field).remove::<Look3d>().insert(Look::none());
    assert_eq!(app.frames(1).count::<With<Mesh3d>>(), 0);
    assert_quiet();
}

#[test]
fn a_model_follows_what_the_game_does_to_its_rock() {
    let mut app = app();
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(99.) };
    let field = app.spawn((Rockfield::new(0), view, Look3d::default(), RenderLayers::layer(2)));
    let rock = app.spawn(Rock::new(field, 2.));
    let sizes = |app: &mut App| {
        drawn(app.frames(1)).iter().map(|model| model.0.scale().x).collect::<Vec<_>>()
    };
    assert_eq!(sizes(&mut app), [2.]);
    let model = app.find::<With<Mesh3d>>()[0];
    assert_eq!(app.get::<RenderLayers>(model), RenderLayers::layer(2));
    app.edit::<Rock>(rock).radius = 3.;
    let copy = app.world_mut().entity_mut(rock).clone_and_spawn();
    assert_eq!(sizes(&mut app), [3., 3.]);
    assert_eq!(sizes(app.insert(rock, Disabled).insert(copy, Mesh3d::default())), [0.; 0]);
    app.world_mut().entity_mut(rock).remove::<Disabled>();
    assert_eq!(sizes(&mut app), [3.]);
    app.world_mut().despawn(field);
    assert_eq!(app.frames(1).count::<With<Mesh3d>>(), 0);
}

#[test]
fn chunks_take_their_victims_material_and_shrink_and_fade_with_few_copies_of_it() {
    let mut app = app();
    let red = app
        .world_mut()
        .resource_mut::<Assets<StandardMaterial>>()
        .add(Color::from(LinearRgba::RED));
    let pieces =
        Blastable::new(200).with_chunk_radius(2.).with_lifetime(1.).with_shrink(1.).with_fade(1.);
    app.insert_resource(ChunkLooks3d(Look3d::default().with_kind(1, Look3d::none())));
    app.spawn((
        pieces.with_extra(Blastable::new(9).with_kind(1)),
        children![MeshMaterial3d(red.clone())],
    ));
    let models = drawn(app.trigger(Blast::default()).frames(1));
    assert!(models.len() == 200 && models.iter().all(|model| model.2.0 == red));
    for (pose, _, material) in drawn(app.frames(30)) {
        assert_near(pose.scale(), Vec3::ONE, 1e-3);
        assert_eq!(color(&app, &material), LinearRgba::RED.with_alpha(0.5).into());
    }
    assert_eq!(app.frames(31).count::<With<Mesh3d>>(), 0);
    assert!(app.world().resource::<Assets<StandardMaterial>>().len() <= 17);
}

#[test]
fn a_victim_passes_on_its_childs_material_though_the_one_before_it_had_none() {
    let mut app = app();
    let black = app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(Color::BLACK);
    app.insert_resource(ChunkLooks3d(Look3d::default()));
    app.spawn((Blastable::new(3), children![Transform::default()]));
    app.spawn((Blastable::new(3), children![MeshMaterial3d(black.clone())]));
    let models = drawn(app.trigger(Blast::default()).frames(1));
    assert_eq!((models.len(), models.iter().filter(|model| model.2.0 == black).count()), (6, 3));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_field_and_its_look_alone_fill_a_3d_picture() {
    let mut studio = Studio::new((), ());
    studio.go_3d(default());
    studio.app.spawn(DirectionalLight::default());
    studio.app.frames(20);
    let blank = studio.shoot();
    let field = studio.app.spawn((Rockfield::new(200), Look3d::default()));
    studio.app.frames(5);
    let shot = studio.shoot();
    assert!((0.15..0.7).contains(&difference(&blank, &shot)), "{}", difference(&blank, &shot));
    studio.app.insert(field, Visibility::Hidden);
    assert!(studio.shoot() == blank);
    assert_quiet();
}

#[test]
fn a_loaded_game_has_its_3d_looks_and_its_victims_colours() {
    let mut app = app();
    let red = app
        .world_mut()
        .resource_mut::<Assets<StandardMaterial>>()
        .add(Color::from(LinearRgba::RED));
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(999.) };
    app.spawn((Rockfield::new(9), view, Look3d::default().with_tint(LinearRgba::BLUE)));
    app.init_resource::<ChunkLooks3d>().spawn((Blastable::new(5), MeshMaterial3d(red)));
    let text =
        RubbleSave::default().save(app.trigger(Blast::default()).frames(3).world_mut()).unwrap();
    let mut copy = self::app();
    RubbleSave::default().load(copy.world_mut(), &text).unwrap();
    let [original, copy] = [app, copy].map(|mut app| {
        let shown = drawn(app.frames(1));
        shown
            .iter()
            .map(|(pose, _, material)| format!("{:?}", (pose, color(&app, material))))
            .collect::<HashSet<_>>()
    });
    assert!(original.len() > 13 && original == copy);
    assert_quiet();
}

#[test]
fn a_fading_material_neither_brightens_nor_turns_inside_out_and_its_shadow_shrinks() {
    let mut app = app();
    app.init_resource::<ChunkLooks3d>()
        .spawn(DirectionalLight { shadow_maps_enabled: true, ..default() });
    let white = || StandardMaterial::from(Color::WHITE);
    for material in [
        StandardMaterial { alpha_mode: AlphaMode::Premultiplied, ..white() },
        StandardMaterial { double_sided: true, cull_mode: None, ..white() },
    ] {
        let material = app.world_mut().resource_mut::<Assets<_>>().add(material);
        app.spawn((
            Blastable::new(1).with_chunk_radius(1.).with_lifetime(1.).with_fade(1.),
            MeshMaterial3d(material.clone()),
        ));
        let (casters, shown): (Vec<_>, Vec<_>) = drawn(app.trigger(Blast::default()).frames(46))
            .into_iter()
            .partition(|it| it.2.0 == material);
        let faded = app.world().resource::<Assets<StandardMaterial>>().get(&shown[0].2).unwrap();
        let light = if faded.alpha_mode == AlphaMode::Blend { 1. } else { 0.25 };
        assert_eq!(
            (faded.base_color, faded.cull_mode.is_some()),
            (LinearRgba::gray(light).with_alpha(0.25).into(), true)
        );
        assert_near(casters[0].0.scale(), Vec3::splat(0.5), 1e-3);
        assert_eq!(app.frames(20).count::<With<Mesh3d>>(), 0);
    }
}

#[test]
fn a_field_with_a_3d_look_takes_the_3d_camera_and_not_the_huds() {
    let mut app = app();
    app.spawn((
        Camera2d,
        Projection::Orthographic(OrthographicProjection {
            area: SCREEN,
            ..OrthographicProjection::default_2d()
        }),
    ));
    app.spawn(Camera3d::default());
    app.spawn((Rockfield::new(9), Look3d::default()));
    assert!(drawn(app.frames(2)).len() > 30 && app.count::<With<Sprite>>() == 0);
}

#[test]
fn a_piece_recolours_a_mesh_and_its_copies_of_the_material_are_freed() {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both())).start();
    let before = app.world().resource::<Assets<StandardMaterial>>().len();
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(99.) };
    let field = app.spawn((Rockfield::new(0), view, Look3d::default().with_tint(LinearRgba::BLUE)));
    let rock = app.spawn(Rock::new(field, 2.));
    for (tint, size) in [(LinearRgba::RED, 6.), (LinearRgba::BLUE, 4.)] {
        let mut piece = app.frames(1).edit::<Piece>(rock);
        (piece.tint, piece.size) = (tint, Vec2::splat(size));
        let (pose, _, material) = drawn(app.frames(1)).remove(0);
        assert_eq!((color(&app, &material), pose.scale().x), (tint.into(), size / 2.));
    }
    let mesh = app.find::<With<Mesh3d>>()[0];
    assert_eq!(app.get::<DrawnFor>(mesh), DrawnFor(rock));
    let copies = |app: &mut App| app.world().resource::<Assets<StandardMaterial>>().len() - before;
    assert_eq!((copies(app.frames(1)), copies(app.frames(99))), (2, 1));
}

#[test]
fn a_chunk_takes_the_most_particular_look_that_it_has() {
    let mut app = app();
    let tints = [0.25, 0.5, 0.625, 0.75, 1.].map(LinearRgba::gray);
    let (flat, solid) = (
        |at: usize| Look::glow().with_tint(tints[at]),
        |at: usize| Look3d::default().with_tint(tints[at]),
    );
    for (first, tint) in tints.into_iter().enumerate() {
        let looks =
            ChunkLooks::new(flat(4)).with_kind(7, if first <= 2 { flat(2) } else { default() });
        app.insert_resource(looks).insert_resource(ChunkLooks3d(
            solid(3).with_kind(if first == 0 { 7 } else { 8 }, solid(0)),
        ));
        if first == 4 {
            app.world_mut().remove_resource::<ChunkLooks3d>();
        }
        let chunk = Blastable::new(1).with_kind(7).with_chunk_radius(1.).with_look(if first <= 1 {
            flat(1)
        } else {
            default()
        });
        app.trigger(ClearChunks).trigger(ThrowChunks::at(Vec3::ZERO, chunk)).frames(2);
        assert_eq!(
            (app.placed::<Piece>()[0].1.tint, app.count::<With<Mesh3d>>()),
            (tint, usize::from(first % 3 == 0))
        );
    }
}

#[test]
fn stones_take_colours_from_their_victims_texture_and_extras_take_nothing() {
    let mut app = app();
    let palette = app.world_mut().resource_mut::<Assets<Image>>().add(studio::gradient(8, 8, 0));
    let material = app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(palette);
    let mesh = app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::default());
    app.init_resource::<ChunkLooks3d>().spawn((
        Blastable::new(30).with_extra(Blastable::new(5)),
        Mesh3d(mesh),
        MeshMaterial3d(material),
    ));
    let shown = drawn(app.trigger(Blast::default()).frames(1));
    let materials = app.world().resource::<Assets<StandardMaterial>>();
    assert!(shown.iter().all(|it| materials.get(&it.2).unwrap().base_color_texture.is_none()));
    assert_eq!(
        (shown.len(), shown.iter().filter(|it| color(&app, &it.2).to_linear().blue == 0.).count()),
        (35, 30)
    );
}

#[test]
fn a_presets_look_can_name_meshes() {
    let look =
        Look::from_ron(r#"(art: Meshes(["rock.glb#Mesh0/Primitive0"]), tint: (1, 0, 0))"#).unwrap();
    assert_eq!(Look::from_ron(&look.to_ron()).unwrap(), look);
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both())).start();
    let field = app.spawn((
        Rockfield::new(5),
        RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(999.) },
        look,
    ));
    let (_, mesh, material) = drawn(app.frames(2)).remove(0);
    assert_eq!(
        (mesh.0.path(), color(&app, &material).to_linear()),
        (Some(&"rock.glb#Mesh0/Primitive0".into()), LinearRgba::RED)
    );
    logged();
    app.insert(field, RockfieldView::Rect(SCREEN)).frames(2);
    assert!(logged().iter().any(|line| line.contains("its world is 2D")));
}
