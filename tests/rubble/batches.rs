//! Batches and remains, without drawing them. `pictures` draws.

use super::*;

pub fn throw(app: &mut App, victim: Blastable) -> &mut App {
    app.trigger(ThrowChunks::new(Vec3::ZERO, victim, Blast::default().with_speed(400.)))
}

fn undrawn() -> App {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both(), BatchPlugin)).start();
    logged();
    app
}

#[test]
fn a_batched_look_makes_no_sprites_until_a_rock_is_kept_or_batching_is_off() {
    let mut app = undrawn();
    let batched = app.spawn(field(900));
    assert!(app.frames(1).count::<With<Piece>>() > 900 && app.count::<With<Sprite>>() == 0);

    let kept = app.find::<With<Rock>>()[0];
    app.world_mut().entity_mut(kept).remove::<Rock>();
    assert_eq!(app.frames(1).find::<With<Sprite>>(), [kept]);

    // Bevy draws a sprite once for each time that it has been given one, unless that is undone.
    let rock = app.find::<With<Rock>>()[0];
    app.set_frame(0.).edit::<Piece>(rock).tint = LinearRgba::RED;
    for batching in [false, true, false, true, false] {
        app.insert(batched, Look::default().with_batching(batching)).update();
        assert_eq!(app.count::<(With<Rock>, With<Sprite>)>() == 0, batching);
    }
    assert_eq!(app.get::<bevy::camera::visibility::VisibilityClass>(rock).len(), 1);
    assert_eq!(app.get::<Sprite>(rock).color, LinearRgba::RED.into());
    assert_quiet();
}

#[test]
fn remains_take_whole_resting_chunks_within_their_budget() {
    let mut app = undrawn();
    let remains = |app: &mut App| app.world().resource::<Remains>().count();
    app.insert_resource(Remains::new(9000, -1.)).set_frame(1.);
    throw(&mut app, Blastable::new(10).with_lifetime(2.));
    throw(&mut app, Blastable::new(20).with_lifetime(2.).with_fade(1.));
    throw(&mut app, Blastable::new(40).with_lifetime(0.1).with_height(1e4));
    assert_eq!(remains(app.frames(4)), 10);
    throw(&mut app, Blastable::new(5)).frames(2).trigger(ClearChunks);
    assert_eq!(remains(app.frames(1)), 10);

    throw(&mut app, Blastable::new(10_000))
        .frames(2)
        .insert_resource(BlastSettings::default().with_max_chunks(0));
    assert_eq!(remains(app.frames(1)), 9000);
    app.world_mut().resource_mut::<Remains>().max_pieces = 100;
    assert_eq!(remains(app.frames(1)), 100);
    app.world_mut().resource_mut::<Remains>().clear();
    assert_eq!(remains(app.frames(1)), 0);
    assert_quiet();
}
