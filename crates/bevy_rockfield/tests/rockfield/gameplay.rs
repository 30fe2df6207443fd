//! What a game does with rocks.

use bevy::diagnostic::DiagnosticsStore;

use super::*;

/// An app whose field lets nothing in, with one rock of the game's own at the origin.
fn one_rock(drift: Drift) -> (App, Entity) {
    let (mut app, field) = app_and_field(scrolling(0));
    let rock = app.spawn((Rock::new(field, 100.), drift));
    (app, rock)
}

#[test]
fn a_rock_can_be_pushed_and_spins_at_its_rate() {
    let (mut app, rock) = one_rock(Drift::new(Vec3::X * 60.).with_spin(Vec3::Z * 0.5));
    app.frames(60).edit::<Drift>(rock).velocity = Vec3::Y * 30.;
    let pose = app.frames(60).get::<Transform>(rock);
    assert_near(pose.translation, [60., 30., 0.], 1e-3);
    assert_near(*pose.right(), Vec2::from_angle(1.).extend(0.), 1e-5);
    assert_eq!(pose.scale, Vec3::ONE);
}

#[test]
fn a_facing_rock_turns_with_a_push_and_stays_in_its_plane() {
    let (mut app, rock) = one_rock(Drift::new(Vec3::Y).with_face_velocity(true));
    app.frames(1).edit::<Drift>(rock).velocity = Vec3::NEG_X;
    let pose = app.frames(1).get::<Transform>(rock);
    assert_eq!((pose.right(), pose.back()), (Dir3::NEG_X, Dir3::Z));
}

#[test]
fn a_large_rock_of_the_games_own_leaves_only_when_its_art_is_clear() {
    let (mut app, rock) = one_rock(Drift::new(Vec3::X * 600.));
    assert!(app.frames(77).exists(rock));
    assert!(!app.frames(2).exists(rock));
}

#[test]
fn a_rock_that_leaves_is_told_from_one_that_is_destroyed() {
    let (mut app, leaver) = one_rock(Drift::new(Vec3::X * 6000.));
    let left = app.record::<RockLeft>();
    app.add_observer(|left: On<RockLeft>, rocks: Query<&Rock>| {
        assert!(rocks.contains(left.entity))
    });
    let doomed = app.spawn(app.get::<Rock>(leaver));
    app.frames(1).world_mut().despawn(doomed);
    app.frames(20);
    assert_eq!(left().iter().map(|left| left.entity).collect::<Vec<_>>(), [leaver]);
}

#[test]
fn a_rock_taken_out_of_its_field_drifts_on_and_outlives_it() {
    let (mut app, rock) = one_rock(Drift::new(Vec3::X * 6000.));
    let field = app.world_mut().entity_mut(rock).take::<Rock>().unwrap().field;
    app.frames(30).world_mut().despawn(field);
    assert_near(app.frames(30).get::<Transform>(rock).translation, [6000., 0., 0.], 0.01);
}

#[test]
fn an_observer_can_keep_a_rock_as_it_leaves() {
    let (mut app, rock) = one_rock(Drift::new(Vec3::X * 6000.));
    app.add_observer(|left: On<RockLeft>, mut commands: Commands| {
        _ = commands.entity(left.entity).remove::<Rock>()
    });
    assert_eq!(app.frames(30).find::<(With<Drift>, Without<Rock>)>(), [rock]);
}

#[test]
fn without_drift_a_rock_is_not_touched_but_is_still_culled() {
    let (mut app, rock) = one_rock(Drift::new(Vec3::X * 600.));
    app.world_mut().entity_mut(rock).remove::<Drift>();
    let changed =
        |app: &App| app.world().entity(rock).get_change_ticks::<Transform>().unwrap().changed;
    let before = changed(&app);
    assert_eq!(changed(app.frames(10)), before);
    assert!(!app.insert(rock, Transform::from_xyz(800., 0., 0.)).frames(1).exists(rock));
}

#[test]
fn variants_are_even_and_stable() {
    let (mut app, _) = app_and_field(scrolling(4000));
    let rocks: Vec<_> =
        app.find::<With<Rock>>().into_iter().map(|rock| (rock, app.get::<Rock>(rock))).collect();
    for choice in 0..4 {
        let chosen = rocks.iter().filter(|(_, rock)| rock.variant % 4 == choice).count();
        assert_within(chosen as f64, rocks.len() as f64 / 4., 0.1, choice);
    }
    app.frames(30);
    assert!(
        rocks
            .iter()
            .all(|(entity, rock)| !app.exists(*entity) || app.get::<Rock>(*entity) == *rock)
    );
}

#[test]
fn diagnostics_give_rocks_in_view_and_the_target() {
    let mut app = app_with((RockfieldPlugin::default(), RockfieldDiagnosticsPlugin));
    app.spawn((scrolling(80), RockfieldView::Rect(screen_at(Vec2::ZERO))));
    let seen = mean_on_screen(app.frames(30), 1);
    let value = |path| app.world().resource::<DiagnosticsStore>().get(&path).unwrap().value();
    assert_eq!(value(RockfieldDiagnosticsPlugin::IN_VIEW), Some(seen));
    assert_eq!(value(RockfieldDiagnosticsPlugin::TARGET), Some(80.));
}
