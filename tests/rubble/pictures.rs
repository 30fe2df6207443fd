//! What a player sees. These need a Vulkan driver, and CI runs them with `--ignored`.

use bevy::{
    camera::visibility::RenderLayers, ecs::entity_disabling::Disabled,
    render::render_asset::RenderAssetBytesPerFrame, sprite::Anchor,
};

use super::{
    batches::throw,
    studio::{Studio, difference, gradient},
    *,
};

/// Named pictures, each with whether it should differ from the one before.
type Shots = Vec<(&'static str, bool, Vec<u8>)>;

fn rocks(count: u32) -> Rockfield {
    Rockfield::new(count)
        .with_velocity(Vec2::splat(-400.), Vec2::splat(400.))
        .with_depth(-2.0..=-1.0)
}

fn moving_things(studio: &mut Studio, shots: &mut Shots) {
    let mut shoot = |studio: &mut Studio, name| shots.push((name, true, studio.shoot()));
    studio.app.insert_resource(BlastSettings::default().with_depth(1.0..=2.0));
    let field =
        studio.app.spawn((rocks(30), Look::default().with_tint(Color::srgba(1.4, 0.7, 0.5, 0.8))));
    shoot(studio, "a field's first frame");
    studio.app.frames(5);
    shoot(studio, "rocks that have moved");

    let sprite = Sprite {
        flip_x: true,
        custom_size: Some(Vec2::new(400., 90.)),
        ..studio.add(gradient(90, 30, 0)).into()
    };
    let victim = Blastable::from_grid(ChunkGrid::new(9, 3, Vec2::new(300., 90.)));
    let victim = victim.with_lifetime(1.).with_fade(1.).with_shrink(1.);
    studio.app.spawn((sprite, Anchor::BOTTOM_CENTER, Transform::from_xyz(0., -100., 0.), victim));
    studio.app.trigger(Blast::default().with_speed(300.)).frames(8);
    shoot(studio, "cut pieces, with shadows");
    studio.app.trigger(ClearChunks);
    throw(
        &mut studio.app,
        Blastable::new(900).with_jitter(500.).with_height(60.).with_chunk_radius(8.),
    );
    shoot(studio, "so many that the batch must grow");
    studio.app.insert_resource(ChunkLooks::default().with_shadow(0.)).frames(3);
    shoot(studio, "shadows switched off in flight");
    studio.app.insert_resource(ChunkLooks::default());
    shoot(studio, "and on again");
    studio.app.frames(20);
    shoot(studio, "flying and resting chunks");
    studio.app.frames(90).trigger(Blast::new(Vec3::ZERO, 900.).with_rethrow(true)).frames(8);
    shoot(studio, "chunks that are thrown again");

    let rock =
        studio.app.spawn((Rock::new(field, 40.), Drift::new(Vec3::X * 200.).with_spin(Vec3::Z)));
    let mesh = studio.add(Mesh::from(Circle::new(50.)));
    let color = studio.add(ColorMaterial::from(Color::WHITE));
    let mesh = (Mesh2d(mesh), MeshMaterial2d(color));
    studio.app.insert(rock, Visibility::default()).spawn((
        mesh.clone(),
        Transform::from_xyz(70., 0., 5.),
        ChildOf(rock),
    ));
    studio.app.spawn((
        Rock::new(field, 50.),
        Drift::new(Vec3::Y * 200.),
        mesh,
        Transform::from_xyz(-90., 0., -1.5),
    ));
    studio.app.trigger(ClearChunks).frames(20);
    shoot(studio, "a rock with a child, and one that is a mesh");
    studio.app.world_mut().despawn(field);
}

fn shadows(studio: &mut Studio, shots: &mut Shots) {
    let mut shoot = |studio: &mut Studio, name| shots.push((name, true, studio.shoot()));
    let hang = |studio: &mut Studio, x, z| {
        let chunk = Blastable::new(1).with_chunk_radius(60.).with_height(150.);
        let at = Vec3::new(x, -80., z);
        studio.app.trigger(ThrowChunks::new(at, chunk, Blast::new(at, 0.).with_speed(1.)));
    };
    let floating = BlastSettings::default().with_gravity(1.);
    studio.app.insert_resource(floating.clone().with_depth(1.0..=2.0));
    for x in [-160., 0., 160.] {
        hang(studio, x, 0.);
    }
    shoot(studio, "chunks high above their shadows");
    studio.app.insert_resource(ChunkLooks::default().with_shadow(0.9));
    shoot(studio, "darker shadows");
    // It is opaque, so only the depth buffer can hide what is behind it.
    let ground = (
        Mesh2d(studio.add(Mesh::from(Rectangle::new(240., 360.)))),
        MeshMaterial2d(studio.add(ColorMaterial::from(Color::WHITE))),
        Transform::from_xyz(120., 0., 0.995),
    );
    let ground = studio.app.spawn(ground);
    studio.app.frames(2);
    shoot(studio, "a mesh between chunks and their shadows");
    studio.app.insert_resource(floating.clone().with_depth(3.0..=4.0));
    shoot(studio, "shadows raised above it in flight");
    let mut chunks = studio.app.find::<With<Chunk>>();
    chunks.sort_by_key(|&chunk| studio.app.get::<Transform>(chunk).translation.x as i32);
    studio.app.insert(chunks[0], Visibility::Hidden);
    shoot(studio, "a hidden chunk has none");
    studio.app.trigger(ClearChunks).insert_resource(floating);
    hang(studio, 60., 1.);
    hang(studio, 180., 2.);
    shoot(studio, "with no `depth`, one shadow behind the mesh and one before it");
    studio.app.trigger(ClearChunks).insert_resource(ChunkLooks::default());
    studio.app.world_mut().despawn(ground);
}

fn things_at_many_depths(studio: &mut Studio, shots: &mut Shots) {
    let mut shoot =
        |studio: &mut Studio, name, differs| shots.push((name, differs, studio.shoot()));
    studio.app.insert_resource(BlastSettings::default());
    let floor = Sprite::from_color(Color::srgba(0., 0.3, 0.6, 0.9), Vec2::new(300., 900.));
    let floor = studio.app.spawn((floor, Transform::from_xyz(0., 0., 5.)));
    for (name, x, z) in
        [("chunks under a floor", -150., 0.), ("and later ones above it", 100., 10.)]
    {
        for y in [-100., 0., 100.] {
            let at = Vec3::new(x, y, z);
            studio.app.trigger(ThrowChunks::new(
                at,
                Blastable::new(1).with_chunk_radius(45.),
                Blast::new(at, 0.).with_speed(1.),
            ));
        }
        studio.app.frames(3);
        shoot(studio, name, true);
    }
    let art = [0, 128, 255].map(|blue| studio.add(gradient(16, 16, blue)));
    let field = studio.app.spawn((rocks(80).with_depth(1.0..=9.0), Look::images(art.clone())));
    shoot(studio, "three images, mixed with each other and the floor", true);

    studio.app.insert(field, Disabled).update();
    shoot(studio, "a disabled field", false);
    studio.app.insert(field, Visibility::Hidden);
    shoot(studio, "a hidden field", true);
    studio.app.insert(field, Visibility::Inherited);
    shoot(studio, "the field shown again", true);
    studio
        .app
        .world_mut()
        .resource_mut::<Assets<Image>>()
        .insert(&art[0], gradient(64, 32, 0))
        .unwrap();
    studio.app.frames(2);
    shoot(studio, "art reloaded at another size", true);

    let ship = studio.app.spawn((
        Transform::from_xyz(40., 0., 0.).with_scale(Vec3::new(-1.2, 0.8, 1.)),
        Visibility::default(),
    ));
    let all = studio.app.find::<With<Rock>>();
    let some = |studio: &Studio, choice| -> Vec<_> {
        all.iter()
            .copied()
            .filter(|&rock| studio.app.get::<Rock>(rock).variant % 2 == choice)
            .collect()
    };
    for rock in some(studio, 0) {
        studio.app.insert(rock, ChildOf(ship));
    }
    shoot(studio, "rocks with a parent", true);
    studio.app.insert(ship, Visibility::Hidden);
    shoot(studio, "that is hidden", true);
    for rock in some(studio, 1) {
        studio.app.insert(rock, RenderLayers::layer(2));
    }
    shoot(studio, "rocks on a layer of their own", true);
    studio.app.insert(studio.camera, RenderLayers::layer(2));
    shoot(studio, "and a camera that sees only that", true);
    studio.app.insert(studio.camera, RenderLayers::layer(0)).trigger(ClearChunks);
    for entity in [field, floor] {
        studio.app.world_mut().despawn(entity);
    }
}

fn effects(studio: &mut Studio, shots: &mut Shots) {
    let sprite =
        Sprite { custom_size: Some(Vec2::splat(200.)), ..studio.add(gradient(90, 90, 0)).into() };
    let victim = Blastable::from_grid(ChunkGrid::new(3, 3, Vec2::splat(200.)))
        .with_look(Look::default().with_shards(true));
    // One of each, since sprites at one z have no set order.
    let [smoke, coin] = [Blastable::smoke(), Blastable::coins()].map(|mut effect| {
        effect.chunks = 1;
        effect.scaled(6.)
    });
    studio.app.insert_resource(ChunkLooks::default().with_shadow(0.));
    let victim = victim
        .with_outward_speed(300.0..=300.0)
        .with_spin(0.0..=0.0)
        .with_gravity_scale(0.)
        .with_height(200.);
    studio.app.spawn((
        sprite,
        Transform::from_xyz(0., -200., 0.),
        victim
            .with_extra(smoke.with_height(200.).with_drag(30.))
            .with_extra(coin.with_height(200.).with_drag(30.)),
    ));
    studio.app.trigger(Blast::new(Vec3::ZERO, 300.).with_speed(0.));
    for name in ["shards, a curve and a flipbook", "a little later"] {
        studio.app.frames(7);
        shots.push((name, true, studio.shoot()));
    }
    studio.app.trigger(ClearChunks);
}

fn a_busy_upload_queue(studio: &mut Studio, shots: &mut Shots) {
    studio.app.insert_resource(RenderAssetBytesPerFrame::new(1 << 20));
    let art = studio.add(gradient(16, 16, 9));
    studio.app.spawn((rocks(30), Look::images([art.clone()])));
    studio.app.frames(3);
    let _others = [0, 1, 2].map(|blue| studio.add(gradient(1024, 1024, blue)));
    studio
        .app
        .world_mut()
        .resource_mut::<Assets<Image>>()
        .insert(&art, gradient(16, 16, 255))
        .unwrap();
    for name in ["after large images have loaded", "and later"] {
        studio.app.frames(10);
        shots.push((name, true, studio.shoot()));
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn batches_and_direct_motion_show_what_sprites_show() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Asleep;

    let play = |mut studio: Studio| {
        let mut shots = vec![("nothing", false, studio.shoot())];
        for scene in [moving_things, shadows, things_at_many_depths, effects, a_busy_upload_queue] {
            scene(&mut studio, &mut shots);
        }
        assert_quiet();
        shots
    };
    let sprites = play(Studio::new((), ()));
    for pair in sprites.windows(2) {
        let (name, should_differ, _) = &pair[1];
        let change = difference(&pair[0].2, &pair[1].2);
        assert!(if *should_differ { change > 0.02 } else { change == 0. }, "{name}: {change}");
    }
    let batches = play(Studio::new((), BatchPlugin));
    for ((name, _, sprites), (.., batches)) in sprites.iter().zip(&batches) {
        assert!(difference(sprites, batches) < 0.001, "{name}: {}", difference(sprites, batches));
    }
    let no_tables = |app: &mut App| app.register_disabling_component::<Asleep>();
    let others = [
        ("direct sprites", &sprites, play(Studio::new((), DirectMotionPlugin))),
        ("direct batches", &batches, play(Studio::new(DirectMotionPlugin, BatchPlugin))),
        ("no tables", &batches, play(Studio::new((no_tables, DirectMotionPlugin), BatchPlugin))),
    ];
    for (way, expected, shots) in others {
        for ((name, _, expected), (.., shot)) in expected.iter().zip(&shots) {
            assert!(expected == shot, "{way}, {name}: {}", difference(expected, shot));
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn cut_pieces_show_what_a_fitted_or_filled_sprite_did() {
    use SpriteScalingMode::*;

    let mut studio = Studio::new((), BatchPlugin);
    studio.app.insert_resource(ChunkLooks::default().with_shadow(0.));
    let blank = studio.shoot();
    let image = studio.add(gradient(64, 64, 99));
    for (is_mesh, size) in [(false, Vec2::new(100., 60.)), (true, Vec2::new(60., 100.))] {
        for (index, mode) in
            (0..).zip([FitStart, FitCenter, FitEnd, FillStart, FillCenter, FillEnd])
        {
            let at = Vec2::new((index % 3) as f32 - 1., (index / 3) as f32 - 0.5) * 150.;
            let victim = Blastable::from_grid(ChunkGrid::new(2, 2, size));
            let victim = studio.app.spawn((
                victim,
                Transform::from_translation(at.extend(0.)),
                Anchor(Vec2::new(0.2, -0.1)),
            ));
            let image = image.clone();
            let custom_size = Some(size);
            let image_mode = SpriteImageMode::Scale(mode);
            match is_mesh {
                true => studio
                    .app
                    .insert(victim, SpriteMesh { image, custom_size, image_mode, ..default() }),
                false => studio.app.insert(
                    victim,
                    Sprite { image, custom_size, image_mode, flip_x: true, ..default() },
                ),
            };
        }
        studio.app.frames(5);
        let whole = studio.shoot();
        studio.app.trigger(Blast::new(Vec3::ZERO, 999.));
        let cut = studio.shoot();
        assert_eq!(studio.app.count::<With<Chunk>>(), 24);
        assert!(
            difference(&whole, &blank) > 0.1 && difference(&whole, &cut) < 0.001,
            "{is_mesh}: {}",
            difference(&whole, &cut)
        );
        studio.app.trigger(ClearChunks);
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn remains_look_like_the_chunks_they_were_and_the_oldest_go_first() {
    let mut studio = Studio::new((), BatchPlugin);
    let blank = studio.shoot();
    let art = [0, 255].map(|blue| Look::images([studio.add(gradient(16, 16, blue))]));
    studio
        .app
        .insert_resource(Remains::new(1000, 0.))
        .insert_resource(ChunkLooks::new(art[0].clone()).with_kind(1, art[1].clone()));
    // Chunks of two images in turn, from left to right.
    let lay = |studio: &mut Studio, columns: std::ops::Range<u8>| {
        for column in columns {
            let at = Vec3::X * (f32::from(column) * 60. - 150.);
            let chunk = Blastable::new(1).with_kind((column % 2).into()).with_chunk_radius(20.);
            studio
                .app
                .trigger(ThrowChunks::new(
                    at,
                    chunk,
                    Blast::new(at, 0.).with_speed(1.).with_seed(1),
                ))
                .frames(2);
        }
        studio.shoot()
    };
    let newest = lay(&mut studio, 3..6);
    studio.app.trigger(ClearChunks);
    let resting = lay(&mut studio, 0..6);
    assert!(difference(&blank, &newest) > 0.02 && difference(&newest, &resting) > 0.02);

    studio.app.insert_resource(BlastSettings::default().with_max_chunks(0));
    assert!(difference(&studio.shoot(), &resting) < 0.001);
    assert_eq!(studio.app.count::<With<Chunk>>(), 0);
    let offset = Vec3::new(4096., -1024., 0.);
    studio.app.move_roots(offset).trigger(ShiftOrigin::new(offset));
    assert!(difference(&studio.shoot(), &resting) < 0.001);
    studio.app.world_mut().resource_mut::<Remains>().max_pieces = 3;
    assert!(difference(&studio.shoot(), &newest) < 0.001);
    studio.app.world_mut().remove_resource::<Remains>();
    assert_eq!(studio.shoot(), blank);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_batch_grows_and_shrinks_and_says_when_the_device_is_full() {
    let mut studio = Studio::with_texture_layers(6);
    let blank = studio.shoot();
    let field =
        studio.app.spawn(rocks(30).with_velocity(Vec2::ZERO, Vec2::ZERO).with_spin(0.0..=0.0));
    let few = studio.shoot();
    assert!(difference(&blank, &few) > 0.02);
    // Out of sight, so that the picture should not change.
    let far = RockfieldView::Rect(Rect::new(1e4, 0., 1e5, 1e5));
    for (count, is_too_many) in [(80_000, false), (210_000, true)] {
        let crowd = studio.app.spawn((Rockfield::new(count), far.clone()));
        assert!(studio.shoot() == few);
        if is_too_many {
            assert_logged_once("Some pieces are not drawn")
        } else {
            assert_quiet()
        }
        studio.app.world_mut().despawn(crowd);
        assert!(studio.shoot() == few);
    }
    studio.app.world_mut().despawn(field);
    assert!(studio.shoot() == blank);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn additive_pieces_add_their_light_and_cast_no_shadow() {
    let mut studio = Studio::new((), BatchPlugin);
    studio.app.insert_resource(ClearColor(LinearRgba::rgb(0., 0.2, 0.5).into()));
    let blank = studio.shoot();
    let white = studio.add(Image::default());
    let look =
        Look::images([white]).with_tint(LinearRgba::new(0.4, 0.2, 0., 0.5)).with_additive(true);
    let chunks = Blastable::new(2).with_chunk_radius(20.).with_height(100.).with_look(look);
    studio.app.trigger(ThrowChunks::at(Vec3::NEG_Y * 100., chunks));
    let shot = studio.shoot();
    let middle = 4 * (studio::SIZE.x * (studio::SIZE.y + 1) / 2) as usize;
    let expected = Srgba::from(LinearRgba::rgb(0.4, 0.4, 0.5)).to_u8_array();
    assert!(
        difference(&shot[middle..middle + 4], &expected) == 0.,
        "{:?}",
        &shot[middle..middle + 4]
    );
    let lower_part = shot.len() * 2 / 3..;
    assert!(shot[lower_part.clone()] == blank[lower_part]);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn additive_pieces_show_on_a_clear_background() {
    let mut studio = Studio::new((), BatchPlugin);
    let white = studio.add(Image::default());
    let look =
        Look::images([white]).with_tint(LinearRgba::new(0.8, 0.2, 0., 0.5)).with_additive(true);
    studio.app.insert_resource(ClearColor(Color::NONE)).trigger(ThrowChunks::at(
        Vec3::ZERO,
        Blastable::new(1).with_chunk_radius(20.).with_look(look),
    ));
    let middle = 4 * (studio::SIZE.x * (studio::SIZE.y + 1) / 2) as usize;
    let expected = Srgba::from(LinearRgba::new(0.4, 0.1, 0., 0.4)).to_u8_array();
    assert_eq!(difference(&studio.shoot()[middle..middle + 4], &expected), 0.);
}

/// Batches borrow the sprites' bindings of the view, whose look-up table only some methods read.
#[test]
#[ignore = "needs a Vulkan driver"]
fn batches_are_tone_mapped_as_sprites_are() {
    use bevy::core_pipeline::tonemapping::Tonemapping;

    let shots = [Studio::new((), ()), Studio::new((), BatchPlugin)].map(|mut studio| {
        studio.app.spawn(Rockfield::new(30).with_seed(1));
        [Tonemapping::None, Tonemapping::Reinhard, Tonemapping::AgX].map(|method| {
            studio.app.insert(studio.camera, method);
            studio.shoot_still()
        })
    });
    let [sprites, batches] = &shots;
    assert!(
        sprites.iter().zip(batches).all(|(sprites, batches)| difference(sprites, batches) < 1e-3)
    );
    assert!(sprites[1..].iter().all(|mapped| difference(&sprites[0], mapped) > 0.02));
}
