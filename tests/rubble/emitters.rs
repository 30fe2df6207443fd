//! Emitters with presets, looks, rocks and saving.

use super::*;

#[test]
fn presets_nest_with_short_forms_and_name_a_slip_within() {
    let text = "(chunks: 1, emits: [ // each chunk\n(when: Moved(8), blast: (launch: Cone((0, 1), 5)), throws: (outward_speed: 300, extras: [(spin: 1)], emits: [(when: Lands, throws: (bounce: 0.5))]))])";
    let inner = ChunkEmitter::new(EmitWhen::Lands, Blastable::default().with_bounce(0.5, 0.5));
    let throws = Blastable::default()
        .with_outward_speed(300.0..=300.0)
        .with_extra(Blastable::default().with_spin(1.0..=1.0))
        .with_emitter(inner);
    let emitter = ChunkEmitter::new(EmitWhen::Moved(8.), throws)
        .with_blast(Blast::default().with_launch(Launch::Cone { direction: Vec3::Y, angle: 5. }));
    assert_eq!(Blastable::from_ron(text).unwrap(), Blastable::new(1).with_emitter(emitter.clone()));
    assert_eq!(
        ChunkEmitter::from_ron(&text[text.find("(when").unwrap()..text.len() - 2]).unwrap(),
        emitter
    );
    let slip = Blastable::from_ron("(emits: [(throws: (drag: fast))])").unwrap_err().to_string();
    assert!(slip.contains("emits[0].throws.drag") && slip.contains("`drag: 2.5,`"), "{slip}");
    for ready in [
        ChunkEmitter::campfire(),
        ChunkEmitter::smoke_trail(),
        ChunkEmitter::new(
            EmitWhen::Every(1.),
            Blastable::firework().with_extra(Blastable::confetti()),
        ),
    ] {
        assert_eq!(ChunkEmitter::from_ron(&ready.to_ron()).unwrap(), ready);
    }
}

#[test]
fn each_piece_takes_one_of_its_looks_tints() {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both())).start();
    let tints = [LinearRgba::RED, LinearRgba::GREEN, LinearRgba::BLUE];
    let look = Look::default().with_tint(LinearRgba::gray(0.5)).with_tints(tints);
    let pieces = app
        .trigger(ThrowChunks::new(Vec3::ZERO, Blastable::new(3000).with_look(look), default()))
        .frames(2)
        .placed::<Piece>();
    for tint in tints {
        assert_within(
            pieces.iter().filter(|it| it.1.tint == (tint * 0.5).with_alpha(1.)).count() as f64,
            1000.,
            0.1,
            "pieces of a tint",
        );
    }
}

#[test]
fn rocks_have_tails_and_everything_goes_on_after_a_load() {
    let new = || {
        let mut app = app_with(both());
        app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d));
        app
    };
    let (mut played, mut loaded, mark) =
        (new(), new(), Blastable::new(1).with_kind(7).with_lifetime(9.));
    let tail = ChunkEmitter::new(EmitWhen::Moved(10.), mark);
    let field =
        played.spawn((Rockfield::new(0), RockfieldView::Rect(SCREEN), BlastableRocks, tail));
    played.spawn((Rock::new(field, 5.), Drift::new(Vec3::X * 100.)));
    played.spawn((
        ChunkMagnet::new(150.).with_kind(0).with_grace(0.),
        ChunkEmitter::campfire(),
        Blastable::new(1),
    ));
    // With no gravity the rocket goes any way, so it starts where it cannot reach the magnet.
    played.trigger(ThrowChunks::at(Vec3::Y * 3000., Blastable::firework())).frames(65);
    assert_eq!(
        played.placed::<Chunk>().iter().filter(|it| it.1.kind == 7 && it.0.y == 0.).count(),
        10
    );

    RubbleSave::default()
        .load(loaded.world_mut(), &RubbleSave::default().save(played.world_mut()).unwrap())
        .unwrap();
    let [played, loaded] = [played, loaded].map(|mut app| {
        let mut places: Vec<_> = app
            .frames(30)
            .placed::<Chunk>()
            .iter()
            .map(|it| it.0.to_array().map(f32::to_bits))
            .collect();
        places.sort();
        places
    });
    assert!(played.len() > 500 && played == loaded);
    assert_quiet();
}
