//! The two results that saved games rely on, against their hashes. These never change.
//!
//! A save holds the ids of a persistent field's destroyed rocks, and a load cuts a victim's art again.

use super::{cutting::add, pinned::hash, studio::gradient, *};

fn bits(vector: Vec3) -> [u32; 3] {
    vector.to_array().map(f32::to_bits)
}

/// The id, kind, variant, radius, velocity and place of each rock, an hour into a field's life.
fn persistent_rocks(field: Rockfield, view: RockfieldView) -> u64 {
    let mut app = app_with(RockfieldPlugin::default());
    let field = app.spawn((field.with_persistent(true).with_seed(7), view));
    app.edit::<RockfieldState>(field).set_clock(3600.);
    let mut rocks = app.set_frame(0.).frames(1).find::<With<RockId>>();
    assert!(rocks.len() > 50);
    rocks.sort_by_key(|&rock| app.get::<RockId>(rock));

    let mut words = Vec::new();
    for entity in rocks {
        let id = app.get::<RockId>(entity).to_bits();
        let rock = app.get::<Rock>(entity);
        words.extend([id as u32, (id >> 32) as u32, rock.kind, rock.variant]);
        words.push(rock.radius.to_bits());
        words.extend(bits(app.get::<Drift>(entity).velocity));
        words.extend(bits(app.get::<Transform>(entity).translation));
    }
    hash(words)
}

#[test]
fn a_persistent_field_has_the_same_rocks_in_every_release() {
    let screen = RockfieldView::Rect(SCREEN);
    let room = RockfieldView::Box { center: Vec3::X * 5000., size: Vec3::splat(500.) };
    let flat = Rockfield::from_density(2e-4);
    let kinds = [RockKind::new(3.), RockKind::new(1.).with_radius(4.0..=6.0)];
    let belt = [Zone::ring(Vec3::ZERO, 100., 350.).with_edge(80.)];
    let still = flat.clone().with_any_direction(0.0..=0.0).with_radius(5.0..=12.0);
    let hashes = [
        persistent_rocks(flat.clone().with_kinds(kinds).with_wind(Vec3::X * 9.), screen.clone()),
        persistent_rocks(flat.with_zones(belt).with_elsewhere(0.1), screen.clone()),
        persistent_rocks(still.with_no_overlap(true), screen),
        persistent_rocks(Rockfield::from_density(1e-6).with_any_direction(5.0..=50.0), room),
    ];
    assert_eq!(
        hashes.map(|hash| format!("{hash:016x}")).join(" "),
        "f6572aa7e0b2998d 50aa3b7422ff1499 1e8c810674531a65 c47bf0af0d991878"
    );
}

/// The middle and the outline of each piece, in the order of their numbers. Together they fix the sites.
fn even_cut(space: BlastSpace, count: u32, art: impl FnOnce(&mut App) -> Entity) -> u64 {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both())).start();
    app.insert_resource(BlastSettings::default().with_space(space).with_floor(-100.));
    let victim = art(&mut app);
    app.insert(victim, Blastable::cut(count)).set_frame(0.).frames(1);
    app.trigger(Shatter::new(victim, Blast::default())).frames(1);

    let mut pieces = app.find::<With<ChunkShape>>();
    assert!(pieces.len() as u32 >= count - count / 8);
    pieces.sort_by_key(|&piece| app.get::<Chunk>(piece).index);
    let mut words = Vec::new();
    for piece in pieces {
        let middle = app.get::<Transform>(piece).translation;
        for &point in app.get::<ChunkShape>(piece).points().iter().chain([&middle]) {
            // To a hundredth of a unit, since a chunk's place is rounded on its way through its flight.
            words.extend((point * 100.).round().as_uvec3().to_array());
            words.extend((point * -100.).round().as_uvec3().to_array());
        }
    }
    hash(words)
}

#[test]
fn an_even_cut_of_flat_art_is_the_same_in_every_release() {
    let sprite = |app: &mut App| {
        let image = add(app, gradient(64, 40, 0));
        app.spawn(Sprite::from(image))
    };
    let disc = |app: &mut App| {
        let mesh = Mesh2d(add(app, Circle::new(30.)));
        let material = MeshMaterial2d(add::<ColorMaterial>(app, Color::WHITE));
        app.spawn((mesh, material))
    };
    let hashes = [
        even_cut(BlastSpace::Weightless2d, 5, sprite),
        even_cut(BlastSpace::Weightless2d, 40, sprite),
        even_cut(BlastSpace::Weightless2d, 12, disc),
    ];
    assert_eq!(
        hashes.map(|hash| format!("{hash:016x}")).join(" "),
        "f765643258a066f9 237aeaf5e6c89eb0 f7e3a981a926b5a9"
    );
}

#[cfg(feature = "pbr")]
#[test]
fn an_even_cut_of_meshes_is_the_same_in_every_release() {
    let shapes: [Mesh; 3] =
        [Cuboid::new(20., 10., 5.).into(), Torus::new(5., 10.).into(), Sphere::new(9.).into()];
    let hashes = shapes.map(|shape| {
        even_cut(BlastSpace::Weightless3d, 12, |app| {
            let mesh = Mesh3d(add(app, shape));
            let material = MeshMaterial3d(add::<StandardMaterial>(app, Color::WHITE));
            app.spawn((mesh, material))
        })
    });
    assert_eq!(
        hashes.map(|hash| format!("{hash:016x}")).join(" "),
        "c772ec543df5e692 5a54295cabdc665f 7fdccfac47fb0024"
    );
}
