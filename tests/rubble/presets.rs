//! Preset files.

use std::{fmt::Debug, fs, path::PathBuf, time::Duration};

use bevy::asset::AssetLoadFailedEvent;
use bevy_rubble_core::PresetError;

use super::*;

#[track_caller]
fn assert_reads<T: PresetFile + Debug + Default + PartialEq>(text: &str, settings: T) {
    let noisy = format!("\u{feff}// notes\n/* more */{}", text.replace(",\n", ", // why\n"));
    for text in [text, &noisy.replace('\n', "\r\n"), &text.replace(",\n)", ")"), &settings.to_ron()]
    {
        assert_eq!(T::from_ron(text).unwrap(), settings, "{text}");
    }
    assert_eq!(T::from_ron("()").unwrap(), T::default());
    assert_eq!(T::from_ron(&T::default().to_ron()).unwrap(), T::default());
}

/// Every later release must pass this with the fixtures as they are.
#[test]
fn the_first_releases_presets_open_whole_however_they_are_saved() {
    let field = Rockfield::from_density(0.0002)
        .with_heading(Vec3::new(1., -2., 0.), 30.0..=90.0)
        .with_radius(4.0..=9.0)
        .with_spin(-2.0..=3.0)
        .with_face_velocity(true)
        .with_depth(-5.0..=-4.0)
        .with_parallax(0.5)
        .with_margin(20.)
        .with_prewarm(false)
        .with_clear_zone(Vec3::new(10., 20., 30.), 100.)
        .with_refill(true)
        .with_seed(7);
    assert_reads(include_str!("../fixtures/every.rockfield.ron"), field);
    let field = Rockfield::new(25).with_velocity(Vec2::new(-200., -50.), Vec2::new(-100., 50.));
    assert_reads(include_str!("../fixtures/between.rockfield.ron"), field);

    let blast =
        Blast::new(Vec3::ZERO, 350.).with_speed(500.).with_angle_scale(3.).with_min_angle(15.);
    assert_reads(
        include_str!("../fixtures/every.blast.ron"),
        blast.with_mask(6).with_rethrow(true).with_seed(7),
    );

    let mut victim = Blastable::from_grid(
        ChunkGrid::new(3, 4, Vec2::new(30., 40.)).with_anchor(Vec2::new(0., -0.5)),
    )
    .with_radius(12.)
    .with_groups(2)
    .with_tough(true)
    .with_keep(true)
    .with_kind(3)
    .with_jitter(80.)
    .with_bounce(0.4, 0.7)
    .with_height(5.)
    .with_spin(-1.0..=2.0)
    .with_lifetime(6.)
    .with_shrink(1.)
    .with_fade(2.)
    .with_chunk_radius(4.);
    victim.chunks = 9;
    assert_reads(include_str!("../fixtures/every.blastable.ron"), victim);
}

/// Every later release must pass this with the fixtures as they are.
#[test]
fn the_second_formats_presets_open_whole_however_they_are_saved() {
    let red = Look::glow().with_tint(Color::srgb(1., 0., 0.));
    let ring = ZoneShape::Ring {
        center: Vec3::new(1., 2., 3.),
        inner: 200.,
        outer: 300.,
        thickness: Some(40.),
    };
    let cuboid = ZoneShape::Box { center: Vec3::Y * 100., size: Vec3::new(500., 600., 700.) };
    let field = Rockfield::from_density(0.0002)
        .with_any_direction(10.0..=260.0)
        .with_kinds([RockKind::new(6.), RockKind::new(1.).with_radius(5.0..=9.0).with_look(red)])
        .with_zones([
            Zone::disc(Vec3::new(1., 2., 0.), 5000.).with_share(0.5).with_edge(300.),
            Zone::new(ring),
            Zone::new(cuboid).with_share(0.),
        ])
        .with_elsewhere(0.25)
        .with_wind(Vec3::new(200., -5., 0.))
        .with_time_scale(0.5)
        .with_persistent(true)
        .with_range(400.)
        .with_seed(7);
    assert_reads(include_str!("../fixtures/v2/places.rockfield.ron"), field);
    let field = Rockfield::new(25).with_velocity(Vec2::ZERO, Vec2::ZERO).with_radius(10.0..=10.0);
    let field = field.with_no_overlap(true).with_density_transition(0.5);
    assert_reads(include_str!("../fixtures/v2/still.rockfield.ron"), field);

    let cone = Launch::Cone { direction: Vec3::new(1., 2., 0.), angle: 25. };
    let blast = Blast::default().with_launch(cone).with_stops_at_walls(true);
    assert_reads(include_str!("../fixtures/v2/cone.blast.ron"), blast);
    let blast = Blast::default().with_launch(Launch::Radial);
    assert_reads(include_str!("../fixtures/v2/radial.blast.ron"), blast);

    let coins = Blastable::new(5).with_kind(1).with_bounce(0.5, 0.5);
    let shards = Look::default().with_shards(true).with_victim_tint(false).with_batching(false);
    let victim = Blastable::new(9)
        .with_outward_speed(80.0..=200.0)
        .with_drag(2.5)
        .with_gravity_scale(-0.1)
        .with_lifetime(2.)
        .with_lifetime_spread(0.5)
        .with_size_spread(0.25)
        .with_face_velocity(true)
        .with_priority(-1)
        .with_look(Look::sparks().with_additive(true))
        .with_extra(coins.with_look(Look::coins().with_flipbook(Flipbook::Loop(12.))))
        .with_extra(Blastable::from_grid(ChunkGrid::new(3, 4, Vec2::splat(32.))).with_look(shards));
    assert_reads(include_str!("../fixtures/v2/effect.blastable.ron"), victim);

    // Only a preset can name an image by its path, so this one is checked by what it writes.
    let fire = Look::from_ron(include_str!("../fixtures/v2/fire.look.ron")).unwrap();
    let written: String = fire.to_ron().split_whitespace().collect();
    let parts = [
        r#"art:Atlas(image:"fire.png",columns:4,rows:2)"#,
        "tint:(1.0,0.5,0.25,1.0)",
        "flipbook:OverLife",
        "color_over_life:[(1.0,1.0,1.0,1.0),(1.0,0.0,0.0,0.0)]",
        "size_over_life:[0.5,1.0,0.75]",
    ];
    for part in parts {
        assert!(written.contains(part), "{part} is not in {written}");
    }
}

#[test]
fn errors_name_the_setting_and_the_line() {
    let cases = [
        ("(\nmargin: 1,\nradios: 3,\n)", &["line 3", "`radios`", "`radius`"][..]),
        ("(\n\n\namount: Count(-5))", &["line 4", "`amount.Count`"]),
        ("(\r\nradius: (min: 1, mux: 2))", &["line 2", "`radius", "`mux`"]),
        ("(radius: (min: 1))", &["line 1", "`radius`", "`max`"]),
        ("(margin: 1,\nmargin: 2)", &["line 2", "`margin`"]),
        ("(velocity: Between(min: (1), max: (2, 2)))", &["line 1", "`velocity", "(x, y)"]),
        ("(\nmargin: 1,5)", &["line 2"]),
        ("() ()", &["line 1"]),
        ("\u{feff}\r\n", &["empty"]),
        ("(margin: -1)", &["`margin` is -1.0, but must be from 0.0"]),
        ("(margin: NaN)", &["`margin` is NaN"]),
        (&format!("({})", " ".repeat(65_535)), &["limit of 65536 bytes"]),
    ];
    for (text, parts) in cases {
        let error = Rockfield::from_ron(text).unwrap_err().to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn a_value_out_of_range_has_its_line_however_deep_it_is() {
    /// The line with `// here` has the mistake. Other lines set the same names.
    #[track_caller]
    fn assert_marks<T: PresetFile + Debug>(text: &str) {
        let line = text.lines().position(|line| line.contains("// here")).map(|index| index + 1);
        for text in [text, &format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let error = T::from_ron(text).unwrap_err();
            assert!(matches!(error, PresetError::Invalid(_)), "{error}");
            assert_eq!(error.line(), line, "{error}");
            assert_eq!(error.to_string().starts_with("line"), line.is_some());
        }
    }
    let victims = [
        "(\nextras: [(drag: 1)],\n/* drag: 1 */\ndrag: -1 // here\n)",
        "(spin: (1, 2),\nextras: [(spin: 1),\n(\nspin: (3, 2) // here\n)])",
        "(bounce: 0.5, extras: [(bounce: (\n0.5,\n2 // here\n))])",
        "(look: (size_over_life: [1]),\nextras: [(look: Some((\nsize_over_life: [-1] // here\n)))])",
        "(drag: 1, emits: [(),\n(throws: (drag: 1, emits: [(throws: (\ndrag: -1 // here\n))]))])",
        "(radius: 1, emits: [(throws: (radius: 1), blast: (\nradius: -1 // here\n))])",
        "(\ngrid: (9999, 9999) // here\n)",
    ];
    for text in victims {
        assert_marks::<Blastable>(text);
    }
    let fields = [
        "(radius: 1,\nkinds: [(radius: 2),\n(radius: -2) // here\n])",
        "(zones: [(shape: Disc((0, 0), 5)),\n(shape: Disc((0, 0),\n-5)) // here\n])",
        "Rockfield(velocity: Heading(direction: (1, 0),\nspeed: (9, 1)) // here\n)",
        // The mistake is the amount, which is left out.
        "(\npersistent: true)",
    ];
    for text in fields {
        assert_marks::<Rockfield>(text);
    }
    assert_marks::<ChunkEmitter>("(blast: (radius: 1),\nthrows: (\nradius: -1 // here\n))");
}

#[test]
fn short_forms_read_as_the_long_ones() {
    #[track_caller]
    fn same<T: PresetFile + Debug + Default + PartialEq>(short: &str, long: &str) {
        let [short, long] =
            [short, long].map(|text| T::from_ron(&format!("(\n{text},\n)")).unwrap());
        assert!(short == long && long != T::default(), "{short:?}");
    }
    for short in ["radius: (8, 24)", "radius: [8, 24]", "radius: (/* a */ 8, // b\n 24.0,)"] {
        same::<Rockfield>(short, "radius: (min: 8, max: 24)");
    }
    same::<Rockfield>(
        "radius: 10, depth: -1",
        "radius: (min: 10, max: 10), depth: (min: -1, max: -1)",
    );
    same::<Rockfield>("amount: 25", "amount: Count(25)");
    for short in ["clear_zone: ((1, 2), 150)", "clear_zone: Some(([1, 2], 150))"] {
        same::<Rockfield>(short, "clear_zone: (center: (1, 2), radius: 150)");
    }
    for short in ["velocity: (min: (1, 2), max: (3, 4))", "velocity: Between((1, 2), (3, 4))"] {
        same::<Rockfield>(short, "velocity: Between(min: (1, 2), max: (3, 4))");
    }
    for short in
        ["velocity: Heading((0, -1), 600)", "velocity: (direction: (0, -1), speed: (600, 600))"]
    {
        same::<Rockfield>(
            short,
            "velocity: Heading(direction: (0, -1), speed: (min: 600, max: 600))",
        );
    }
    for (short, long) in [("50", "50, max: 50"), ("0, 9", "0, max: 9"), ("(0, 9)", "0, max: 9")] {
        same::<Rockfield>(
            &format!("velocity: AnyDirection({short})"),
            &format!("velocity: AnyDirection(speed: (min: {long}))"),
        );
    }
    same::<Blastable>("bounce: (0.4, 0.7)", "bounce: (vertical: 0.4, ground: 0.7)");
    same::<Blastable>(
        "bounce: .5, spin: 0",
        "bounce: (vertical: 0.5, ground: 0.5), spin: (min: 0, max: 0)",
    );
    same::<Blastable>("grid: (3, 4)", "grid: (columns: 3, rows: 4)");
    same::<Blastable>("grid: (rows: 3, size: 48)", "grid: (rows: 3, size: (48, 48))");
    same::<Blast>("launch: Cone((1, 0), 25)", "launch: Cone(direction: (1, 0, 0), angle: 25)");
    same::<Blastable>(
        "extras: [(spin: 2), (outward_speed: [1, 2], look: (additive: true, art: Atlas(\"a.png\", 4, 2)))]",
        "extras: [(spin: (min: 2, max: 2)), (outward_speed: (min: 1, max: 2), look: (additive: true, art: Atlas(image: \"a.png\", columns: 4, rows: 2)))]",
    );
    same::<Look>(
        "tint: \"f00\", size_over_life: [1, 2]",
        "tint: (1, 0, 0, 1), size_over_life: [1.0, 2.0]",
    );
    same::<Rockfield>(
        "zones: [(shape: Disc([1, 2], 50)), (shape: Ring((0, 0), 1, 2), edge: 3)], kinds: [(weight: 6, radius: (5, 9)), ()], velocity: AnyDirection(speed: (0, 9))",
        "zones: [(shape: Disc(center: (1, 2), radius: 50), share: 1), (shape: Ring(center: (0, 0), inner: 1, outer: 2), edge: 3)], \
         kinds: [(weight: 6, radius: (min: 5, max: 9)), (weight: 1)], velocity: AnyDirection(speed: (min: 0, max: 9))",
    );
    let named = Rockfield::from_ron(
        "#![enable(implicit_some)]\nRockfield(radius: Span(min: 1, max: 2), amount: 5)",
    );
    assert_eq!(named.unwrap(), Rockfield::new(5).with_radius(1.0..=2.0));
    assert!(Rockfield::new(5).to_ron().contains("amount: Count(5)"));
}

#[test]
fn every_other_slip_names_its_setting_and_shows_its_long_form() {
    let error = |is_field: bool, text: &str| match is_field {
        true => Rockfield::from_ron(text).unwrap_err().to_string(),
        false => Blastable::from_ron(text).unwrap_err().to_string(),
    };
    let slips = [
        (true, "parallax: 0,5", "parallax: 0.5"),
        (true, "radius: 8..24", "radius: (min: 8, max: 24)"),
        (true, "radius: 8-24", "radius: (min: 8, max: 24)"),
        (true, "radius: (1, 2, 3)", "radius: (min: 8, max: 24)"),
        (true, "radius: (min: 8,5, max: 9)", "radius: (min: 8, max: 24)"),
        (true, "amount: 0.0002", "amount: Density(0.0001)"),
        (true, "amount: count(4)", "amount: Count(40)"),
        (true, "velocity: 60", "velocity: Between(min:"),
        (true, "velocity: ((1, -4), (600, 900))", "velocity: Heading(direction:"),
        (true, "clear_zone: 150", "clear_zone: (center:"),
        (true, "zones: [(shape: Circle(radius: 5))]", "`Disc`"),
        (true, "kinds: [(wieght: 6)]", "kinds: [(weight: 6"),
        (true, "refill: True", "refill: true"),
        (true, "margin = 5", "margin: 100"),
        (false, "lifetime: 5s", "lifetime: 5"),
        (false, "lifetime: \"5\"", "lifetime: 5"),
        (false, "chunks: 4.0", "chunks: 4"),
        (false, "chunks: -4", "chunks: 4"),
        (false, "chunks: 4 kind: 2", "chunks: 4,"),
        (false, "grid: 3x3", "grid: (columns: 3"),
        (false, "extras: (chunks: 5)", "extras: [(chunks: 5"),
        (false, "extras: [(), (drag: lots)]", "drag: 2.5"),
        (false, "extras: [(darg: 2)]", "`darg`"),
        (false, "look: (tint: \"orange\")", "\"orange\" is not a colour"),
        (false, "look: (art: Smok)", "`Smoke`"),
        (false, "look: (art: Images([\"a.png#\"]))", "is not the path of an image"),
    ];
    for (is_field, slip, form) in slips {
        let error = error(is_field, &format!("(\nspin: (1,\n2),\n{slip},\n)"));
        let name = slip.split([':', ' ']).next().unwrap();
        assert!(
            error.starts_with(&format!("line 4: `{name}")) && error.contains(form),
            "{slip}: {error}"
        );
        assert!(
            !["r#", "Span", "u32", "identifier"].iter().any(|rust| error.contains(rust)),
            "{error}"
        );
    }
    let files = [
        ("// rocks\n/* none yet */\n", "only comments"),
        ("// rocks", "only comments"),
        ("(radius: 5", "a closing bracket"),
        ("amount: 40", "A preset looks like `(name: value"),
        ("{\"amount\": 40}", "A preset looks like `(name: value"),
        ("(radius: (24, 8))", "`radius` is (min: 24.0, max: 8.0), but must be from 0.0 to 1e12,"),
        ("(amount: 3000000)", "`amount` is Count(3000000), but must be at most Count(2000000)"),
    ];
    for (text, part) in files {
        assert!(error(true, text).contains(part), "{}", error(true, text));
    }
}

#[test]
fn every_setting_has_a_long_form_to_show_and_that_form_reads() {
    fn check<T: PresetFile + Debug + Default>() {
        let written = T::default().to_ron();
        for name in written.lines().filter_map(|line| Some(line.split_once(':')?.0.trim())) {
            let error = T::from_ron(&format!("({name}: ?)")).unwrap_err().to_string();
            let forms = error.split_once("Write it like ").expect(&error).1;
            for form in forms.split(" or ") {
                let needed =
                    if ["pattern", "hollow", "chips"].contains(&name) { "cut: 9," } else { "" };
                T::from_ron(&format!("({needed}{})", form.trim_matches('`'))).expect(form);
            }
        }
        assert!(written.lines().count() > 8);
    }
    check::<Rockfield>();
    check::<Blastable>();
    check::<Blast>();
    check::<Look>();
}

#[test]
fn the_demos_presets_are_valid() {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/presets")).unwrap();
    let files = folders.flat_map(|folder| fs::read_dir(folder.unwrap().path())).flatten();
    let mut checked = 0;
    for path in files.map(|file| file.unwrap().path()) {
        let (name, text) = (path.display().to_string(), fs::read_to_string(&path).unwrap());
        let error = match name.rsplit('.').nth(1) {
            Some("rockfield") => Rockfield::from_ron(&text).err(),
            Some("blastable") => Blastable::from_ron(&text).err(),
            Some("emitter") => ChunkEmitter::from_ron(&text).err(),
            Some("blast") => Blast::from_ron(&text).err(),
            Some("look") => Look::from_ron(&text).err(),
            _ => panic!("no plugin loads {name}"),
        };
        assert!(error.is_none(), "{name}: {error:?}");
        checked += 1;
    }
    assert!(checked >= 12);
}

/// An app that watches a new folder of assets.
fn watching(name: &str) -> (App, PathBuf, AssetServer) {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let assets = AssetPlugin {
        file_path: folder.display().to_string(),
        watch_for_changes_override: Some(true),
        ..default()
    };
    let mut app = app_with((assets, both(), RockfieldPresetPlugin, BlastPresetPlugin));
    let server = app.set_frame(0.).world().resource::<AssetServer>().clone();
    (app, folder, server)
}

#[track_caller]
fn wait_until(app: &mut App, mut done: impl FnMut(&mut App) -> bool) {
    for _ in 0..6000 {
        if done(app.frames(1)) {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("the file was not read");
}

#[test]
fn a_field_hot_reloads_its_settings_keeps_its_rocks_and_survives_a_bad_file() {
    let (mut app, folder, server) = watching("field");
    let file = folder.join("belt.rockfield.ron");
    fs::write(&file, "(amount: Count(30))").unwrap();
    let field = app.spawn((
        Preset::<Rockfield>::new(server.load("belt.rockfield.ron")),
        RockfieldView::Rect(SCREEN),
    ));
    wait_until(&mut app, |app| app.count::<With<Rock>>() > 0);
    let rocks = scene::describe(&mut app);

    fs::write(&file, "(amount: Count(90), seed: 1)").unwrap();
    wait_until(&mut app, |app| app.get::<Rockfield>(field).count() == Some(90));
    assert!(scene::describe(&mut app) == rocks);

    let bad_files: [(&[u8], &str); 3] = [
        (b"(\namuont: Count(5))", "line 2"),
        (b"\xff\xfe(\0)\0", "not UTF-8"),
        (&[b' '; 70_000], "limit"),
    ];
    for (bytes, cause) in bad_files {
        fs::write(&file, bytes).unwrap();
        wait_until(&mut app, |app| {
            let mut failures =
                app.world_mut().resource_mut::<Messages<AssetLoadFailedEvent<Rockfield>>>();
            let mut errors = failures.drain().map(|failure| failure.error.to_string());
            errors.any(|error| error.contains("belt.rockfield.ron") && error.contains(cause))
        });
        assert_eq!(app.frames(3).get::<Rockfield>(field).count(), Some(90));
    }
    fs::write(&file, "(amount: Count(5))").unwrap();
    wait_until(&mut app, |app| app.get::<Rockfield>(field).count() == Some(5));
}

#[test]
fn blasts_and_victims_hot_reload_but_a_shattered_victim_stays_shattered() {
    let (mut app, folder, server) = watching("blast");
    let write = |radius: u32, chunks: u32| {
        fs::write(folder.join("mine.blast.ron"), format!("(radius: {radius})")).unwrap();
        fs::write(folder.join("imp.blastable.ron"), format!("(chunks: {chunks}, keep: true)"))
            .unwrap();
    };
    write(10, 2);
    let mine: Handle<Blast> = server.load("mine.blast.ron");
    let imp = Preset::<Blastable>::new(server.load("imp.blastable.ron"));
    let [near, far] = [0., 50.].map(|x| app.spawn((Transform::from_xyz(x, 0., 0.), imp.clone())));
    let blast = |app: &App| app.world().resource::<Assets<Blast>>().get(&mine).cloned();
    wait_until(&mut app, |app| blast(app).is_some() && app.count::<With<Blastable>>() == 2);
    let first = blast(&app).unwrap();
    assert_eq!(app.trigger(first).frames(1).count::<With<Chunk>>(), 2);

    write(99, 7);
    wait_until(&mut app, |app| {
        blast(app).unwrap().radius == 99. && app.get::<Blastable>(far).chunks == 7
    });
    assert!(app.world().get::<Blastable>(near).is_none());
    let second = blast(&app).unwrap();
    assert_eq!(app.trigger(second).frames(1).count::<With<Chunk>>(), 9);
}

#[test]
fn a_look_hot_reloads_with_its_art() {
    let (mut app, folder, server) = watching("look");
    app.init_asset::<Image>().register_asset_loader(bevy::image::ImageLoader::new(default()));
    for name in ["rocks.png", "star.png"] {
        fs::copy(
            PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("assets/art").join(name),
            folder.join(name),
        )
        .unwrap();
    }
    fs::write(folder.join("ice.look.ron"), "(art: Atlas(\"rocks.png\", 4, 2))").unwrap();
    fs::write(folder.join("fx.blastable.ron"), "(look: (art: Images([\"star.png\"])))").unwrap();
    let field = app.spawn((field(0), Preset::<Look>::new(server.load("ice.look.ron"))));
    let rock = app.spawn(Rock::new(field, 9.).with_variant(5));
    let shows = |app: &App, name: &'static str| {
        app.world().get::<Sprite>(rock).and_then(|it| it.image.path()) == Some(&name.into())
    };
    wait_until(&mut app, |app| shows(app, "rocks.png"));
    assert_eq!(app.get::<Sprite>(rock).rect, Some(Rect::new(128., 128., 256., 256.)));

    let _effect: Handle<Blastable> = server.load("fx.blastable.ron");
    wait_until(&mut app, |_| server.get_path_id("star.png").is_some_and(|id| server.is_loaded(id)));
    fs::write(folder.join("ice.look.ron"), "(art: Images([\"star.png\"]), tint: \"#00f\")")
        .unwrap();
    wait_until(&mut app, |app| shows(app, "star.png"));
    assert_eq!(app.get::<Piece>(rock).tint, LinearRgba::BLUE);
}

#[test]
fn pooled_victims_catch_up_with_a_reload() {
    #[derive(Component)]
    struct Pooled;

    let mut app = new_app();
    app.register_disabling_component::<Pooled>();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), both(), BlastPresetPlugin)).start();
    let imp = app.world_mut().resource_mut::<Assets<Blastable>>().add(Blastable::new(2));
    let [disabled, pooled] = [(); 2].map(|()| app.spawn(Preset::new(imp.clone())));
    app.frames(2).insert(disabled, bevy::ecs::entity_disabling::Disabled).insert(pooled, Pooled);
    assert_eq!(app.get::<Preset<Blastable>>(pooled).handle(), &imp);
    app.world_mut().resource_mut::<Assets<Blastable>>().insert(&imp, Blastable::new(7)).unwrap();
    app.frames(10).world_mut().entity_mut(pooled).remove::<Pooled>();
    app.update();
    assert_eq!([disabled, pooled].map(|victim| app.get::<Blastable>(victim).chunks), [7, 7]);
}

/// Every later release must pass this with the fixtures as they are.
#[test]
fn the_third_formats_presets_read_the_same() {
    let emit = ChunkEmitter::new;
    let look = Look::default()
        .with_inside(Color::srgb(1., 0.5, 0.25))
        .with_tints([Color::srgb(1., 0., 0.), Color::srgb(1., 1., 0.)]);
    let victim = Blastable::default()
        .with_cut(12)
        .with_weightless_drag(2.5)
        .with_look(look)
        .with_extra(Blastable::new(5).with_start_radius(10.).with_look(Look::confetti()))
        .with_emitter(emit(EmitWhen::Moved(8.), Blastable::new(1).with_lifetime(0.5)))
        .with_emitter(emit(EmitWhen::Lands, default()).with_inherit_velocity(0.25))
        .with_emitter(emit(
            EmitWhen::Expires,
            Blastable::default().with_emitter(emit(EmitWhen::Every(0.5), default())),
        ));
    assert_reads(include_str!("../fixtures/v3/cut.blastable.ron"), victim);

    let cone = Blast::default()
        .with_speed(300.)
        .with_launch(Launch::Cone { direction: Vec3::X, angle: 25. });
    let jet =
        emit(EmitWhen::Every(0.25), Blastable::new(3)).with_blast(cone).with_inherit_velocity(0.5);
    assert_reads(
        include_str!("../fixtures/v3/jet.emitter.ron"),
        jet.with_duration(2.).with_enabled(false),
    );
    assert_reads(
        include_str!("../fixtures/v3/spray.blast.ron"),
        Blast::default().with_speed_spread(0.5),
    );
    for (text, art) in [
        (
            include_str!("../fixtures/v3/meshes.look.ron"),
            r#"art: Meshes(["rock.glb#Mesh0/Primitive0"])"#,
        ),
        (include_str!("../fixtures/v3/stones.look.ron"), "art: Stones3d"),
    ] {
        assert!(Look::from_ron(text).unwrap().to_ron().contains(art));
    }
}

/// Every later release must pass this with the fixtures as they are.
#[test]
fn the_fourth_formats_presets_read_the_same() {
    let puffs = |count, look| Blastable::new(count).with_lifetime(1.).with_look(look);
    let wall = Blastable::cut(120)
        .with_chips(HeldBy::Base)
        .with_pattern(CutPattern::Splinters)
        .with_hollow(true)
        .with_particles(true)
        .with_extra(puffs(1, Look::ring().with_facing(Facing::Surface)))
        .with_extra(puffs(2, Look::smoke().with_facing(Facing::Upright)));
    assert_reads(include_str!("../fixtures/v4/wall.blastable.ron"), wall);
    let pane = Blastable::cut(40).with_pattern(CutPattern::Impact).with_look(default());
    assert_reads(include_str!("../fixtures/v4/pane.blastable.ron"), pane);
    let window = Blastable::cut(40).with_chips(HeldBy::Rim);
    assert_reads(include_str!("../fixtures/v4/window.blastable.ron"), window);

    let boss = include_str!("../fixtures/v4/boss.blastable.ron");
    assert_reads(boss, Blastable::cut(40).with_chips(HeldBy::Core));
    // Its zeros are not a cut's defaults, which are left unwritten.
    let written = Blastable::from_ron(boss).unwrap().to_ron();
    assert!(written.contains("bounce:") && written.contains("outward_speed:"));

    let flame = Blastable::new(1).with_lifetime(0.5).with_particles(true);
    let torch = ChunkEmitter::new(EmitWhen::Every(0.1), flame).with_follow(true);
    assert_reads(include_str!("../fixtures/v4/torch.emitter.ron"), torch);
    assert_reads(
        include_str!("../fixtures/v4/falloff.blast.ron"),
        Blast::default().with_falloff(0.75),
    );
    let snow = Rockfield::new(5000).with_particles(true);
    assert_reads(include_str!("../fixtures/v4/snow.rockfield.ron"), snow);
}
