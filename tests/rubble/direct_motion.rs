//! `DirectMotionPlugin`.

use bevy::ecs::schedule::ScheduleLabel;

use super::*;

type Things = Or<(With<Rock>, With<Drift>, With<Chunk>)>;

#[test]
fn it_changes_no_bit_of_any_pose() {
    for space in [BlastSpace::TopDown, BlastSpace::YUp] {
        let [marked, direct] = [false, true].map(|direct| {
            let mut app = new_app();
            app.add_plugins((MinimalPlugins, TransformPlugin, scene::plugin));
            direct.then(|| app.add_plugins(DirectMotionPlugin));
            scene::populate(app.start(), space, 60);
            app.spawn(Drift::new(Vec3::X).with_spin(Vec3::Z));
            let parent = app.spawn(Drift::new(Vec3::Y));
            app.spawn((Drift::new(Vec3::X), ChildOf(parent)));
            for frame in 0..150 {
                app.update();
                for thing in app.find::<(Things, Without<ChildOf>)>() {
                    assert_eq!(
                        app.get::<GlobalTransform>(thing),
                        app.get::<Transform>(thing).into(),
                        "frame {frame}"
                    );
                }
                scene::act(&mut app, frame);
            }
            let child = app.find::<With<ChildOf>>()[0];
            (scene::describe(&mut app), app.get::<GlobalTransform>(child))
        });
        assert!(marked.0.len() > 100 && marked == direct);
    }
}

#[test]
fn a_changed_transform_means_that_the_game_moved_it() {
    #[derive(Resource, Default)]
    struct Moved(Vec<Entity>);

    for schedule in [PostUpdate.intern(), FixedUpdate.intern()] {
        let mut app = app_with((
            TransformPlugin,
            DirectMotionPlugin,
            RockfieldPlugin::new(schedule),
            GoblynBlastPlugin::new(schedule),
        ));
        app.init_resource::<Moved>().add_systems(
            Last,
            |things: Query<(Entity, Ref<Transform>), Things>, mut moved: ResMut<Moved>| {
                moved.0.extend(
                    things
                        .iter()
                        .filter(|(_, it)| it.is_changed() && !it.is_added())
                        .map(|(thing, _)| thing),
                );
            },
        );
        app.spawn(field(50));
        app.trigger(ThrowChunks::new(
            Vec3::ZERO,
            Blastable::new(20).with_lifetime(2.).with_shrink(2.),
            default(),
        ));
        app.frames(30).insert_resource(BlastSettings::default().with_depth(1.0..=2.0));
        app.frames(40).insert_resource(BlastSettings::default().with_depth(3.0..=4.0));
        let resting =
            app.frames(5).placed::<GlobalTransform>().into_iter().filter(|(at, _)| at.z > 3.);
        let in_place =
            resting.filter(|(at, global)| global.translation() == *at && global.scale().x < 0.5);
        assert_eq!(in_place.count(), 20);
        let chunk = app.find::<With<Resting>>()[0];
        app.edit::<Transform>(chunk).translation.x += 1.;
        assert_eq!(app.frames(5).world().resource::<Moved>().0, [chunk]);
    }
}
