//! Falloff, hit points, patterns and slices, in 2D. Those that draw need a Vulkan driver.

use bevy::sprite::Anchor;

use super::{
    cutting::{add, app, assert_same_picture, ring},
    saved_games::{load, saved},
    studio::{Studio, difference, gradient},
    *,
};

/// Each piece's place, and the longest distance between two of its corners.
pub fn lengths(app: &mut App) -> Vec<(Vec3, f64)> {
    let length = |points: &[Vec3]| {
        let distances = points.iter().flat_map(|a| points.iter().map(|b| a.distance(*b)));
        f64::from(distances.fold(0., f32::max))
    };
    app.placed::<ChunkShape>().iter().map(|(at, shape)| (*at, length(shape.points()))).collect()
}

/// How many times as long the furthest fifth of the pieces from a `hit` are as the nearest fifth.
pub fn far_over_near(app: &mut App, hit: Vec3) -> f64 {
    let mut pieces = lengths(app);
    pieces.sort_by(|a, b| a.0.distance(hit).total_cmp(&b.0.distance(hit)));
    let fifth = pieces.len() / 5;
    assert!(fifth >= 3, "{} pieces", pieces.len());
    mean(pieces.iter().rev().take(fifth).map(|piece| piece.1))
        / mean(pieces.iter().take(fifth).map(|piece| piece.1))
}

/// Asserts that there are two chunks, each within `slack` of being wholly on its own side of a plane, and leaving it.
#[track_caller]
pub fn assert_halved(app: &mut App, point: Vec3, normal: Vec3, slack: f32) {
    let space = app.world().resource::<BlastSettings>().space;
    let mut sides = Vec::new();
    for half in app.find::<With<Chunk>>() {
        let pose = app.get::<Transform>(half);
        let height =
            |corner: &Vec3| (pose.transform_point(*corner) - point).dot(normal.normalize());
        let side = height(&Vec3::ZERO).signum();
        let shape = app.get::<ChunkShape>(half);
        let lowest =
            shape.points().iter().map(|corner| side * height(corner)).fold(f32::MAX, f32::min);
        assert!(lowest > -slack, "{lowest}");
        assert!(
            space.to_world(app.get::<Flight>(half).velocity).normalize().dot(normal.normalize())
                * side
                > 0.999
        );
        sides.push(side);
    }
    assert!(sides.len() == 2 && sides[0] != sides[1], "{sides:?}");
}

fn pane(size: Vec2) -> Sprite {
    Sprite::from_color(Color::WHITE, size)
}

#[test]
fn falloff_slows_chunks_by_their_distance_and_pieces_by_their_own() {
    let mut app = app(BlastSpace::Weightless2d);
    let blast = Blast::new(Vec3::ZERO, 400.).with_falloff(0.8);
    for x in [100., 400.] {
        app.spawn((Blastable::new(1), Transform::from_xyz(x, 0., 0.)));
    }
    let pieces = Blastable::cut(12).with_jitter(0.).with_outward_speed(0.0..=0.0);
    app.spawn((pieces, pane(Vec2::new(500., 40.)), Transform::from_xyz(-300., 0., 0.)));
    let flights = app.trigger(blast).frames(1).placed::<Flight>();
    assert_eq!(flights.len(), 14);
    for (at, flight) in flights {
        let speed = 600. * (1. - 0.8 * (at.length() / 400.).min(1.));
        assert_within(flight.velocity.length().into(), speed.into(), 1e-4, at);
    }
    assert_eq!(Blast::default().with_falloff(1.5).validate().unwrap_err().setting, "falloff");
}

#[test]
fn a_hits_point_is_the_victims_nearest() {
    let mut app = app(BlastSpace::SideView);
    let hits = app.record::<BlastHit>();
    app.spawn((Blastable::cut(9).with_tough(true), pane(Vec2::new(800., 100.))));
    app.spawn((
        Blastable::new(1).with_tough(true).with_radius(30.),
        Transform::from_xyz(0., 2000., 0.),
    ));
    for (source, nearest) in [
        (Vec3::new(350., 58., 0.), [350., 50., 0.]),
        (Vec3::new(404., -56., 0.), [400., -50., 0.]),
        (Vec3::new(-300., 10., 0.), [-300., 10., 0.]),
        (Vec3::new(35., 2000., 0.), [30., 2000., 0.]),
        (Vec3::new(5., 2000., 0.), [5., 2000., 0.]),
    ] {
        app.trigger(Blast::new(source, 10.)).frames(1);
        assert_near(hits().last().unwrap().point, nearest, 0.1);
    }
}

#[test]
fn an_impact_gives_small_shards_near_it_and_splinters_are_long() {
    let mut app = app(BlastSpace::Weightless2d);
    for hit in
        [Vec3::ZERO, Vec3::new(90., -20., 0.), Vec3::new(-145., 95., 0.), Vec3::new(0., -100., 0.)]
    {
        let victim = app.trigger(ClearChunks).spawn((
            Blastable::cut(24).with_pattern(CutPattern::Impact),
            pane(Vec2::new(300., 200.)),
        ));
        app.trigger(Shatter::new(victim, Blast::new(hit, 5.))).frames(1);
        let ratio = far_over_near(&mut app, hit);
        assert!(ratio > 3., "{hit}: {ratio}");
    }
    let [even, splinters] = [CutPattern::Even, CutPattern::Splinters].map(|pattern| {
        app.trigger(ClearChunks)
            .spawn((Blastable::cut(16).with_pattern(pattern), pane(Vec2::new(100., 400.))));
        mean(lengths(app.trigger(Blast::default()).frames(1)).into_iter().map(|piece| piece.1))
    });
    assert!(splinters > 1.6 * even, "{splinters} and {even}");
    assert_quiet();
}

fn robot(app: &mut App) -> impl Bundle + use<> {
    let body = Sprite {
        flip_x: true,
        custom_size: Some(Vec2::splat(160.)),
        ..add::<Image>(app, ring(64)).into()
    };
    let arm = Sprite {
        color: Color::srgba(1., 1., 0.5, 0.8),
        ..add::<Image>(app, gradient(120, 30, 200)).into()
    };
    let shoulder = Transform::from_xyz(20., 10., 1.).with_rotation(Quat::from_rotation_z(0.7));
    (
        Blastable::new(9),
        body,
        Transform::from_rotation(Quat::from_rotation_z(0.3)),
        children![(arm, Anchor::CENTER_LEFT, shoulder)],
    )
}

#[test]
fn a_sprite_with_children_is_sliced_in_two_and_a_half_again() {
    let mut app = app(BlastSpace::Weightless2d);
    let shattered = app.record::<Shattered>();
    let robot = robot(&mut app);
    let victim = app.spawn(robot);
    app.trigger(Slice::new(victim, Vec3::X * 500., Vec3::X)).frames(1);
    assert!(app.exists(victim) && shattered().is_empty());
    app.trigger(Slice::new(victim, Vec3::ZERO, Vec3::Z));
    assert_logged_once("`normal`");

    let normal = Vec3::new(1., 2., 0.);
    app.trigger(Slice::new(victim, Vec3::X * 40., normal)).frames(1);
    assert_halved(&mut app, Vec3::X * 40., normal, 1.5);
    assert!(!app.exists(victim) && shattered().len() == 1);

    let text = saved(&mut app);
    let mut app = self::app(BlastSpace::Weightless2d);
    let halves = load(&mut app, &text).frames(2).find::<(With<Chunk>, With<Piece>)>();
    app.world_mut().despawn(halves[1]);
    let middle =
        app.insert(halves[0], Blastable::default()).get::<Transform>(halves[0]).translation;
    app.trigger(Slice::new(halves[0], middle, Vec3::X).with_speed(7.)).frames(1);
    assert_halved(&mut app, middle, Vec3::X, 1.5);
    assert_quiet();
}

#[test]
fn with_no_art_a_slice_gives_two_plain_chunks_and_bad_pairs_are_named() {
    let mut app = app_with(both());
    let victim = app.spawn(Blastable::cut(9).with_radius(10.));
    assert!(app.trigger(Slice::new(victim, Vec3::X * 11., Vec3::X)).frames(1).exists(victim));
    assert_eq!(
        app.trigger(Slice::new(victim, Vec3::X * 9., Vec3::X)).frames(1).count::<With<Chunk>>(),
        2
    );

    let wall = Blastable::cut(9).with_chips(HeldBy::Base);
    for (settings, names) in [
        (wall.clone().with_pattern(CutPattern::Impact), ["pattern", "chips"]),
        (Blastable::new(4).with_chips(HeldBy::Rim), ["chips", "cut"]),
        (Blastable::new(4).with_hollow(true), ["hollow", "cut"]),
        (Blastable::new(4).with_pattern(CutPattern::Splinters), ["pattern", "cut"]),
        (Blastable::new(4).with_extra(wall), ["chips", "extras"]),
    ] {
        let error = settings.validate().unwrap_err().to_string();
        assert!(names.iter().all(|name| error.contains(&format!("`{name}`"))), "{error}");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn no_pattern_or_slice_changes_the_picture() {
    let studio = &mut Studio::new((), ());
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    let art = Sprite { custom_size: Some(Vec2::new(200., 120.)), ..studio.add(ring(64)).into() };
    let disc = (
        Mesh2d(studio.add(Mesh::from(Circle::new(70.)))),
        MeshMaterial2d(studio.add(ColorMaterial::default())),
    );
    for pattern in [CutPattern::Impact, CutPattern::Splinters] {
        let victim = (Blastable::cut(20).with_pattern(pattern), Transform::from_xyz(60., 10., 0.));
        assert!(assert_same_picture(studio, "sprite", (victim.clone(), art.clone())) > 9);
        assert!(assert_same_picture(studio, "mesh", (victim, disc.clone())) > 15);
    }

    studio.app.trigger(ClearChunks).frames(2);
    let blank = studio.shoot();
    let robot = robot(&mut studio.app);
    let victim = studio.app.spawn(robot);
    let before = studio.shoot_still();
    studio.app.set_frame(0.).trigger(Slice::new(victim, Vec3::X * 40., Vec3::new(1., 2., 0.)));
    let share = difference(&before, &studio.shoot()) / difference(&blank, &before);
    assert!(share < 0.02 && !studio.app.exists(victim), "{share}");
    assert_quiet();
}
