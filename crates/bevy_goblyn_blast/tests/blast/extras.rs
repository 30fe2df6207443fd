//! Several sorts of chunk from one victim, their priorities, and what a game can learn of each.

use super::*;

fn count_kinds(app: &mut App) -> [usize; 3] {
    let chunks = app.placed::<Chunk>();
    [0, 1, 2].map(|kind| chunks.iter().filter(|(_, chunk)| chunk.kind == kind).count())
}

fn sort(kind: u32, chunks: u32, priority: i32) -> Blastable {
    Blastable::new(chunks).with_kind(kind).with_priority(priority)
}

#[test]
fn a_victim_throws_its_extras_too_and_each_chunk_names_it() {
    let mut app = app();
    let pieces = Blastable::from_grid(default());
    let alone = shatter(&mut app, pieces.clone(), blast())
        .into_iter()
        .map(|it| app.get::<Flight>(it))
        .collect::<Vec<_>>();
    app.trigger(ClearChunks);
    let chest = pieces.with_extra(sort(1, 5, 0).with_extra(sort(2, 9, 0).with_drag(1.)));
    let victims = [0., 50.].map(|x| app.spawn((at(x, 0.), chest.clone())));
    assert_eq!(count_kinds(app.trigger(blast()).frames(1)), [8, 10, 18]);
    let chunks = app.find::<With<Chunk>>();
    let from = |victim| {
        chunks
            .iter()
            .copied()
            .filter(|&it| app.get::<Chunk>(it).victim == Some(victim))
            .collect::<Vec<_>>()
    };
    assert_eq!(victims.map(|victim| from(victim).len()), [18, 18]);
    let own = from(victims[0]).into_iter().filter(|&it| app.get::<Chunk>(it).kind == 0);
    assert!(
        own.map(|it| app.get::<Flight>(it)).eq(alone),
        "extras must not change the victim's own chunks"
    );
}

#[test]
fn the_budget_removes_and_thins_lower_priorities_first() {
    let mut app = app_in(BlastSettings::default().with_max_chunks(100));
    let mut after = |chunks| {
        throw(&mut app, Vec3::ZERO, chunks, blast());
        count_kinds(settle(&mut app))
    };
    assert_eq!(after(sort(1, 30, 1)), [0, 30, 0]);
    assert_eq!(after(sort(2, 500, -1)), [0, 30, 70]);
    assert_eq!(after(sort(0, 50, 0)), [50, 30, 20]);
    assert_eq!(
        after(sort(2, 500, -1).with_extra(sort(1, 10, 1)).with_extra(sort(0, 5, 0))),
        [55, 40, 5]
    );
    assert_eq!(after(sort(1, 60, 1).with_extra(sort(2, 9, -1))), [0, 100, 0]);
    assert_eq!(after(sort(0, 9, 0)), [0, 100, 0]);

    let coin = app.find::<With<Chunk>>()[50];
    app.world_mut().entity_mut(coin).remove::<ChunkTraits>();
    throw(&mut app, Vec3::ZERO, sort(0, 1, 0), blast());
    assert!(!app.exists(coin) && count_kinds(&mut app) == [1, 99, 0]);
}

#[test]
fn only_expiry_is_announced_and_an_observer_may_keep_the_chunk() {
    let mut app = app_in(BlastSettings::default().with_max_chunks(3));
    let expired = app.record::<ChunkExpired>();
    let brief = Blastable::new(3).with_lifetime(0.5);
    for _ in 0..2 {
        throw(&mut app, Vec3::ZERO, brief.clone(), blast());
    }
    assert!(
        app.trigger(ClearChunks).frames(60).count::<With<Chunk>>() == 0 && expired().is_empty()
    );

    app.add_observer(|event: On<ChunkExpired>, chunks: Query<&Chunk>, mut commands: Commands| {
        if chunks.get(event.entity).unwrap().index == 1 {
            commands.entity(event.entity).remove::<Chunk>();
        }
    });
    let chunks = throw(&mut app, Vec3::ZERO, brief, blast());
    app.frames(31);
    assert!(expired().iter().map(|event| event.entity).eq(chunks.iter().copied()));
    assert!(chunks.iter().map(|&chunk| app.exists(chunk)).eq([false, true, false]));
}

#[test]
fn a_push_in_world_space_moves_a_chunk_that_way() {
    for in_space in spaces::SPACES {
        let mut app = app_in(space(in_space).with_gravity(0.));
        let chunk = throw(&mut app, Vec3::Y * 99., Blastable::new(1), blast().with_speed(0.))[0];
        app.edit::<Flight>(chunk).velocity += in_space.to_ground(Vec3::new(30., -40., 0.));
        assert_near(position(app.frames(60), chunk), [30., 59., 0.], 0.01);
    }
}
