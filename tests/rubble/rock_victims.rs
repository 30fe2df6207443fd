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

#[test]
fn a_field_is_never_a_victim() {
    let mut app = app_with(both());
    let field = app.spawn((field(9), Blastable::new(4)));
    app.frames(1).trigger(Blast::default()).trigger(Shatter::new(field, default())).update();
    assert!(app.exists(field) && app.count::<With<Chunk>>() == 0);
    assert_logged_once("`BlastableRocks`");
}

#[test]
fn a_blast_goes_by_how_much_of_a_rock_is_there_and_how_fast_it_really_moves() {
    for (presence, time_scale, speed) in
        [(1., 0., Some(0.)), (1., 2., Some(220.)), (0.5, 1., None), (0., 1., None)]
    {
        let mut app = app_with(both());
        let settings = Rockfield::new(0).with_wind(Vec3::X * 10.).with_time_scale(time_scale);
        let field =
            app.spawn((settings, RockfieldView::Rect(SCREEN), BlastableRocks, Blastable::new(1)));
        app.frames(1).set_frame(0.).spawn((
            Rock::new(field, 40.),
            Drift::new(Vec3::X * 100.),
            RockPresence(presence),
        ));
        app.trigger(Blast::new(Vec3::X * 30. * presence.ceil(), 1.).with_speed(0.)).update();
        assert_eq!(app.placed::<Flight>().first().map(|(_, flight)| flight.velocity.x), speed);
    }
}

#[test]
fn pieces_inherit_the_orbital_velocity() {
    let mut app = app_with((RockfieldPlugin::default(), GoblynBlastPlugin::default()));
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d));
    let view = RockfieldView::Rect(Rect::new(-500., -500., 500., 500.));
    let field = app.spawn((
        Rockfield::from_density(0.),
        view,
        Orbit::new(Vec3::ZERO, 2.),
        BlastableRocks,
        Blastable::new(1),
    ));
    let rock =
        app.spawn((Rock::new(field, 9.), Drift::default(), Transform::from_xyz(100., 0., 0.)));
    let at = app.frames(30).get::<Transform>(rock).translation;
    app.trigger(Shatter::new(rock, Blast::new(at, 0.).with_speed(0.))).update();
    assert_near(app.placed::<Flight>()[0].1.velocity, Vec3::Z.cross(at) * 2., 0.01);
}

#[test]
fn slanting_rain_splashes_on_a_roof_out_of_view_and_on_the_floor_and_never_indoors() {
    for persistent in [false, true] {
        let mut app = app_with((RockfieldPlugin::default(), GoblynBlastPlugin::default()));
        app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
        let rain = Rockfield::from_density(4e-3)
            .with_heading(Vec3::new(1., -2., 0.), 700.0..=900.0)
            .with_radius(1.0..=1.0)
            .with_seed(1);
        let view = RockfieldView::Rect(Rect::new(-600., -100., 600., 400.));
        let splash = Blastable::new(1).with_lifetime(0.1);
        let field = app.spawn((
            rain.with_persistent(persistent),
            view,
            RocksHitTerrain,
            BlastableRocks,
            splash,
        ));
        // At the floor, the high roof shelters x from 100 to 400, and the low one from -400 to -300.
        app.spawn((TerrainBox::new(vec3(300., 0., 0.)), Transform::from_xyz(-50., 600., 0.)));
        app.spawn((TerrainBox::new(vec3(100., 0., 0.)), Transform::from_xyz(-400., 100., 0.)));
        let (splashes, mut outdoors) = (app.record::<Shattered>(), Vec::new());
        for _ in 0..120 {
            let drops: Vec<_> = app
                .frames(1)
                .placed::<Rock>()
                .into_iter()
                .map(|(at, _)| (at.x + at.y / 2., at))
                .collect();
            let is_indoors = |&(x, at): &(f32, Vec3)| {
                (100.0..400.).contains(&x)
                    || at.y < 100. && (-400.0..-300.).contains(&x)
                    || at.y < 0.
            };
            assert!(!drops.iter().any(is_indoors));
            outdoors.push(
                drops.iter().filter(|(x, at)| (-250.0..50.).contains(x) && at.y < 400.).count()
                    as f64,
            );
        }
        assert_within(mean(outdoors), 4e-3 * 300. * 400., 0.05, "drops outdoors");
        let splashes = splashes();
        let at_height =
            |y: f32| splashes.iter().filter(|it| (it.position.y - y).abs() < 1.1).count();
        assert!(
            at_height(100.) > 200
                && at_height(0.) > 1500
                && at_height(100.) + at_height(0.) == splashes.len()
        );
        assert!(
            app.count::<With<Chunk>>() > 50
                && app.get::<RockfieldState>(field).destroyed().is_empty()
        );
        assert_quiet();
    }
}
