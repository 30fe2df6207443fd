//! A field's rocks as victims.

use super::*;

/// An app with one rock of radius 50 at the origin, which drifts right at 60 units/s.
fn one_rock(victim: Blastable) -> (App, Entity, Entity) {
    let mut app = app_with(both());
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d))
        .init_resource::<Assets<Image>>();
    let field = app.spawn((field(0), BlastableRocks, victim));
    let rock = app.spawn((Rock::new(field, 50.), Drift::new(Vec3::X * 60.)));
    app.set_frame(0.).update();
    (app, field, rock)
}

fn tap(x: f32) -> Blast {
    Blast::new(Vec3::X * x, 1.).with_speed(0.)
}

#[test]
fn a_rock_is_hit_at_its_edge_and_cut_at_its_size_and_its_pieces_drift_on() {
    let (mut app, field, rock) = one_rock(Blastable::from_grid(default()));
    let scenery = app.spawn(super::field(0));
    let scenery = app.spawn(Rock::new(scenery, 50.));
    assert!(app.trigger(tap(52.)).frames(1).exists(rock));
    app.trigger(tap(50.)).trigger(tap(0.)).update();
    assert!(!app.exists(rock) && app.exists(field) && app.exists(scenery));
    let pieces = app.find::<With<Chunk>>();
    assert_eq!(pieces.len(), 4);
    for piece in pieces {
        assert_eq!(app.get::<Transform>(piece).translation.abs(), Vec3::new(25., 25., 0.));
        assert_eq!(
            (app.get::<Flight>(piece).velocity, app.get::<Piece>(piece).size),
            (Vec3::X * 60., Vec2::splat(50.))
        );
    }
    assert_quiet();
}

#[test]
fn a_rocks_own_settings_win_and_it_is_hit_once() {
    let (mut app, _, rock) = one_rock(Blastable::new(9));
    let hits = app.record::<BlastHit>();
    app.insert(rock, (Blastable::new(2).with_tough(true), VictimVelocity(Vec3::Y)));
    app.trigger(tap(0.)).trigger(tap(40.)).update();
    assert_eq!(hits().len(), 2);
    app.trigger(Shatter::new(rock, tap(0.)))
        .trigger(Shatter::new(rock, tap(0.)))
        .trigger(tap(0.))
        .update();
    assert!(!app.exists(rock) && hits().is_empty());
    assert_eq!(
        app.placed::<Flight>().iter().map(|(_, flight)| flight.velocity).collect::<Vec<_>>(),
        [Vec3::Y; 2]
    );
}

#[test]
fn a_kept_rock_is_no_victim_until_the_game_says_so() {
    let (mut app, field, rock) = one_rock(Blastable::new(3).with_keep(true));
    let chunks_after_a_blast =
        |app: &mut App| app.trigger(tap(0.)).frames(1).count::<With<Chunk>>();
    app.trigger(Shatter::new(field, tap(0.)));
    assert_eq!([chunks_after_a_blast(&mut app), chunks_after_a_blast(&mut app)], [3, 3]);
    app.world_mut().entity_mut(rock).remove::<ShatteredRock>();
    assert_eq!(chunks_after_a_blast(&mut app), 6);
}
