//! Chunks and victims that have parents, are disabled, or are cloned.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

#[test]
fn a_chunk_with_a_parent_flies_lands_and_is_thrown_again_as_one_without() {
    let turned =
        at(700., -300.).with_rotation(Quat::from_rotation_z(1.)).with_scale(Vec3::new(2., 2., 0.));
    let [free, held] = [false, true].map(|has_parent| {
        let mut app = app_with((TransformPlugin, GoblynBlastPlugin::default()));
        let chunk =
            shatter(&mut app, (at(90., 0.), Blastable::new(1).with_bounce(0.4, 0.7)), blast())[0];
        if has_parent {
            let parent = app.spawn(turned);
            app.insert(chunk, ChildOf(parent));
        }
        let mut path = Vec::new();
        for frame in 0..200 {
            if frame == 120 {
                assert_eq!(app.count::<With<Resting>>(), 1);
                app.trigger(
                    blast().with_source(Vec3::X * 330.).with_radius(80.).with_rethrow(true),
                );
            }
            path.push(app.frames(1).get::<GlobalTransform>(chunk).translation());
        }
        assert!(path[119].distance(path[199]) > 10.);
        path
    });
    for (free, held) in free.into_iter().zip(held) {
        assert_near(held, free, 0.01);
    }
}

#[test]
fn a_chunk_ends_on_time_whatever_hid_it_from_queries_and_so_does_a_clone() {
    #[derive(Component)]
    struct Pooled;

    let mut app = new_app();
    app.register_disabling_component::<Pooled>();
    app.add_plugins((MinimalPlugins, GoblynBlastPlugin::default())).start().set_frame(0.125);
    let chunks = shatter(&mut app, Blastable::new(4).with_lifetime(2.).with_shrink(1.), blast());
    let taken = app.world_mut().entity_mut(chunks[0]).take::<Chunk>().unwrap();
    app.insert(chunks[1], Disabled).insert(chunks[2], Pooled);
    shatter(&mut app, Blastable::new(1).with_lifetime(0.25), blast());
    let clone = app
        .frames(4)
        .insert(chunks[0], taken.clone())
        .world_mut()
        .entity_mut(chunks[3])
        .clone_and_spawn();
    // Inserting it again, as rollback does, must not shrink it twice.
    app.frames(5).insert(chunks[0], taken).frames(2);
    let all = || chunks.iter().copied().chain([clone]);
    for chunk in all() {
        assert_near(app.get::<Transform>(chunk).scale, [0.5; 3], 1e-5);
    }
    app.frames(3);
    assert!(all().all(|chunk| app.exists(chunk)));
    app.update();
    assert!(all().all(|chunk| !app.exists(chunk)));

    let pooled = shatter(&mut app, Blastable::new(1), blast())[0];
    assert!(!app.insert(pooled, Pooled).trigger(ClearChunks).exists(pooled));
}

#[test]
fn victims_that_share_a_parent_go_without_disturbing_its_other_children() {
    let mut app = app();
    let parent = app.spawn(at(1000., 0.));
    let child = |index: u16| {
        app.spawn((
            at(f32::from(index * 37 % 200) * 4. - 1000., 0.),
            Blastable::new(1),
            ChildOf(parent),
        ))
    };
    let mut children: Vec<_> = (0..200).map(child).collect();
    app.trigger(blast()).update();
    children.retain(|&child| app.exists(child));
    assert!(children.len() == 99 && app.world().get::<Children>(parent).unwrap()[..] == children);
}

#[test]
fn a_victim_shatters_in_its_place_however_many_ancestors_it_has() {
    let mut app = app();
    let top = app.spawn(at(0., 0.));
    let victim = (0..3000).fold(top, |parent, _| app.spawn((at(1., 0.), ChildOf(parent))));
    let shattered = app.record::<Shattered>();
    app.insert(victim, Blastable::new(1)).trigger(Blast::new(Vec3::X * 3000., 1.)).update();
    assert_eq!(shattered()[0].position.x, 3000.);
}
