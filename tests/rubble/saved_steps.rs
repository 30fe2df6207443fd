//! Saves and loads from observers' commands, in the middle of a step.

use super::{
    saved_games::{load, saved},
    *,
};

#[derive(Resource, Default)]
struct Saves(Vec<String>);

fn save(world: &mut World) {
    let text = RubbleSave::default().save(world).unwrap();
    world.get_resource_or_init::<Saves>().0.push(text);
}

fn game() -> App {
    let mut app = app_with(both());
    app.add_observer(|hit: On<BlastHit>, mut commands: Commands| {
        commands.trigger(Shatter::new(hit.entity, hit.blast.clone()));
    });
    app
}

/// Victims of every sort under a waiting blast, and a magnet that will collect some of their chunks.
fn battle() -> App {
    let mut app = game();
    let plain = Blastable::new(2).with_lifetime(0.5);
    let victims = [
        plain.clone(),
        plain.clone().with_keep(true),
        plain.clone().with_tough(true),
        plain.clone().with_drag(1.),
    ];
    for (x, victim) in (1u8..).zip(victims) {
        let child = (plain.clone(), Transform::from_xyz(0., 900., 0.));
        app.spawn((victim, Transform::from_xyz(f32::from(x) * 9., 0., 0.), children![child]));
    }
    let magnet = ChunkMagnet::new(300.).with_grace(0.1).with_pull_time(0.1);
    app.spawn((Blastable::new(1), magnet, Transform::from_xyz(-150., 0., 0.)));
    app.spawn((
        Rockfield::new(3).with_heading(Vec3::X, 900.0..=900.0),
        RockfieldView::Rect(SCREEN),
    ));
    app.frames(1).trigger(Blast::new(Vec3::ZERO, 99.));
    app
}

fn saves_from<E: Event>() -> Vec<String> {
    let mut app = battle();
    app.add_observer(|_: On<E>, mut commands: Commands| commands.queue(save)).frames(90);
    app.world_mut().remove_resource::<Saves>().unwrap().0
}

fn chunks(app: &mut App) -> Vec<String> {
    scene::describe(app).into_iter().filter(|line| line.contains("Chunk")).collect()
}

#[test]
fn a_game_saved_while_blasts_fire_goes_on_bit_for_bit() {
    let mut original = battle();
    let expected = chunks(original.frames(3));
    assert_eq!(expected.len(), 14);
    let mut births = battle();
    births.add_observer(|_: On<Add, Chunk>, mut commands: Commands| commands.queue(save)).frames(1);
    let births = births.world_mut().remove_resource::<Saves>().unwrap().0;

    // Observers run in no set order, and a save cannot hold a command that another has queued behind it.
    let mut hits = battle();
    hits.add_observer(|hit: On<BlastHit>, mut commands: Commands| {
        commands.trigger(Shatter::new(hit.entity, hit.blast.clone()));
        commands.queue(save);
    });
    let hits = hits.frames(1).world_mut().remove_resource::<Saves>().unwrap().0;

    for text in [saves_from::<Shattered>(), hits, births].concat() {
        let mut app = game();
        assert_eq!(chunks(load(&mut app, &text).frames(2)), expected);
        assert_eq!(app.count::<With<Blastable>>(), original.count::<With<Blastable>>());
    }
    assert_quiet();
}

#[test]
fn a_coin_that_was_collected_as_the_game_was_saved_goes_and_is_not_collected_again() {
    let saves = saves_from::<ChunkCollected>();
    assert_eq!(saves.len(), 8);
    for (earlier, text) in saves.iter().enumerate() {
        let mut app = game();
        let collected = app.record::<ChunkCollected>();
        load(&mut app, text).frames(15);
        assert_eq!((collected().len(), app.count::<With<Chunk>>()), (7 - earlier, 6));
    }
}

#[test]
fn a_load_from_any_observer_leaves_nothing_of_the_old_game() {
    fn check<E: Event, B: Bundle>() {
        let mut app = battle();
        let blast_free = saved(battle().trigger(ClearChunks));
        let mut text = Some(blast_free.clone());
        app.add_observer(move |_: On<E, B>, mut commands: Commands| {
            if let Some(text) = text.take() {
                commands.queue(move |world: &mut World| {
                    RubbleSave::default().load(world, &text).unwrap();
                    world.init_resource::<Saves>();
                });
            }
        });
        assert!((0..200).any(|_| app.frames(1).world().contains_resource::<Saves>()));
        let rocks = |app: &mut App| scene::describe(app.frames(9));
        assert_eq!(
            rocks(&mut app),
            rocks(load(&mut game(), &blast_free)),
            "{}",
            std::any::type_name::<(E, B)>()
        );
        assert_eq!([app.count::<With<Chunk>>(), app.count::<With<Blastable>>()], [0, 9]);
    }
    check::<Shattered, ()>();
    check::<BlastHit, ()>();
    check::<ChunkCollected, ()>();
    check::<ChunkExpired, ()>();
    check::<RockLeft, ()>();
    check::<Add, Chunk>();
    check::<Add, Rock>();
    assert_quiet();
}

#[test]
fn chunks_under_a_box_stay_where_they_are() {
    for is_saved in [true, false] {
        let mut app = game();
        app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
        let lid = app
            .spawn((TerrainBox::new(Vec3::new(900., 20., 0.)), Transform::from_xyz(0., 60., 0.)));
        if is_saved {
            app.insert(lid, Blastable::new(1));
        }
        app.trigger(ThrowChunks::at(Vec3::Y * 9., Blastable::new(9).with_chunk_radius(4.)))
            .frames(30);
        for _ in 0..48 {
            app.frames(1).edit::<Transform>(lid).translation.y -= 1.;
        }
        let text = saved(app.frames(30));
        let expected = scene::describe(app.frames(30));
        assert_eq!(scene::describe(load(&mut app, &text).frames(30)), expected);
    }
}
