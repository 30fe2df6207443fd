//! Views from cameras.

use bevy::camera::{
    RenderTargetInfo, ScalingMode, SubCameraView, Viewport, visibility::RenderLayers,
};

use super::*;

/// A camera as the renderer leaves it once it knows its window.
pub fn camera(size: Vec2) -> Camera {
    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: size.as_uvec2(), scale_factor: 1. });
    camera
}

fn projection(change: impl FnOnce(&mut OrthographicProjection)) -> Projection {
    let mut projection = OrthographicProjection::default_2d();
    change(&mut projection);
    Projection::Orthographic(projection)
}

#[test]
fn any_scaling_mode_viewport_or_origin_is_filled_in_the_frame_it_is_spawned() {
    let half = Viewport { physical_size: UVec2::new(640, 720), ..default() };
    let tall = ScalingMode::FixedVertical { viewport_height: 1800. };
    let fixed = ScalingMode::Fixed { width: 500., height: 400. };
    let part = |full_size: [u32; 2], offset: [f32; 2], size: [u32; 2]| Camera {
        sub_camera_view: Some(SubCameraView {
            full_size: full_size.into(),
            offset: offset.into(),
            size: size.into(),
        }),
        ..camera(SCREEN)
    };
    let cases = [
        (part([32, 9], [16., 0.], [16, 9]), projection(|_| {}), Rect::new(0., -360., 1280., 360.)),
        (part([16, 9], [4., -4.5], [8, 9]), projection(|_| {}), Rect::new(-320., 0., 320., 720.)),
        (camera(SCREEN), projection(|_| {}), screen_at(Vec2::ZERO)),
        (camera(SCREEN), projection(|it| it.scale = 2.), Rect::new(-1280., -720., 1280., 720.)),
        (
            camera(SCREEN),
            projection(|it| it.viewport_origin = Vec2::ZERO),
            Rect::new(0., 0., 1280., 720.),
        ),
        (
            camera(SCREEN),
            projection(|it| it.scaling_mode = tall),
            Rect::new(-1600., -900., 1600., 900.),
        ),
        (
            Camera { viewport: Some(half), ..camera(SCREEN) },
            projection(|_| {}),
            Rect::new(-320., -360., 320., 360.),
        ),
        (
            Camera::default(),
            projection(|it| it.scaling_mode = fixed),
            Rect::new(-250., -200., 250., 200.),
        ),
    ];
    for (camera, projection, view) in cases {
        let mut app = app();
        app.spawn((Camera2d, camera, projection));
        app.spawn(scrolling(2000));
        assert_within(count_in(app.frames(1), view), 2000., 0.04, format_args!("{view:?}"));
        assert_eq!(count_where(&mut app, |at| !view.inflate(34.09).contains(at.xy())), 0.);
    }
}

#[test]
fn a_parented_camera_that_turns_and_zooms_keeps_its_density() {
    let mut app = app();
    let rig = app.set_frame(0.05).spawn(Transform::default());
    let arm = Transform::from_xyz(300., 0., 0.);
    let eye = app.spawn((Camera2d, camera(SCREEN), arm, ChildOf(rig)));
    let field = app.spawn((Rockfield::from_density(2e-3).with_seed(2), RockfieldView::Camera(eye)));
    let densities = (0..1200u16).map(|frame| {
        let time = f32::from(frame) * 0.05;
        let (pose, zoom) = (
            Transform::from_xyz(150. * time, 0., 0.).with_rotation(Quat::from_rotation_z(time)),
            1. + 0.3 * time.cos(),
        );
        app.insert(rig, pose).insert(eye, projection(|it| it.scale = zoom)).update();
        let (to_view, state) =
            ((pose * arm).compute_affine().inverse(), app.get::<RockfieldState>(field));
        let seen = count_where(&mut app, |at| {
            screen_at(Vec2::ZERO).contains(to_view.transform_point3(at).xy() / zoom)
        });
        if frame % 50 == 0 {
            assert!((seen - count_where(&mut app, |at| state.sees(at))).abs() <= 1.);
            assert_within(state.target().into(), (1843.2 * zoom * zoom).into(), 1e-4, "target");
        }
        seen / f64::from(zoom * zoom)
    });
    assert_within(mean(densities), 1843.2, 0.02, "rocks a screen");
}

#[test]
fn auto_takes_the_lowest_active_camera_that_sees_the_fields_layers() {
    let mut app = app();
    for (x, order, is_active, layer) in
        [(0., 0, true, 0), (5e3, 1, true, 0), (1e4, -1, false, 0), (2e4, -2, true, 3)]
    {
        let camera = Camera { order, is_active, ..camera(SCREEN) };
        app.spawn((Camera2d, camera, Transform::from_xyz(x, 0., 0.), RenderLayers::layer(layer)));
    }
    app.spawn(scrolling(1000));
    app.spawn((scrolling(300), RenderLayers::layer(3)));
    assert_within(count_in(app.frames(1), screen_at(Vec2::ZERO)), 1000., 0.05, "layer 0");
    assert_within(count_in(&mut app, screen_at(Vec2::X * 2e4)), 300., 0.05, "layer 3");
}

#[test]
fn a_minimised_window_or_a_missing_camera_holds_the_field() {
    let (mut app, view) = (app(), screen_at(Vec2::ZERO));
    let eye = app.spawn((Camera2d, camera(SCREEN)));
    app.spawn(scrolling(200));
    let before = snapshot(app.frames(5));
    assert_eq!(snapshot(app.insert(eye, camera(Vec2::ZERO)).frames(100)), before);
    app.world_mut().despawn(eye);
    assert_eq!(snapshot(app.frames(100)), before);
    app.spawn((Camera2d, camera(SCREEN)));
    assert!(step_unseen(&mut app, view, view) <= 3);
    assert_ne!(snapshot(&mut app), before);
    assert_quiet();
}
