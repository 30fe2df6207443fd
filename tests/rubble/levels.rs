//! A level that moves, with one of everything, through a save and a load.

use super::*;

#[derive(Component, Reflect)]
#[type_path = "game"]
struct Lift;

pub fn saver() -> RubbleSave {
    RubbleSave::default().with_entities::<Lift>()
}

pub fn game() -> App {
    let mut app = new_app();
    let run_lift = |lifts: Query<&mut Transform, With<Lift>>| {
        for mut lift in lifts {
            lift.translation += Vec3::new(0.3, 0.7, 0.);
            lift.rotate_z(0.001);
        }
    };
    app.add_plugins((default_plugins(None), both())).add_systems(Update, run_lift).start();
    logged();
    app
}

fn level(space: BlastSpace, art: impl FnOnce(&mut App) -> Entity) -> App {
    let mut app = game();
    app.insert_resource(
        BlastSettings::default().with_space(space).with_floor(-100.).with_wind(Vec3::X * 40.),
    );
    let view = match space {
        BlastSpace::YUp => RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(400.) },
        _ => RockfieldView::Rect(Rect::new(-200., -200., 200., 200.)),
    };
    let belt = Rockfield::from_density(if space == BlastSpace::YUp { 4e-8 } else { 2e-5 })
        .with_persistent(true);
    app.spawn((
        belt.with_radius(5.0..=9.0),
        view.clone(),
        Orbit::new(Vec3::X * 900., 0.1),
        Look::glow(),
    ));
    let rain = Rockfield::new(6).with_heading(Vec3::NEG_Y, 500.0..=600.0).with_radius(2.0..=2.0);
    app.spawn((rain, view, RocksHitTerrain, BlastableRocks, Blastable::new(1).with_lifetime(0.1)));

    let puff = Blastable::new(1)
        .with_drag(2.)
        .with_lifetime(0.3)
        .with_look(Look::smoke().with_tints([Color::WHITE, Color::BLACK]));
    let deck = (
        TerrainBox::new(Vec3::new(300., 10., 300.)),
        ChunkEmitter::new(EmitWhen::Moved(6.), puff.clone()),
    );
    app.spawn((Lift, deck, ChunkMagnet::new(30.).with_kind(1)));
    let victim = art(&mut app);
    let pieces = Blastable::cut(5)
        .with_outward_speed(20.0..=60.0)
        .with_emitter(ChunkEmitter::new(EmitWhen::Lands, puff));
    app.insert(victim, (pieces, Transform::from_xyz(0., 50., 0.))).frames(2);
    app.trigger(Shatter::new(victim, Blast::default().with_speed(0.))).frames(40);
    app.trigger(ThrowChunks::new(
        Vec3::Y * 90.,
        Blastable::coins().with_chunks(3),
        Blast::default(),
    ))
    .frames(5);
    app
}

fn with_a_sprite(app: &mut App) -> Entity {
    app.spawn(Sprite::from_color(Color::srgb(1., 0.5, 0.), Vec2::splat(30.)))
}

fn places(app: &mut App) -> Vec<[u32; 3]> {
    let all = app
        .placed::<Chunk>()
        .into_iter()
        .map(|it| it.0)
        .chain(app.placed::<Rock>().into_iter().map(|it| it.0));
    let mut places: Vec<_> = all.map(|at| at.to_array().map(f32::to_bits)).collect();
    places.sort();
    places
}

#[test]
fn lifts_riders_orbits_and_rain_go_on_bit_for_bit_in_a_new_app_and_in_the_same() {
    for space in [BlastSpace::SideView, BlastSpace::YUp] {
        let (mut played, mut reloaded, mut new) =
            (level(space, with_a_sprite), level(space, with_a_sprite), game());
        let text = saver().save(played.world_mut()).unwrap();
        for app in [&mut reloaded, &mut new] {
            saver().load(app.world_mut(), &text).unwrap();
        }
        for _ in 0..20 {
            let [played, reloaded, new] =
                [&mut played, &mut reloaded, &mut new].map(|app| places(app.frames(5)));
            assert!(played == reloaded && played == new, "{space:?}");
        }
        assert!(new.placed::<Resting>().iter().filter(|(at, _)| at.y > 80.).count() >= 5);
    }
}
