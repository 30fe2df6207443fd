//! Saved games that have been edited or damaged.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_rand::prelude::WyRand;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};

use super::{
    saved_games::{app, load, loaded, saved},
    *,
};

/// One of everything, in the middle of its work.
fn rich_save() -> String {
    let mut app = app();
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
    let mut tiles = TileTerrain::new(Vec2::ZERO, 40.);
    for x in -4..4 {
        tiles.set(
            IVec2::new(x, -2),
            if x == 0 { TerrainTile::Slope { left: 0.2, right: 1. } } else { TerrainTile::Solid },
        );
    }
    app.insert_resource(tiles);
    let view = RockfieldView::Rect(Rect::new(-99., -99., 99., 99.));
    let belt = Rockfield::from_density(2e-5).with_radius(3.0..=5.0).with_zones([Zone::disc(
        Vec3::ZERO,
        40.,
    )
    .with_share(0.5)]);
    app.spawn((
        belt.clone().with_persistent(true),
        view.clone(),
        BlastableRocks,
        Blastable::cut(2),
    ));
    app.spawn((belt.with_refill(true), view.clone(), RocksHitTerrain));
    app.spawn((Rockfield::new(1).with_radius(3.0..=5.0), view, Orbit::new(Vec3::X * 900., 0.1)));

    let puff = Blastable::new(1).with_drag(2.).with_lifetime(0.2).with_look(Look::smoke());
    let trail = ChunkEmitter::new(EmitWhen::Every(0.1), puff);
    let lift = (TerrainBox::new(Vec3::new(90., 9., 9.)), Transform::from_xyz(99., -30., 0.));
    app.spawn((
        Blastable::new(1).with_groups(0),
        lift,
        children![(trail.clone(), ChunkMagnet::new(60.).with_grace(0.))],
    ));
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(studio::gradient(12, 12, 0));
    let mesh = Mesh2d(app.world_mut().resource_mut::<Assets<Mesh>>().add(Rectangle::new(9., 9.)));
    let material =
        MeshMaterial2d(app.world_mut().resource_mut::<Assets<ColorMaterial>>().add(Color::WHITE));
    let shards = Blastable::from_grid(ChunkGrid::new(2, 1, Vec2::splat(12.)))
        .with_look(Look::default().with_shards(true));
    app.spawn((shards, Sprite::from(image.clone())));
    app.spawn((Blastable::cut(2).with_emitter(trail), Sprite::from(image)));
    app.spawn((Blastable::cut(2).with_bounce(0.5, 0.5), mesh, material));
    app.frames(2).trigger(Blast::new(Vec3::X * -9., 20.).with_speed(150.)).frames(25);
    saved(
        app.trigger(Blast::new(Vec3::ZERO, 99.).with_rethrow(true))
            .trigger(ThrowChunks::at(Vec3::ZERO, Blastable::new(1))),
    )
}

#[test]
fn damaged_values_are_refused_by_name_and_change_nothing() {
    let text = rich_save();
    let mut app = loaded(&text);
    let before = scene::describe(&mut app);
    let without = |name: &str| {
        text.lines().filter(|line| !line.starts_with(name)).collect::<Vec<_>>().join("\n")
    };
    let changed = |name: &str, value: &str| {
        let (start, rest) = text
            .split_once(&format!(",{name}:"))
            .or(text.split_once(&format!("({name}:")))
            .unwrap();
        format!(
            "{}{name}:{value}{}",
            &text[..=start.len()],
            &rest[rest.find([',', ')']).unwrap()..]
        )
    };
    let cases = [
        ("RubbleRng", without("\"rubble::RubbleRng\"")),
        ("BlastSettings", without("\"bevy_goblyn_blast::BlastSettings\"")),
        ("BlastState", without("\"bevy_goblyn_blast::BlastState\"")),
        ("ChunkLooks", without("\"bevy_goblyn_blast::ChunkLooks\"")),
        ("count", changed("count", "0")),
        ("count", changed("count", "99999")),
        ("columns", changed("columns", "0")),
        ("cell_size", changed("cell_size", "0.0")),
        ("elapsed", changed("elapsed", "NaN")),
    ];
    for (name, damaged) in cases {
        let error = RubbleSave::default().load(app.world_mut(), &damaged).expect_err(name);
        assert!(error.to_string().contains(name), "{name}: {error}");
    }
    assert_eq!(scene::describe(&mut app), before);
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    let text = rich_save();
    let edited = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [clean, edited] = [text, edited].map(|text| scene::describe(loaded(&text).frames(9)));
    assert!(clean.len() > 9 && clean == edited);
}

#[test]
fn a_value_that_was_bad_in_the_game_still_loads() {
    let mut app = app();
    app.spawn((Blastable::new(1).with_drag(-1.), Transform::from_xyz(f32::INFINITY, 0., 0.)));
    assert_eq!(loaded(&saved(&mut app)).placed::<Blastable>()[0].1.drag, -1.);
}

/// Where each number of `text` is, but for those of curves, which are many and all alike.
fn numbers(text: &str) -> Vec<std::ops::Range<usize>> {
    let mut numbers = Vec::new();
    let mut start = 0;
    for word in text.split(|letter: char| ",:()[]{}\n ".contains(letter)) {
        let line = text[..start].rsplit('\n').next().unwrap();
        if word.parse::<f64>().is_ok() && !line.starts_with("{\"rubble::Curves") {
            numbers.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    numbers
}

/// `RUBBLE_DAMAGE_SEED` asks for other cases.
#[test]
fn any_one_number_or_line_may_be_changed_or_dropped() {
    const WHOLE: [&str; 7] = ["", "0", "1", "-1", "255", "99999", "4294967295"];
    const FRACTIONS: [&str; 10] =
        ["", "0.0", "-1.0", "1e-30", "99999.0", "-1e9", "1e11", "1e30", "inf", "NaN"];
    let cases = 600;
    let seed = std::env::var("RUBBLE_DAMAGE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let text = rich_save();
    let numbers = numbers(&text);
    let mut rng = WyRand::seed_from_u64(seed);
    let mut game = app();
    let mut played = 0;
    let mut panics = Vec::new();
    for _ in 0..cases {
        let mut place = numbers.choose(&mut rng).unwrap().clone();
        let choices =
            if text[place.clone()].contains(['.', 'e']) { &FRACTIONS[..] } else { &WHOLE };
        let mut value = *choices.choose(&mut rng).unwrap();
        if rng.random_ratio(1, 10) {
            place = text[..place.start].rfind('\n').unwrap()
                ..place.end + text[place.end..].find('\n').unwrap();
            value = "";
        }
        let mut damaged = text.clone();
        damaged.replace_range(place.clone(), value);
        let case =
            format!("`{value}` after `{}`", &text[place.start.saturating_sub(80)..place.start]);
        println!("{case}");
        let play = || {
            RubbleSave::default().load(game.world_mut(), &damaged).map(|()| game.frames(4)).is_ok()
        };
        match catch_unwind(AssertUnwindSafe(play)) {
            Ok(has_played) => played += u32::from(has_played),
            Err(_) => {
                panics.push(case);
                game = app();
            }
        }
    }
    assert_eq!(panics, [""; 0]);
    assert!(played > cases / 4 && played < cases);
    load(&mut game, &text);
}
