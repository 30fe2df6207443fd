//! `RubbleSave` and art that was made in code, or loaded with settings.

use bevy::{
    image::{ImageLoaderSettings, ImageSampler},
    mesh::{MeshVertexAttribute, VertexFormat},
    text::TextBackgroundColor,
};

use super::{
    saved_games::{app, load, loaded, saved},
    *,
};

fn add<A: Asset>(app: &mut App, asset: impl Into<A>) -> Handle<A> {
    app.world_mut().resource_mut::<Assets<A>>().add(asset)
}

fn asset<'a, A: Asset>(app: &'a App, handle: &Handle<A>) -> &'a A {
    app.world().resource::<Assets<A>>().get(handle).unwrap()
}

#[test]
fn meshes_and_images_load_as_themselves_once_each() {
    const HEAT: MeshVertexAttribute =
        MeshVertexAttribute::new("Heat", 987_654, VertexFormat::Float32);
    let circle = Mesh::from(Circle::new(9.));
    let circle =
        circle.clone().with_inserted_attribute(HEAT, vec![0.5f32; circle.count_vertices()]);
    let picture = Image { sampler: ImageSampler::nearest(), ..studio::gradient(20, 10, 0) };
    let mut app = app();
    let mesh = add::<Mesh>(&mut app, circle.clone());
    let image = add::<Image>(&mut app, picture.clone());
    for _ in 0..50 {
        // Each has a material of its own, to flash.
        let material = MeshMaterial2d(add::<ColorMaterial>(&mut app, Color::WHITE));
        app.spawn((
            Blastable::cut(3),
            Mesh2d(mesh.clone()),
            material,
            children![Sprite::from(image.clone())],
        ));
    }
    let text = saved(&mut app);
    assert_eq!(
        [text.matches("SavedMesh\":").count(), text.matches("SavedImage\":").count()],
        [1; 2]
    );

    let mut new = loaded(&text);
    let meshes = new.placed::<Mesh2d>();
    assert!(meshes.len() == 50 && meshes.iter().all(|(_, own)| *own == meshes[0].1));
    assert!(*asset(&new, &meshes[0].1.0) == circle);
    let sprite = new.placed::<Sprite>().remove(0).1;
    assert!(*asset(&new, &sprite.image) == picture);
    let materials = new.placed::<MeshMaterial2d<ColorMaterial>>();
    assert_eq!(
        materials.iter().map(|(_, it)| it.id()).collect::<std::collections::HashSet<_>>().len(),
        50
    );

    // In the same run the game's handles stay good, though their users were despawned and their assets changed.
    app.trigger(Blast::default()).frames(2);
    app.world_mut()
        .resource_mut::<Assets<Mesh>>()
        .insert(&mesh, Rectangle::default().into())
        .unwrap();
    assert!(load(&mut app, &text).placed::<Mesh2d>().iter().any(|(_, own)| own.0 == mesh));
    assert!(*asset(&app, &mesh) == circle);
    assert_quiet();
}

#[test]
fn an_image_keeps_its_loaders_settings_and_text_its_decorations() {
    let mut app = app();
    let server = app.world().resource::<AssetServer>().clone();
    let builder = server.load_builder().with_settings(|settings: &mut ImageLoaderSettings| {
        settings.is_srgb = false;
        settings.sampler = ImageSampler::nearest();
    });
    let image = builder.load::<Image>("art/ship.png");

    let word = (Text2d::new("Bang"), Underline, TextBackgroundColor(Color::BLACK));
    app.spawn((Blastable::cut(4), Sprite::from(image.clone()), children![word]));
    while !app.frames(1).world().resource::<Assets<Image>>().contains(&image) {}

    let mut new = saved_games::app();

    let image = load(&mut new, &saved(&mut app)).placed::<Sprite>().remove(0).1.image;
    while !new.frames(1).world().resource::<Assets<Image>>().contains(&image) {}
    let image = asset(&new, &image);
    assert!(!image.texture_descriptor.format.is_srgb() && image.sampler == ImageSampler::nearest());
    assert_eq!(new.count::<(With<Underline>, With<TextBackgroundColor>)>(), 1);
}

/// The size of each piece's picture and the pixels of its image, in order.
fn pictures(app: &mut App) -> Vec<(Option<Rect>, Option<Vec<u8>>)> {
    let mut sprites = app.frames(2).placed::<Sprite>();
    sprites.sort_by(|a, b| a.0.to_array().partial_cmp(&b.0.to_array()).unwrap());
    sprites
        .iter()
        .map(|(_, sprite)| (sprite.rect, asset(app, &sprite.image).data.clone()))
        .collect()
}

#[derive(Component, Reflect)]
struct Trophy;

#[test]
fn pieces_of_pieces_and_kept_pieces_keep_their_pictures() {
    let mut app = app();
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless2d));
    let image = add::<Image>(&mut app, studio::gradient(60, 60, 0));
    app.spawn((Blastable::cut(3), Sprite::from(image)));
    let pieces = app.trigger(Blast::default()).frames(2).find::<With<Chunk>>();
    app.insert(pieces[0], Blastable::cut(4)).trigger(Shatter::new(pieces[0], default()));
    app.trigger(ThrowChunks::at(
        Vec3::X * 99.,
        Blastable::new(1).with_kind(9).with_chunk_radius(9.),
    ))
    .frames(2);
    let stone = app.find::<(With<Chunk>, Without<ChunkShape>)>()[0];
    for kept in [pieces[1], stone] {
        app.world_mut().entity_mut(kept).remove::<(Chunk, Flight)>().insert(Trophy);
    }

    let saver = RubbleSave::default().with_entities::<Trophy>();
    let text = saver.save(app.world_mut()).unwrap();
    let expected = pictures(&mut app);
    assert_eq!(expected.len(), 7);
    for mut app in [saved_games::app(), app] {
        saver.load(app.world_mut(), &text).unwrap();
        assert!(pictures(&mut app) == expected);
        assert_eq!(app.count::<(With<Trophy>, With<Piece>)>(), 2);
    }
    assert_quiet();
}

#[test]
fn a_blast_in_the_first_step_after_a_load_cuts_rocks() {
    let mut app = app();
    app.spawn((field(20), BlastableRocks, Blastable::cut(4)));
    let text = saved(app.frames(2).trigger(Blast::new(Vec3::ZERO, 500.)));
    let pieces = app.frames(1).count::<With<ChunkShape>>();
    assert!(pieces > 20);
    for mut app in [loaded(&text), app] {
        assert_eq!(load(&mut app, &text).frames(1).count::<With<ChunkShape>>(), pieces);
    }
    assert_quiet();
}

#[cfg(feature = "pbr")]
#[test]
fn pieces_of_stones_and_of_pieces_keep_their_meshes_and_a_material_its_culling() {
    let mut app = app();
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d));
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(500.) };
    app.spawn((Rockfield::new(2), view, Look3d::default(), BlastableRocks, Blastable::cut(3)));
    let pieces =
        app.frames(2).trigger(Blast::new(Vec3::ZERO, 900.)).frames(2).find::<With<Chunk>>();
    app.insert(pieces[0], Blastable::cut(2)).trigger(Shatter::new(pieces[0], default())).frames(2);
    app.world_mut().entity_mut(pieces[1]).remove::<(Chunk, Flight)>().insert(Trophy);
    let torus = Mesh3d(add(&mut app, Torus::default()));
    let sheet = MeshMaterial3d(add::<StandardMaterial>(
        &mut app,
        StandardMaterial { cull_mode: None, ..default() },
    ));
    app.spawn((Blastable::new(1), torus, sheet));

    let drawn = |app: &mut App| {
        let meshes = app.frames(2).find::<With<Mesh3d>>().into_iter().map(|entity| {
            let material = asset(app, &app.get::<MeshMaterial3d<StandardMaterial>>(entity).0);
            (
                asset(app, &app.get::<Mesh3d>(entity).0).count_vertices(),
                material.cull_mode.is_some(),
            )
        });
        let mut meshes: Vec<_> = meshes.collect();
        meshes.sort_unstable();
        meshes
    };
    let saver = RubbleSave::default().with_entities::<Trophy>();
    let text = saver.save(app.world_mut()).unwrap();
    let expected = drawn(&mut app);
    assert!(expected.len() > 8 && expected.iter().filter(|(_, culls)| !culls).count() == 1);
    for mut app in [saved_games::app(), app] {
        saver.load(app.world_mut(), &text).unwrap();
        assert_eq!(drawn(&mut app), expected);
    }
    assert_quiet();
}

#[test]
fn a_load_clears_the_remains() {
    let mut app = app();
    let text = saved(app.insert_resource(Remains::new(99, 0.)));
    app.trigger(ThrowChunks::at(
        Vec3::ZERO,
        Blastable::new(5).with_chunk_radius(3.).with_lifetime(1.),
    ))
    .frames(90);
    assert_eq!(app.world().resource::<Remains>().count(), 5);
    assert_eq!(load(&mut app, &text).world().resource::<Remains>().count(), 0);
}
