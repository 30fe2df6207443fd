//! Rocks and fields that have parents, are disabled, or are cloned.

use std::f32::consts::FRAC_PI_2;

use super::*;

#[test]
fn a_rock_with_a_parent_moves_turns_and_leaves_in_the_world() {
    let center = Vec2::new(5000., -3000.);
    let at_center = Transform::from_translation(center.extend(0.));
    let parents = [
        at_center,
        at_center.with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.)),
        at_center.with_scale(Vec3::new(-1., 1., 0.)),
    ];
    for parent in parents {
        let mut app = app_with((TransformPlugin, RockfieldPlugin::default()));
        let field = app.spawn((scrolling(0), RockfieldView::Rect(screen_at(center))));
        let ship = app.spawn(parent);
        let held = app.spawn((Rock::new(field, 10.), ChildOf(ship)));
        let drift = Drift::new(Vec3::X * 60.).with_spin(Vec3::Z * 0.5);
        let loose = app.spawn((Rock::new(field, 10.), drift, ChildOf(ship)));
        let pose = app.frames(60).get::<GlobalTransform>(loose).affine();
        assert_near(pose.translation.into(), (center + Vec2::X * 60.).extend(0.), 0.01);
        let turn = (parent.rotation * parent.scale.with_y(0.)).xy().angle_to(pose.x_axis.xy());
        assert!((turn - 0.5).abs() < 1e-4, "{turn}");
        assert!(app.set_frame(1.).frames(10).exists(loose) && !app.frames(1).exists(loose));
        assert!(app.exists(held));
        assert!(!app.insert(ship, Transform::default()).frames(1).exists(held));
    }
}

#[test]
fn rocks_that_share_a_parent_go_without_disturbing_its_other_children() {
    let (mut app, field) = app_and_field(scrolling(200));
    let (parent, mut others) = (app.spawn(Transform::default()), Vec::new());
    for rock in app.find::<With<Rock>>() {
        others.push(app.insert(rock, ChildOf(parent)).spawn(ChildOf(parent)));
    }
    app.trigger(ClearRocks::new(field));
    assert_eq!(app.world().get::<Children>(parent).unwrap()[..], others);
}

#[test]
fn a_games_own_disabling_component_holds_a_field_and_hides_no_rock_from_it() {
    #[derive(Component)]
    struct Asleep;

    let mut app = new_app();
    app.register_disabling_component::<Asleep>();
    app.add_plugins((MinimalPlugins, RockfieldPlugin::default())).start();
    let field = app.spawn((scrolling(100), RockfieldView::Rect(screen_at(Vec2::ZERO))));
    let before = snapshot(app.frames(1));
    assert!(before.len() > 90 && snapshot(app.insert(field, Asleep).frames(20)) == before);
    let rock = app.find::<With<Rock>>()[0];
    app.insert(rock, Asleep).world_mut().despawn(field);
    assert!(!app.exists(rock));
}

#[test]
fn a_clone_of_a_field_starts_anew_with_rocks_of_its_own() {
    let (mut app, original) = app_and_field(Rockfield::new(200));
    let copy = app.frames(10).world_mut().entity_mut(original).clone_and_spawn();
    for frames in [1, 600] {
        let rocks = app.frames(frames).placed::<Rock>();
        let [first, second] = [original, copy].map(|field| {
            rocks
                .iter()
                .filter(|(_, rock)| rock.field == field)
                .map(|(at, _)| *at)
                .collect::<Vec<_>>()
        });
        assert!(second.len() > 190 && second.iter().all(|at| !first.contains(at)));
    }
}
