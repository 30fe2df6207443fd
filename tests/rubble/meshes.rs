//! 3D looks. CI runs these with `--features pbr`.

use std::collections::HashSet;

use bevy::{
    camera::visibility::RenderLayers, core_pipeline::tonemapping::Tonemapping,
    ecs::entity_disabling::Disabled,
};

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
fn rocks_get_shared_meshes_only_on_request_which_follow_their_radius_and_presence() {
    let mut app = app();
    app.spawn(Camera3d::default());
    let field = app
        .spawn(Rockfield::new(20).with_kinds([RockKind::new(1.), RockKind::new(1.)]).with_seed(1));
    assert!(drawn(app.frames(2)).is_empty());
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
    app.world_mut().entity_mut(field).remove::<Look3d>();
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
    assert_eq!(sizes(app.insert(rock, Disabled).insert(copy, Mesh3d::default())), []);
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
    let target = studio.app.get::<bevy::camera::RenderTarget>(studio.camera);
    studio.app.world_mut().despawn(studio.camera);
    studio.app.spawn((Camera3d::default(), Tonemapping::None, target));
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
