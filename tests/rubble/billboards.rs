//! Flat art in 3D. These need a Vulkan driver, and CI runs them with `--features pbr`.

use bevy::{
    camera::{Hdr, RenderTarget, ScalingMode, Viewport, visibility::RenderLayers},
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::Tonemapping,
    },
};

use super::{
    studio::{SIZE, Studio, difference},
    *,
};

fn studio() -> Studio {
    let mut studio = Studio::with_all_features();
    studio.go_3d(Transform::from_xyz(0., 0., 10.));
    studio
        .app
        .insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d))
        .insert_resource(ClearColor(Color::BLACK));
    studio
}

/// A still square of one colour, 2 units across.
fn square(studio: &mut Studio, at: Vec3, color: LinearRgba, is_additive: bool) {
    let look =
        Look::images([studio.add(Image::default())]).with_tint(color).with_additive(is_additive);
    studio.app.trigger(ThrowChunks::at(
        at,
        Blastable::new(1)
            .with_chunk_radius(1.)
            .with_face_velocity(true)
            .with_lifetime(99.)
            .with_look(look),
    ));
}

fn pane(studio: &mut Studio, z: f32, color: LinearRgba) -> Entity {
    let material = studio.add(StandardMaterial {
        unlit: true,
        fog_enabled: false,
        ..Color::from(color).into()
    });
    let mesh = studio.add(Mesh::from(Rectangle::new(9., 9.)));
    studio.app.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_xyz(0., 0., z)))
}

#[track_caller]
fn assert_middle(studio: &mut Studio, [red, green, blue]: [f32; 3]) {
    studio.app.frames(3);
    let (shot, middle) = (studio.shoot(), 4 * (SIZE.x * (SIZE.y + 1) / 2) as usize);
    // With deferred rendering, wgpu warns of Bevy's own lighting shader.
    let lines = logged();
    assert!(lines.iter().all(|line| line.contains("used in a pipeline with Equal")), "{lines:#?}");
    let expected = Srgba::from(LinearRgba::rgb(red, green, blue)).to_u8_array();
    assert!(
        difference(&shot[middle..middle + 4], &expected) == 0.,
        "{:?}, not {expected:?}",
        &shot[middle..middle + 4]
    );
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn quads_blend_from_far_to_near_among_meshes_for_any_camera() {
    let mut studio = studio();
    square(&mut studio, Vec3::Z * 2., LinearRgba::RED.with_alpha(0.5), false);
    square(&mut studio, Vec3::Z * -2., LinearRgba::BLUE, true);
    pane(&mut studio, 0., LinearRgba::GREEN.with_alpha(0.5));
    let (camera, mixed) = (studio.camera, [0.5, 0.25, 0.25]);
    assert_middle(&mut studio, mixed);
    studio.app.insert(camera, Hdr);
    assert_middle(&mut studio, mixed);
    studio.app.insert(camera, (Msaa::Off, DepthPrepass, DeferredPrepass));
    assert_middle(&mut studio, mixed);
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 9. };
    studio.app.insert(
        camera,
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_3d()
        }),
    );
    assert_middle(&mut studio, mixed);

    let wall = pane(&mut studio, 1., LinearRgba::BLACK);
    assert_middle(&mut studio, [0.5, 0., 0.]);
    studio.app.world_mut().despawn(wall);
    // A second camera, from behind, where the pane has no face.
    let viewport =
        Some(Viewport { physical_position: SIZE / 4, physical_size: SIZE / 2, ..default() });
    let (target, behind) = (
        studio.app.get::<RenderTarget>(camera),
        Transform::from_xyz(0., 0., -10.).looking_at(Vec3::ZERO, Vec3::Y),
    );
    let second = studio.app.spawn((
        Camera3d::default(),
        Camera { order: 1, viewport, ..default() },
        Tonemapping::None,
        target,
        behind,
    ));
    assert_middle(&mut studio, [0.5, 0., 1.]);
    studio.app.insert(second, RenderLayers::layer(1));
    assert_middle(&mut studio, [0.; 3]);
    assert_eq!(studio.app.count::<With<DrawnFor>>(), 0);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn quads_take_fog_and_meet_a_surface_softly() {
    let mut studio = studio();
    square(&mut studio, Vec3::ZERO, LinearRgba::RED, false);
    pane(&mut studio, -0.3, LinearRgba::BLACK);
    studio.app.insert(studio.camera, DepthPrepass);
    assert_middle(&mut studio, [0.5, 0., 0.]);
    let fog = DistanceFog {
        color: LinearRgba::BLUE.into(),
        falloff: FogFalloff::Linear { start: 0., end: 20. },
        ..default()
    };
    studio.app.insert(studio.camera, fog);
    assert_middle(&mut studio, [0.25, 0., 0.25]);
    studio.app.trigger(ClearChunks);
    square(&mut studio, Vec3::ZERO, LinearRgba::RED, true);
    assert_middle(&mut studio, [0.25, 0., 0.]);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_streak_points_along_its_motion_on_the_screen_on_a_browsers_device() {
    let mut studio = Studio::new((), ());
    studio.go_3d(Transform::from_xyz(10., 0., 0.).looking_at(Vec3::ZERO, Vec3::Y));
    let blank = studio.shoot();
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(99.) };
    let field = studio.app.spawn((Rockfield::new(0).with_time_scale(0.), view, Look::sparks()));
    let rock = studio.app.spawn((Rock::new(field, 3.), Drift::default().with_face_velocity(true)));
    for (velocity, is_upright) in [(Vec3::Y, true), (Vec3::Z, false)] {
        studio.app.edit::<Drift>(rock).velocity = velocity;
        studio.app.frames(3);
        let shot = studio.shoot();
        let lit = (0..SIZE.element_product())
            .filter(|&at| shot[4 * at as usize] != blank[4 * at as usize]);
        let size = lit
            .fold(URect::EMPTY, |all, at| all.union_point(UVec2::new(at % SIZE.x, at / SIZE.x)))
            .size();
        assert!(
            size.max_element() > 3 * size.min_element() && (size.y > size.x) == is_upright,
            "{size}"
        );
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn quads_keep_their_place_among_meshes_with_order_independent_transparency() {
    let mut studio = studio();
    studio.app.insert(studio.camera, (OrderIndependentTransparencySettings::default(), Msaa::Off));
    square(&mut studio, Vec3::Z * 2., LinearRgba::RED.with_alpha(0.5), false);
    square(&mut studio, Vec3::Z * 3., LinearRgba::BLUE * 0.5, true);
    pane(&mut studio, 0., LinearRgba::GREEN.with_alpha(0.8));
    assert_middle(&mut studio, [0.5, 0.4, 0.25]);
}
