//! Victims that chip, in 2D. Those that draw need a Vulkan driver.

use super::{
    cutting::{app, ring},
    saved_games::{load, saved},
    studio::{SIZE, Studio, difference, gradient},
    *,
};

fn wall(held_by: HeldBy) -> impl Bundle {
    (
        Blastable::cut(120).with_chips(held_by),
        Sprite::from_color(Color::WHITE, Vec2::new(400., 300.)),
    )
}

fn bullet(x: f32, y: f32) -> Blast {
    Blast::new(Vec3::new(x, y, 0.), 10.)
}

/// Whether a piece that is left of a victim has a corner within `reach` of a `point` of its frame.
pub fn stands_near(app: &App, victim: Entity, point: Vec3, reach: f32) -> bool {
    app.get::<Remainder>(victim).outlines().flatten().any(|corner| corner.distance(point) < reach)
}

#[test]
fn a_bullet_takes_a_few_pieces_throws_the_extras_there_and_a_hole_takes_no_more() {
    let mut app = app(BlastSpace::SideView);
    let chipped = app.record::<Chipped>();
    let victim = app.spawn(wall(HeldBy::Base));
    app.edit::<Blastable>(victim).extras.push(Blastable::new(1).with_kind(7));
    app.trigger(bullet(120., 50.)).frames(1);
    let lost = app.count::<With<ChunkShape>>();
    assert!((1..=6).contains(&lost), "{lost}");
    assert_eq!(app.get::<Remainder>(victim).share(), (120 - lost) as f32 / 120.);
    let extra = app.placed::<Chunk>().into_iter().find(|(_, chunk)| chunk.kind == 7).unwrap();
    assert_near(extra.0, [120., 50., 0.], 0.5);
    assert_near(chipped()[0].position, [120., 50., 0.], 0.5);

    app.trigger(ClearChunks)
        .trigger(bullet(120., 50.).with_radius(5.))
        .trigger(bullet(215., 0.))
        .frames(1);
    assert_eq!(app.count::<With<Chunk>>(), 0);
    // Each of a step's blasts takes its own.
    app.trigger(bullet(-100., 100.)).trigger(bullet(-100., -50.)).frames(1);
    let left = app.get::<Remainder>(victim).outlines().count();
    assert_eq!(app.count::<(With<Chunk>, Without<ChunkShape>)>(), 2);
    app.trigger(ClearChunks).trigger(Shatter::new(victim, default())).frames(1);
    assert_eq!((app.count::<With<ChunkShape>>(), app.exists(victim)), (left, false));
    assert_quiet();
}

#[test]
fn what_is_no_longer_held_falls_with_no_speed_of_the_blasts() {
    for (held_by, top_stays, bottom_stays) in
        [(HeldBy::Base, false, true), (HeldBy::Rim, true, true), (HeldBy::Core, true, false)]
    {
        let mut app = app(BlastSpace::Weightless2d);
        let victim = app.spawn((wall(held_by), Transform::from_xyz(1000., 0., 0.)));
        for x in (800..=1200).step_by(10) {
            app.trigger(bullet(x as f32, -70.));
        }
        app.frames(1);
        for x in [-200., 200.] {
            assert_eq!(
                stands_near(&app, victim, Vec3::new(x, 150., 0.), 3.),
                top_stays,
                "{held_by:?}"
            );
            assert_eq!(
                stands_near(&app, victim, Vec3::new(x, -150., 0.), 3.),
                bottom_stays,
                "{held_by:?}"
            );
        }
        let flights = app.placed::<Flight>();
        assert!(
            flights
                .iter()
                .all(|(at, flight)| (at.y + 70.).abs() < 45. || flight.velocity == Vec3::ZERO)
        );
        assert_eq!(flights.len() + app.get::<Remainder>(victim).outlines().count(), 120);
    }
}

#[test]
fn a_tough_victim_is_chipped_on_request_and_is_shattered_once_nothing_is_left() {
    let mut app = app(BlastSpace::SideView);
    let shattered = app.record::<Shattered>();
    let victim = app.spawn(wall(HeldBy::Core));
    app.edit::<Blastable>(victim).tough = true;
    app.trigger(bullet(0., 0.)).frames(1);
    assert_eq!(app.count::<With<Chunk>>(), 0);
    let pieces = app.trigger(Chip::new(victim, bullet(900., 700.))).frames(1).placed::<Chunk>();
    assert!(pieces.len() == 1 && pieces[0].0.distance(Vec3::new(200., 150., 0.)) < 40.);
    app.trigger(Chip::new(victim, Blast::new(Vec3::ZERO, 999.))).frames(1);
    assert_eq!(
        (app.count::<With<Chunk>>(), shattered().len(), app.exists(victim)),
        (120, 1, false)
    );
    assert_quiet();
}

#[test]
fn a_presets_chips_land_on_a_terrain_and_emit_and_a_wall_shields_the_rest() {
    let mut app = app(BlastSpace::SideView);
    let mut tiles = TileTerrain::new(Vec2::ZERO, 50.);
    for x in -40..40 {
        tiles.set(IVec2::new(x, -5), TerrainTile::Solid);
    }
    app.insert_resource(tiles);
    // It hides the left half from a blast on the right.
    app.spawn(TerrainBox::new(Vec3::new(2., 390., 9.)));
    let preset = "(cut: 40, pattern: Splinters, chips: Base, bounce: (0, 0), emits: [(when: Lands, throws: (chunks: 1, chunk_radius: 2, kind: 7))])";
    let victim = app.spawn((
        Blastable::from_ron(preset).unwrap(),
        Sprite::from_color(Color::WHITE, Vec2::new(200., 300.)),
    ));
    app.frames(2)
        .trigger(Blast::new(Vec3::X * 120., 999.).with_speed(50.).with_stops_at_walls(true))
        .frames(120);

    let pieces = app.count::<(With<ChunkShape>, With<Resting>)>();
    assert!(
        (15..=25).contains(&pieces) && stands_near(&app, victim, Vec3::new(-100., 150., 0.), 3.),
        "{pieces}"
    );
    assert!(app.placed::<Chunk>().iter().filter(|(_, chunk)| chunk.kind == 7).count() >= pieces);
    assert_quiet();
}

#[test]
fn a_chip_waits_for_a_loaded_games_art() {
    let mut app = app(BlastSpace::SideView);
    let victim = app.spawn(wall(HeldBy::Base));
    let await_art = |app: &mut App, awaits| {
        app.world_mut().resource_mut::<bevy_rubble_core::internal::Loads>().await_art = awaits
    };
    await_art(&mut app, true);
    assert_eq!(app.trigger(Chip::new(victim, bullet(0., 0.))).count::<With<Remainder>>(), 0);
    await_art(&mut app, false);
    assert!(app.frames(1).get::<Remainder>(victim).share() > 0.9);
}

#[test]
fn a_server_with_no_art_shatters_it_whole_and_so_does_a_rock_with_one_warning() {
    let mut server = app_with(both());
    let victim = server.spawn(Blastable::cut(9).with_chips(HeldBy::Base).with_radius(20.));
    assert_eq!(server.trigger(bullet(25., 0.)).frames(1).count::<With<Chunk>>(), 9);
    assert!(!server.exists(victim));
    assert_quiet();

    let mut app = app(BlastSpace::Weightless2d);
    app.spawn((field(5), BlastableRocks, Blastable::cut(4).with_chips(HeldBy::Core)));
    let rocks = app.frames(2).count::<With<Rock>>();
    assert_eq!(
        app.set_frame(0.)
            .trigger(Blast::new(Vec3::ZERO, 1e4))
            .frames(1)
            .count::<With<ChunkShape>>(),
        4 * rocks
    );
    assert_logged_once("breaks whole");
}

#[test]
fn a_chipped_victim_goes_on_the_same_after_a_load_or_a_rollback() {
    let mut original = app(BlastSpace::SideView);
    let victim = original.spawn(wall(HeldBy::Base));
    original.trigger(bullet(120., 50.)).frames(3);
    let earlier = original.get::<Remainder>(victim);
    let text = saved(&mut original);
    let go_on = |app: &mut App| {
        app.frames(2).trigger(ClearChunks).trigger(bullet(130., 60.).with_radius(40.)).frames(2);
        assert_eq!(app.count::<With<Sprite>>(), 2);
        let mut pieces: Vec<_> =
            app.placed::<Chunk>().iter().map(|(_, chunk)| chunk.index).collect();
        pieces.sort_unstable();
        pieces
    };
    let expected = go_on(&mut original);
    assert!(expected.len() > 3);
    assert_eq!(go_on(load(&mut app(BlastSpace::SideView), &text)), expected);
    assert_eq!(go_on(original.insert(victim, earlier)), expected);
    assert_eq!(go_on(load(&mut original, &text)), expected);

    original.world_mut().entity_mut(victim).remove::<Remainder>();
    assert_eq!(original.frames(1).count::<With<Sprite>>(), 1);
    assert_eq!(original.get::<Sprite>(victim).image, Handle::default());
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_boss_and_its_pieces_are_the_picture_that_it_was_and_its_holes_stay_as_it_walks_and_animates() {
    let studio = &mut Studio::new((), ());
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    let blank = studio.shoot();
    let layout = studio.add(TextureAtlasLayout::from_grid(UVec2::splat(96), 2, 1, None, None));
    let sprite = Sprite::from_atlas_image(studio.add(gradient(192, 96, 200)), layout.into());
    let shield = (Sprite::from(studio.add(ring(64))), Transform::from_xyz(-50., 0., 1.));
    let boss = studio.app.spawn((
        Blastable::cut(40).with_chips(HeldBy::Core),
        sprite,
        Transform::from_scale(Vec3::splat(2.)),
        children![shield],
    ));
    let before = studio.shoot_still();
    studio.app.set_frame(0.).trigger(bullet(50., 40.)).trigger(bullet(-100., 50.));
    let share = difference(&before, &studio.shoot()) / difference(&blank, &before);
    assert!(share < 0.02 && studio.app.count::<With<Chunk>>() >= 2, "{share}");

    studio.app.trigger(ClearChunks);
    let pixel = |shot: &[u8], x: f32, y: f32| {
        let at = (SIZE.as_vec2() / 2. + Vec2::new(x, -y)).as_uvec2();
        shot[4 * (at.y * SIZE.x + at.x) as usize..][..4].to_vec()
    };
    for (frame, x, flip_x) in [(1, 30., false), (0, 60., true), (1, -40., true)] {
        studio.app.edit::<Transform>(boss).translation.x = x;
        let mut sprite = studio.app.edit::<Sprite>(boss);
        sprite.flip_x = flip_x;
        sprite.texture_atlas.as_mut().unwrap().index = frame;
        let shot = studio.shoot();
        let hole = x + if flip_x { -50. } else { 50. };
        assert_eq!(pixel(&shot, hole, 40.), pixel(&blank, 0., 0.));
        assert_eq!(pixel(&shot, x, -60.)[0] > 127, frame == 1);
    }
    assert_quiet();
}
