//! Fixed steps, pauses and slow motion.

use bevy::{ecs::schedule::ScheduleLabel, time::TimeUpdateStrategy};

use super::*;

#[test]
fn a_blast_fires_once_whatever_the_fixed_steps_in_its_frame() {
    for steps in [0, 1, 8] {
        let mut app = app_with(GoblynBlastPlugin::new(FixedUpdate));
        let hits = app.record::<BlastHit>();
        app.spawn(Blastable::new(1).with_tough(true));
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(steps))
            .trigger(Blast::default())
            .frames(5);
        assert_eq!(hits().len(), usize::from(steps > 0));
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).frames(5);
        assert_eq!(hits().len(), usize::from(steps == 0));
    }
}

#[test]
fn a_blast_during_a_pause_fires_once_and_nothing_moves() {
    // No fixed step runs during a pause, so there the blast waits for its end.
    for (schedule, chunks_in_pause) in [(PostUpdate.intern(), 5), (FixedUpdate.intern(), 2)] {
        let mut app = app_with(GoblynBlastPlugin::new(schedule));
        let hits = app.record::<BlastHit>();
        app.trigger(ThrowChunks::new(Vec3::ZERO, Blastable::new(2), default())).frames(5);
        let mut expected: Vec<_> = app.placed::<Chunk>().into_iter().map(|(at, _)| at).collect();
        assert!(expected.len() == 2 && expected.iter().all(|at| at.y > 0.));
        expected.resize(chunks_in_pause, Vec3::ZERO);

        app.spawn(Blastable::new(1).with_tough(true));
        app.spawn(Blastable::new(3).with_lifetime(1.));
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        let paused = app.trigger(Blast::default()).frames(100).placed::<Chunk>();
        assert_eq!(paused.into_iter().map(|(at, _)| at).collect::<Vec<_>>(), expected);
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        assert_eq!((app.frames(10).count::<With<Flight>>(), hits().len()), (5, 1));
    }
}

#[test]
fn a_pause_changes_no_bit_of_any_rock_or_chunk() {
    let mut app = app_with(scene::plugin);
    scene::populate(&mut app, BlastSpace::TopDown, 60);
    scene::play(&mut app, 0..70);
    // One more step, in which the field catches up with the ship.
    let before = scene::describe(app.frames(1));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!(app.frames(20).count::<With<Flight>>() > 0);
    assert!(scene::describe(&mut app) == before);
}

#[test]
fn slow_motion_plays_the_same_game_more_slowly() {
    let [usual, slow] = [1, 10].map(|slowdown: u16| {
        let mut app = app_with(both());
        app.world_mut()
            .resource_mut::<Time<Virtual>>()
            .set_relative_speed(1. / f32::from(slowdown));
        let field = app.spawn(field(0));
        let rock = app.spawn((Rock::new(field, 1.), Drift::new(Vec3::X * 60.)));
        app.trigger(ThrowChunks::new(Vec3::X * 90., Blastable::new(1), default()));
        let start = app.frames(1).get::<Transform>(rock).translation;
        app.frames(20 * u32::from(slowdown));
        [app.get::<Transform>(rock).translation - start, app.placed::<Flight>()[0].0]
    });
    assert_near(slow[0], [20., 0., 0.], 1e-3);
    assert_near(slow[1], usual[1], 1e-2);
}
