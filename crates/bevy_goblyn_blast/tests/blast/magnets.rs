//! Magnets, and pushes.

use super::*;

/// Resting chunks of kinds 0 and 1 at each of `places`.
fn app_with_loot(places: &[f32]) -> App {
    let mut app = app_with(GoblynBlastPlugin::default());
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    for (&x, kind) in places.iter().flat_map(|x| [(x, 0), (x, 1)]) {
        app.trigger(ThrowChunks::at(Vec3::X * x, Blastable::new(1).with_kind(kind)));
    }
    app.frames(2);
    app
}

#[test]
fn a_magnet_collects_its_kind_once_each_after_a_grace_however_fast_it_moves() {
    let mut app = app_with_loot(&[50., 4321., -200.]);
    let (collected, magnet) =
        (app.record::<ChunkCollected>(), app.spawn(ChunkMagnet::new(100.).with_kind(1)));
    assert_eq!(app.frames(25).count::<With<Resting>>(), 6);
    assert_eq!(app.frames(10).count::<With<Resting>>(), 5);
    for _ in 0..40 {
        app.frames(1).edit::<Transform>(magnet).translation.x += 1000.;
    }
    assert_eq!(
        collected().iter().map(|it| (it.magnet, it.kind)).collect::<Vec<_>>(),
        [(magnet, 1); 2]
    );
    assert_eq!((app.count::<With<Chunk>>(), app.count::<With<Resting>>()), (4, 4));
}

#[test]
fn chunks_fall_if_their_magnet_goes_and_a_bad_magnet_is_refused() {
    let mut app = app_with_loot(&[0.]);
    app.spawn(ChunkMagnet::new(f32::NAN));
    let magnet =
        app.spawn((ChunkMagnet::new(100.).with_grace(0.), Transform::from_xyz(0., 90., 0.)));
    assert!(app.frames(15).placed::<Chunk>().iter().all(|it| it.0.y > 30.));
    app.world_mut().despawn(magnet);
    assert_eq!(
        app.frames(30).placed::<Resting>().iter().map(|it| it.0).collect::<Vec<_>>(),
        [Vec3::ZERO; 2]
    );
    assert_logged_once("`radius` is NaN");
}

#[test]
fn a_push_wakes_a_chunk_and_adds_to_a_flight() {
    let mut app = app_with_loot(&[0.]);
    let (chunk, push) = (app.find::<With<Chunk>>()[0], Vec3::new(50., 450., 0.));
    app.trigger(PushChunk::new(chunk, push))
        .trigger(PushChunk::new(chunk, push))
        .trigger(PushChunk::new(chunk, Vec3::NAN));
    assert_logged_once("PushChunk ignored");
    assert_near(app.frames(70).get::<Transform>(chunk).translation, [100., 0., 0.], 0.01);
}

#[test]
fn a_magnet_that_is_taken_away_at_its_third_chunk_leaves_the_rest() {
    let ways: [fn(EntityCommands); _] = [
        |mut magnet| _ = magnet.remove::<ChunkMagnet>(),
        |mut magnet| magnet.despawn(),
        |mut magnet| _ = magnet.insert(bevy::ecs::entity_disabling::Disabled),
        |mut magnet| _ = magnet.insert(ChunkMagnet::default().with_kind(2)),
    ];
    for take_away in ways {
        let mut app = app_with_loot(&[10., 20., 30., 40., 50.]);
        let collected = app.record::<ChunkCollected>();
        app.add_observer(
            move |event: On<ChunkCollected>, mut count: Local<u32>, mut commands: Commands| {
                *count += 1;
                if *count == 3 {
                    take_away(commands.entity(event.magnet));
                }
            },
        );
        app.spawn((ChunkMagnet::default(), Transform::from_xyz(0., 30., 0.)));
        assert_eq!(app.frames(120).count::<With<Resting>>(), 7);
        assert_eq!(collected().len(), 3);
    }
}

#[test]
fn coins_that_are_let_go_inside_a_wall_stay_in_the_room() {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 10.);
    for x in -10..10 {
        for y in -1..if x < 0 { 0 } else { 20 } {
            tiles.set(IVec2::new(x, y), TerrainTile::Solid);
        }
    }
    let mut app = app_with(GoblynBlastPlugin::default());
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView))
        .insert_resource(tiles);
    app.trigger(ThrowChunks::at(Vec3::new(-20., 9., 0.), Blastable::new(3).with_chunk_radius(3.)))
        .frames(30);
    let magnet = app.spawn((ChunkMagnet::new(300.), Transform::from_xyz(150., 30., 0.)));
    while app.frames(1).placed::<Chunk>()[0].0.x < 60. {}
    app.world_mut().despawn(magnet);
    let coins = app.frames(300).placed::<Resting>();
    assert!(
        coins.len() == 3 && coins.iter().all(|(place, _)| place.x < 0. && place.y > 0.),
        "{coins:?}"
    );
}
