//! `Blastable::cut` in 2D.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::RenderLayers,
    image::ImageSampler,
    sprite::{Anchor, Text2dShadow},
};

use super::{
    studio::{Studio, difference, gradient},
    *,
};

pub fn app(space: BlastSpace) -> App {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both(), BatchPlugin)).start();
    app.insert_resource(BlastSettings::default().with_space(space));
    logged();
    app
}

pub fn add<A: Asset>(app: &mut App, asset: impl Into<A>) -> Handle<A> {
    app.world_mut().resource_mut::<Assets<A>>().add(asset)
}

/// A gradient that is clear outside a ring.
pub fn ring(side: u32) -> Image {
    let mut image = gradient(side, side, 90);
    for (index, pixel) in (0..).zip(image.data.as_mut().unwrap().chunks_mut(4)) {
        let from_middle =
            (UVec2::new(index % side, index / side).as_vec2() / side as f32 - 0.5).length();
        pixel[3] = if (0.2..0.48).contains(&from_middle) { 255 } else { 0 };
    }
    image
}

/// Asserts that a victim looks the same the moment after it breaks, and returns how many pieces it gave.
#[track_caller]
pub fn assert_same_picture(studio: &mut Studio, name: &str, victim: impl Bundle) -> usize {
    studio.app.trigger(ClearChunks).frames(2);
    let blank = studio.shoot();
    let victim = studio.app.spawn(victim);
    studio.app.frames(4);
    let before = studio.shoot();
    studio.app.set_frame(0.).trigger(Shatter::new(victim, Blast::default()));
    let share = difference(&before, &studio.shoot()) / difference(&blank, &before);
    assert!(share < 0.02 && !studio.app.exists(victim), "{name}: {share}");
    studio.app.count::<With<ChunkShape>>()
}

fn turned(x: f32, y: f32) -> Transform {
    Transform::from_rotation(Quat::from_rotation_z(0.5)).with_scale(Vec3::new(x, y, 1.))
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_picture_does_not_change_at_the_break() {
    for mut studio in [Studio::new((), ()), Studio::new((), BatchPlugin)] {
        let studio = &mut studio;
        studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
        let art = studio.add(ring(64));
        let cut = Blastable::cut(12);
        let sized =
            |size: f32| Sprite { custom_size: Some(Vec2::splat(size)), ..art.clone().into() };
        let flipped = Sprite { flip_x: true, color: Color::srgb(1., 0.6, 0.9), ..sized(150.) };
        assert_eq!(
            assert_same_picture(
                studio,
                "flipped",
                (cut.clone(), flipped, Anchor::BOTTOM_LEFT, turned(1., 1.))
            ),
            12
        );
        assert_same_picture(
            studio,
            "plain colour",
            (cut.clone(), Sprite::from_color(Color::WHITE, Vec2::new(200., 60.)), turned(-1., 2.)),
        );
        let layout = studio.add(TextureAtlasLayout::from_grid(UVec2::splat(32), 2, 2, None, None));
        assert_same_picture(
            studio,
            "atlas",
            (
                cut.clone(),
                Sprite { texture_atlas: Some(TextureAtlas { layout, index: 2 }), ..sized(200.) },
            ),
        );
        let sharp = studio.add(Image { sampler: ImageSampler::nearest(), ..ring(16) });
        assert_same_picture(
            studio,
            "pixel art",
            (cut.clone(), Sprite::from(sharp), turned(12., -9.)),
        );
        let slicer = TextureSlicer {
            border: BorderRect { min_inset: Vec2::new(8., 20.), max_inset: Vec2::new(24., 12.) },
            ..default()
        };
        let tiled = SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1. };
        for image_mode in [SpriteImageMode::Sliced(slicer), tiled] {
            assert_same_picture(
                studio,
                "sliced",
                (cut.clone(), Sprite { image_mode, flip_y: true, ..sized(220.) }),
            );
        }
        let children = children![
            (sized(90.), turned(1., 1.).with_translation(Vec3::new(50., 20., 1.))),
            (sized(300.), Visibility::Hidden),
            (sized(300.), RenderLayers::layer(3)),
        ];
        assert_same_picture(
            studio,
            "children that lean",
            (cut.clone(), sized(120.), turned(-2., 1.), children),
        );

        let mut star = Mesh::from(Annulus::new(40., 130.));
        star.insert_attribute(
            Mesh::ATTRIBUTE_COLOR,
            (0..star.count_vertices()).map(|it| [1., (it % 2) as f32, 1., 1.]).collect::<Vec<_>>(),
        );
        let texture = studio.add(gradient(32, 32, 200));
        let shape =
            (Mesh2d(studio.add(star)), MeshMaterial2d(studio.add(ColorMaterial::from(texture))));
        assert_eq!(
            assert_same_picture(studio, "a mesh", (cut.clone(), shape, turned(-1.3, 0.8))),
            12
        );

        assert_quiet();
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn text_does_not_change_at_the_break() {
    for mut studio in [Studio::new((), ()), Studio::new((), BatchPlugin)] {
        let studio = &mut studio;
        studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
        let cut = Blastable::cut(12);
        let font = TextFont::from_font_size(90.);
        let word = (
            Text2d::new("Rub "),
            font.clone(),
            children![(TextSpan::new("ble"), font, TextColor(Color::srgb(1., 0.5, 0.)))],
        );
        assert_eq!(assert_same_picture(studio, "text", (Blastable::cut(1), word)), 6);
        let word = (
            Text2d::new("Oh"),
            TextFont::from_font_size(200.),
            Anchor::BOTTOM_CENTER,
            Underline,
            turned(1., 1.),
        );
        assert_eq!(assert_same_picture(studio, "shards of text", (cut, word)), 12);
        assert_same_picture(
            studio,
            "small letters",
            (Blastable::cut(1), Text2d::new("Small print"), turned(1., 1.)),
        );
        let zoomed = Transform::from_scale(Vec3::splat(2.5));
        for (size, count, pose) in [
            (20., 1, zoomed),
            (20., 40, Transform::IDENTITY),
            (40., 1, zoomed),
            (200., 1, Transform::IDENTITY),
        ] {
            let font = TextFont::from_font_size(size);
            let word = (Blastable::cut(count), Text2d::new("Game Over"), font, pose);
            assert_same_picture(studio, &format!("{size} px in {count}"), word.clone());
            let name = format!("{size} px in {count}, with a shadow");
            assert_same_picture(studio, &name, (word, Text2dShadow::default()));
        }
        assert_quiet();
    }
}

#[test]
fn parts_share_the_pieces_by_size_and_a_child_victim_breaks_by_itself() {
    let mut app = app(BlastSpace::Weightless2d);
    let square = |side, x| {
        (Sprite::from_color(Color::WHITE, Vec2::splat(side)), Transform::from_xyz(x, 0., 0.))
    };
    let children = children![
        square(2., 200.),
        square(30., 400.),
        (square(30., 600.), Visibility::Hidden),
        (square(30., 800.), Blastable::cut(2))
    ];
    app.spawn((Blastable::cut(21).with_extra(Blastable::new(3)), square(60., 0.), children));
    let pieces = app.trigger(Blast::new(Vec3::ZERO, 1.)).frames(1).placed::<ChunkShape>();
    let counts = [0., 200., 400., 600., 800.]
        .map(|x| pieces.iter().filter(|(at, _)| (at.x - x).abs() < 50.).count());
    assert_eq!((counts, app.count::<With<Chunk>>()), ([16, 1, 4, 0, 2], 26));
    assert!(pieces.iter().all(|(_, shape)| (3..=32).contains(&shape.points().len())));
    assert_quiet();
}

#[test]
fn with_no_radius_a_victim_is_hit_at_the_edge_of_what_it_draws() {
    let mut app = app(BlastSpace::SideView);
    let wall = Sprite::from_color(Color::WHITE, Vec2::new(400., 20.));
    let art = add(&mut app, ring(100));
    for (sprite, radius, source, is_hit) in [
        (&wall, 0., Vec2::new(190., 19.), true),
        (&wall, 0., Vec2::new(0., 21.), false),
        (&wall, 5., Vec2::new(190., 0.), false),
        (&art.clone().into(), 0., Vec2::splat(39.), true),
        (&art.into(), 0., Vec2::splat(46.), false),
    ] {
        let victim = app.spawn((Blastable::cut(8).with_radius(radius), sprite.clone()));
        app.trigger(Blast::new(source.extend(0.), 10.)).frames(1);
        assert_eq!(app.world_mut().try_despawn(victim).is_err(), is_hit, "{source}");
    }
}

/// Asserts that each piece comes to rest with a face on the ground at y = 0, and gets there with no sudden turn.
pub fn assert_pieces_lie_flat(app: &mut App, corners_down: usize) {
    let pieces = app.frames(1).find::<With<ChunkShape>>();
    for _ in 0..300 {
        let before: Vec<_> = pieces.iter().map(|&it| app.get::<Transform>(it).rotation).collect();
        app.frames(1);
        let turn = pieces
            .iter()
            .zip(before)
            .map(|(&it, old)| app.get::<Transform>(it).rotation.angle_between(old));
        assert!(turn.clone().all(|it| it < 0.6), "{:?}", turn.collect::<Vec<_>>());
    }
    assert!(pieces.len() > 5 && pieces.len() == app.count::<With<Resting>>());
    for piece in pieces {
        let pose = app.get::<Transform>(piece);
        let shape = app.get::<ChunkShape>(piece);
        let size = shape.points().iter().map(|it| it.length()).fold(0., f32::max);
        let heights: Vec<_> =
            shape.points().iter().map(|&it| pose.transform_point(it).y / size).collect();
        assert!(
            heights.iter().all(|&it| it > -0.01)
                && heights.iter().filter(|&&it| it < 0.03).count() >= corners_down,
            "{heights:?}"
        );
    }
}

#[test]
fn pieces_come_to_rest_on_an_edge_on_a_floor_and_on_tiles() {
    for (has_tiles, bounce) in [(false, 0.), (false, 0.5), (true, 0.), (true, 0.5)] {
        let mut app = app(BlastSpace::SideView);
        if has_tiles {
            let mut tiles = TileTerrain::new(Vec2::ZERO, 100.);
            for x in -50..50 {
                tiles.set(IVec2::new(x, -1), TerrainTile::Solid);
            }
            app.insert_resource(tiles);
        }
        let sprite = (
            Sprite::from_color(Color::WHITE, Vec2::new(90., 50.)),
            Transform::from_xyz(0., 200., 0.),
        );
        app.spawn((Blastable::cut(9).with_bounce(bounce, 0.6), sprite));
        assert_pieces_lie_flat(app.trigger(Blast::new(Vec3::ZERO, 900.).with_speed(500.)), 2);
    }
}

#[test]
fn what_cannot_be_cut_still_breaks_and_bad_settings_are_refused() {
    let mut server = app_with(both());
    server.spawn(Blastable::cut(7));
    assert_eq!(server.trigger(Blast::default()).frames(1).count::<With<Chunk>>(), 7);
    assert_quiet();

    let mut app = app(BlastSpace::TopDown);
    let on_gpu = add(
        &mut app,
        Image { data: None, asset_usage: RenderAssetUsages::RENDER_WORLD, ..gradient(30, 20, 0) },
    );
    let loading = app.world().resource::<Assets<Image>>().reserve_handle();
    for (image, shapes, cure) in [(on_gpu, 6, "kept in the main world"), (loading, 0, "loaded")] {
        app.world_mut()
            .spawn_batch([0, 1].map(|_| (Blastable::cut(6), Sprite::from(image.clone()))));
        app.trigger(ClearChunks).trigger(Blast::default()).frames(2);
        assert_eq!((app.count::<With<Piece>>(), app.count::<With<ChunkShape>>()), (12, 2 * shapes));
        assert_logged_once(cure);
    }

    let twice = Blastable::cut(2).with_extra(Blastable::cut(2));
    for bad in [
        Blastable::cut(0),
        Blastable::cut(1001),
        Blastable::from_grid(default()).with_cut(3),
        twice,
    ] {
        assert_eq!(bad.validate().unwrap_err().setting, "cut");
    }
    assert_eq!(Blastable::from_ron("(cut: 12)").unwrap(), Blastable::cut(12));
}

#[test]
fn pieces_follow_changed_art_keep_to_the_budget_and_leave_remains() {
    let mut app = app(BlastSpace::TopDown);
    app.insert_resource(Remains::new(99, 0.))
        .insert_resource(BlastSettings::default().with_max_chunks(10));
    let art = add(&mut app, gradient(40, 40, 0));
    let victim = (
        Blastable::cut(16).with_lifetime(2.),
        Sprite::from(art.clone()),
        Transform::from_xyz(0., 0., 0.),
    );
    app.spawn(victim.clone());
    assert_eq!(app.trigger(Blast::default()).frames(1).count::<With<ChunkShape>>(), 10);
    assert_eq!(app.frames(130).world().resource::<Remains>().count(), 10);

    // In the very frame of the blast.
    app.spawn(victim);
    app.frames(1)
        .world_mut()
        .resource_mut::<Assets<Image>>()
        .get_mut(&art)
        .unwrap()
        .data
        .as_mut()
        .unwrap()[160..]
        .fill(0);
    let pieces = app.trigger(Blast::default()).frames(1).placed::<ChunkShape>();
    assert!(!pieces.is_empty() && pieces.iter().all(|(at, _)| at.y > 18.), "{pieces:?}");
}

#[test]
fn a_meshs_pieces_fade_with_shared_copies_of_its_material() {
    let mut app = app(BlastSpace::Weightless2d);
    let shape = (
        Mesh2d(add(&mut app, Circle::new(9.))),
        MeshMaterial2d(add::<ColorMaterial>(&mut app, Color::WHITE)),
    );
    app.spawn((Blastable::cut(5).with_lifetime(1.).with_fade(1.), shape));
    let mut shown =
        app.trigger(Blast::default()).frames(31).placed::<MeshMaterial2d<ColorMaterial>>();
    assert_eq!(shown.len(), 5);
    shown.dedup_by_key(|it| it.1.id());
    let material = app.world().resource::<Assets<ColorMaterial>>().get(&shown[0].1).unwrap();
    assert_eq!(
        (shown.len(), material.color.alpha(), material.alpha_mode),
        (1, 0.5, bevy::sprite_render::AlphaMode2d::Blend)
    );
    assert_eq!(app.frames(32).count::<With<Mesh2d>>(), 0);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn pieces_and_rocks_look_the_same_after_a_load() {
    let mut studios = [(); 2].map(|()| Studio::new((), BatchPlugin));
    let studio = &mut studios[0];
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d));
    let field = studio.app.spawn((Rockfield::new(0), BlastableRocks, Blastable::cut(7)));
    assert_eq!(assert_same_picture(studio, "a rock", Rock::new(field, 100.)), 7);
    studio.app.trigger(ClearChunks);
    let image = studio.app.world().resource::<AssetServer>().load("art/goblyn.png");
    studio.app.spawn((
        Blastable::cut(9),
        Sprite::from(image.clone()),
        Transform::from_xyz(0., 60., 0.),
    ));
    studio.app.spawn((Blastable::cut(9), Text2d::new("Save"), TextFont::from_font_size(80.)));
    while !studio.app.frames(2).world().resource::<Assets<Image>>().contains(&image) {}
    studio.app.trigger(Blast::default().with_speed(200.)).frames(20);
    let text = RubbleSave::default().save(studio.app.world_mut()).unwrap();
    let saved = studio.shoot_still();
    assert_quiet();

    let studio = &mut studios[1];
    let blank = studio.shoot_still();
    RubbleSave::default().load(studio.app.world_mut(), &text).unwrap();
    while studio.app.set_frame(0.).frames(1).count::<With<Piece>>() < 18 {}
    assert!(difference(&saved, &studio.shoot_still()) == 0. && difference(&saved, &blank) > 0.01);
}
