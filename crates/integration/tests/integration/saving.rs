//! Saving, loading and shifting the origin.

use bevy::{
    ecs::entity_disabling::Disabled,
    world_serialization::{DynamicWorldBuilder, WorldSerializationPlugin},
};
use rubble_integration::floating_origin::shift;

use super::*;

fn app() -> App {
    app_with((
        (
            TransformPlugin,
            AssetPlugin { watch_for_changes_override: Some(false), ..default() },
            WorldSerializationPlugin,
        ),
        (RockfieldPlugin::default(), GoblynBlastPlugin::default()),
    ))
}

/// Rocks drift, chunks fly and rest, and a blast waits for a victim that is a child at x = 1005.
fn played() -> App {
    let mut app = app();
    app.spawn((Rockfield::new(40).with_parallax(0.5), RockfieldView::Rect(screen_at(0.))));
    let ship = app.spawn(Transform::from_xyz(1000., 0., 0.));
    app.spawn((Blastable::new(5), Transform::from_xyz(5., 0., 0.), ChildOf(ship)));
    app.spawn((Blastable::new(5), Transform::from_xyz(9., 0., 0.), ChildOf(ship), Disabled));
    for speed in [100., 900.] {
        let chunks = Blastable::new(20).with_bounce(0.3, 0.5).with_lifetime(9.).with_shrink(8.5);
        app.trigger(ThrowChunks::new(Vec3::X * 50., chunks, Blast::default().with_speed(speed)));
    }
    app.frames(30).trigger(Blast::new(Vec3::X * 1000., 20.));
    assert_eq!((app.count::<With<Flight>>(), app.count::<With<Resting>>()), (20, 20));
    app
}

/// Where every rock and chunk is shown, from left to right.
fn shown(app: &mut App) -> Vec<(Vec3, Vec3)> {
    let things = app.find::<Or<(With<Rock>, With<Chunk>)>>().into_iter();
    let poses = things.map(|thing| app.get::<GlobalTransform>(thing));
    let mut poses: Vec<_> = poses.map(|pose| (pose.translation(), pose.scale())).collect();
    poses.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    poses
}

#[test]
fn a_load_continues_bit_for_bit_in_a_new_app_or_over_a_running_one() {
    let mut original = played();
    let text = RubbleSave::default().save(original.world_mut()).unwrap();
    let expected = shown(original.frames(60));
    assert_eq!(original.count::<With<Chunk>>(), 45);

    for _ in 0..3 {
        original.trigger(Blast::new(Vec3::ZERO, 900.).with_rethrow(true));
        original.trigger(ThrowChunks::new(Vec3::ZERO, default(), default()));
    }
    for mut app in [app(), original] {
        RubbleSave::default().load(app.world_mut(), &text).unwrap();
        assert_eq!(shown(app.frames(60)), expected);
        assert_eq!(app.count::<(With<Blastable>, With<Disabled>, With<ChildOf>)>(), 1);
    }
    assert_quiet();
}

#[test]
fn a_world_under_a_dynamic_world_root_follows_an_origin_shift() {
    let mut original = played();
    let things = original.find::<Or<(With<Transform>, With<Rockfield>)>>();
    let registry = original.world().resource::<AppTypeRegistry>().clone();
    let saved = DynamicWorldBuilder::from_world(original.world(), &registry.read())
        .deny_all_resources()
        .allow_resource::<BlastState>()
        .allow_resource::<RubbleRng>()
        .extract_entities(things.into_iter())
        .extract_resources()
        .build();

    let mut app = app();
    let saved = app.world_mut().resource_mut::<Assets<DynamicWorld>>().add(saved);
    app.spawn(DynamicWorldRoot(saved));
    assert!(app.frames(1).count::<(With<Rock>, With<ChildOf>)>() > 30);
    assert_eq!(shown(&mut app), shown(original.frames(1)));

    let offset = Vec3::new(-8192., 0., 0.);
    app.world_mut().run_system_cached_with(shift, offset).unwrap();
    let field = app.find::<With<Rockfield>>()[0];
    app.insert(field, RockfieldView::Rect(screen_at(offset.x)));
    let (shifted, still) = (shown(app.frames(20)), shown(original.frames(20)));
    assert_eq!(shifted.len(), still.len());
    for (at, _) in still {
        assert!(shifted.iter().any(|other| other.0.distance(at + offset) < 0.05), "lost {at}");
    }
}
