//! Fields that fill a 3D camera's view.

use bevy::camera::{CameraProjection, ScalingMode};

use super::{cameras::camera, *};

fn perspective(degrees: f32, aspect_ratio: f32) -> Projection {
    Projection::Perspective(PerspectiveProjection {
        fov: degrees.to_radians(),
        aspect_ratio,
        ..default()
    })
}

fn orthographic() -> Projection {
    let scaling_mode = ScalingMode::Fixed { width: 320., height: 180. };
    let mut projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
    projection.update(1., 1.);
    Projection::Orthographic(projection)
}

fn small_rocks(field: Rockfield) -> Rockfield {
    field.with_radius(1.0..=3.0).with_seed(1)
}

/// The rocks that Bevy's own matrices put in the picture.
fn in_sight(app: &mut App, eye: Entity) -> f64 {
    let to_clip = app.get::<Projection>(eye).get_clip_from_view()
        * app.get::<Transform>(eye).to_matrix().inverse();
    count_where(app, |at| {
        let clip = to_clip * at.extend(1.);
        clip.w > 0. && clip.xy().abs().max_element() <= clip.w && clip.z <= clip.w
    })
}

fn stunt_flight(time: f32) -> Transform {
    let rotation = Quat::from_euler(EulerRot::YXZ, time * 0.9, (time * 0.7).sin(), time * 2.);
    Transform::from_xyz(150. * time, 200. * (time / 2.).sin(), 90. * time.cos())
        .with_rotation(rotation)
}

#[test]
fn a_field_alone_finds_a_3d_camera_and_its_default_range_follows_its_rocks() {
    let furthest = [
        Rockfield::new(200).with_seed(1),
        small_rocks(Rockfield::new(200)),
        small_rocks(Rockfield::new(50)),
    ]
    .map(|field| {
        let (mut app, count) = (app(), field.count().unwrap());
        let eye = app.spawn((Camera3d::default(), perspective(45., 1.6)));
        let field = app.set_frame(10.).spawn(field);
        assert_within(
            mean((0..60).map(|_| in_sight(app.frames(1), eye))),
            count.into(),
            0.04,
            "in sight",
        );
        let state = app.get::<RockfieldState>(field);
        assert_eq!(count_where(&mut app, |at| state.sees(at)), in_sight(&mut app, eye));
        app.placed::<Rock>().iter().map(|(at, _)| at.length()).fold(0., f32::max).round()
    });
    assert_eq!(furthest, [1000., 165., 82.]);
    assert_quiet();
}

#[test]
fn under_any_flight_the_count_holds_and_rocks_come_and_go_only_at_the_range_with_no_size() {
    let wide = perspective(70., 16. / 9.);
    let persistent = Rockfield::from_density(1.2e-5).with_persistent(true);
    for (projection, settings) in [
        (wide.clone(), Rockfield::new(500)),
        (orthographic(), Rockfield::new(200)),
        (wide, persistent),
    ] {
        let mut app = app();
        let eye = app.set_frame(1. / 30.).spawn((
            Camera3d::default(),
            camera(SCREEN),
            projection,
            stunt_flight(0.),
        ));
        let field = app.spawn(small_rocks(settings.clone()).with_range(400.));
        let (mut before, mut changes) = (presences(app.frames(1)), 0);
        let counts = (1..400u16).map(|frame| {
            let pose = stunt_flight(f32::from(frame) / 30.);
            let after = presences(app.insert(eye, pose).frames(1));
            for (rock, &(at, presence)) in before.iter().chain(&after) {
                if !(before.contains_key(rock) && after.contains_key(rock)) {
                    assert!(
                        presence < 0.03 && at.distance(pose.translation) > 385.,
                        "{presence} at {at}"
                    );
                    changes += 1;
                }
            }
            assert!(
                after
                    .values()
                    .all(|&(at, presence)| presence == 1. || at.distance(pose.translation) > 279.)
            );
            before = after;
            in_sight(&mut app, eye)
        });
        let (count, target) = (mean(counts), app.get::<RockfieldState>(field).target());
        assert_within(count, settings.count().map_or(target.into(), f64::from), 0.03, "in sight");
        assert!(changes > 1000);
    }
}

#[test]
fn turning_or_zooming_shows_the_same_rocks_unless_there_is_a_transition() {
    for (transition, zoomed_in) in [(None, 250.), (Some(0.5), 1000.)] {
        let mut app = app();
        let eye = app.spawn((Camera3d::default(), perspective(90., 1.)));
        let mut field = small_rocks(Rockfield::new(1000)).with_any_direction(0.0..=0.0);
        field.density_transition = transition;
        app.spawn(field);
        let rocks = snapshot(app.frames(1));
        app.insert(eye, Transform::from_rotation(Quat::from_rotation_y(3.))).frames(9);
        assert_eq!(snapshot(&mut app), rocks);
        // A quarter of the solid angle.
        assert_within(
            in_sight(app.insert(eye, perspective(42.36, 1.)).frames(40), eye),
            zoomed_in,
            0.1,
            "zoomed in",
        );
        assert_eq!(snapshot(&mut app) == rocks, transition.is_none());
    }
}

#[test]
fn an_orthographic_camera_is_flat_only_while_it_looks_along_z_with_no_range() {
    let isometric = Transform::from_xyz(9., 9., 9.).looking_at(Vec3::ZERO, Vec3::Y);
    for (pose, range, is_flat) in [
        (Transform::from_xyz(0., 0., 9.), None, true),
        (default(), Some(400.), false),
        (isometric, None, false),
    ] {
        let mut app = app();
        let eye = app.set_frame(9.).spawn((Camera3d::default(), orthographic(), pose));
        let mut field = small_rocks(Rockfield::new(500));
        field.range = range;
        app.spawn((field, RockfieldView::Camera(eye)));
        assert_within(mean((0..20).map(|_| in_sight(app.frames(1), eye))), 500., 0.03, "in sight");
        assert_eq!(count_where(&mut app, |at| at.z != 0.) == 0., is_flat);
    }
}

#[test]
fn a_2d_camera_comes_first_unless_the_field_has_a_range() {
    let mut app = app();
    let flat = app.spawn((Camera2d, Camera { order: 1, ..camera(SCREEN) }));
    app.spawn(Camera3d::default());
    let fields = [app.spawn(Rockfield::new(9)), app.spawn(Rockfield::new(9).with_range(300.))];
    assert!(
        app.frames(1)
            .placed::<Rock>()
            .iter()
            .all(|(at, rock)| (at.z == 0.) == (rock.field == fields[0]))
    );
    app.edit::<Camera>(flat).is_active = false;
    assert!(app.frames(2).placed::<Rock>().iter().any(|(at, _)| at.z == 0.));
    assert_quiet();
    app.insert(fields[1], RockfieldView::Rect(screen_at(Vec2::ZERO))).frames(3);
    assert_logged_once("`range` does nothing");
}

#[test]
fn several_cameras_share_one_field_with_zones() {
    let mut app = app();
    let eyes = [0., 100.].map(|x| {
        app.spawn((Camera3d::default(), perspective(90., 1.), Transform::from_xyz(x, 0., 0.)))
    });
    let behind = Zone::new(ZoneShape::Box { center: Vec3::Z * 500., size: Vec3::splat(1000.) })
        .with_share(0.);
    let field = small_rocks(Rockfield::new(400)).with_range(200.).with_zones([behind]);
    app.set_frame(2.).spawn((field, RockfieldView::Union(eyes.map(RockfieldView::Camera).into())));
    assert_within(
        mean((0..50).map(|_| count_where(app.frames(1), |at| at.distance(Vec3::X * 100.) < 200.))),
        1200.,
        0.03,
        "half a ball",
    );
    assert_eq!(
        count_where(&mut app, |at| at.z > 0.
            || at.length().min(at.distance(Vec3::X * 100.)) > 200.),
        0.
    );
}

#[test]
fn a_custom_projection_and_a_2d_camera_with_perspective_get_their_counts() {
    let (lens, pose) = (PerspectiveProjection::default(), Transform::from_xyz(0., 0., 900.));
    for is_2d in [false, true] {
        let mut app = app();
        let camera = app.spawn((Projection::custom(lens.clone()), pose));
        if is_2d {
            app.insert(camera, Camera2d)
        } else {
            app.insert(camera, Camera3d::default())
        };
        app.spawn(Rockfield::new(400).with_radius(1.0..=2.0).with_seed(1));
        let is_seen =
            |at: Vec3| at.xy().abs().max_element() < (900. - at.z) * (lens.fov / 2.).tan();
        let seen = count_where(app.frames(2), is_seen);
        assert!((340.0..700.).contains(&seen), "{seen}");
        assert_eq!(count_where(&mut app, |at| at.z != 0.) == 0., is_2d);
        if is_2d {
            app.insert(camera, Transform::default()).frames(2);
            assert_logged_once("higher z");
        }
    }
}

#[test]
fn a_density_that_suits_2d_still_shows_rocks_to_a_3d_camera() {
    let mut app = app();
    let eye = app.spawn((Camera3d::default(), perspective(45., 1.6)));
    let field = Rockfield::from_density(0.002).with_radius(4.0..=14.0).with_elsewhere(0.05);
    app.spawn(field.with_seed(1));
    assert!(in_sight(app.frames(2), eye) > 10.);
}
