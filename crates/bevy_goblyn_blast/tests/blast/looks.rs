//! Sprites, cut pictures and shadows.

use bevy::{
    camera::visibility::{RenderLayers, VisibilityClass},
    sprite::Anchor,
};

use super::*;

fn app() -> App {
    let mut app = app_with((TransformPlugin, GoblynBlastPlugin::default()));
    app.init_resource::<Assets<Image>>().init_resource::<Assets<TextureAtlasLayout>>();
    app
}

fn add<A: Asset>(app: &mut App, asset: A) -> Handle<A> {
    app.world_mut().resource_mut::<Assets<A>>().add(asset)
}

/// Where a sprite shows the image's `pixel` in the world, if it does.
fn shown_at(
    sprite: &Sprite,
    cell: Rect,
    anchor: Anchor,
    pose: GlobalTransform,
    pixel: Vec2,
) -> Option<Vec3> {
    let sign = |flipped| if flipped { -1. } else { 1. };
    let from_middle = (pixel - cell.center()) / cell.size()
        * Vec2::new(sign(sprite.flip_x), -sign(sprite.flip_y));
    let local = (from_middle - anchor.0) * sprite.custom_size.unwrap_or(cell.size());
    cell.contains(pixel).then(|| pose.transform_point(local.extend(0.)))
}

#[test]
fn cut_pieces_show_every_pixel_where_the_victim_did() {
    let cases = [
        (false, false, None, Anchor::CENTER, Vec2::ONE),
        (true, false, Some(Vec2::new(90., 30.)), Anchor::BOTTOM_CENTER, Vec2::new(2., 3.)),
        (false, true, None, Anchor::TOP_LEFT, Vec2::new(-2., 1.)),
        (true, true, None, Anchor::CENTER, Vec2::new(1., -1.)),
    ];
    let ways = [(false, 1.), (true, 1.), (false, 0.), (true, 0.)];
    for ((flip_x, flip_y, custom_size, anchor, scale), (on_child, z_scale)) in
        cases.into_iter().flat_map(|case| ways.map(|way| (case, way)))
    {
        let mut app = app();
        let layout =
            add(&mut app, TextureAtlasLayout::from_grid(UVec2::new(30, 20), 2, 1, None, None));
        let sheet = Sprite::from_atlas_image(
            add(&mut app, Image::default()),
            TextureAtlas { layout, index: 1 },
        );
        let sprite = Sprite { flip_x, flip_y, custom_size, color: LinearRgba::RED.into(), ..sheet };
        let pose = at(50., 10.)
            .with_rotation(Quat::from_rotation_z(0.6))
            .with_scale(scale.extend(z_scale));
        // The grid's size is wrong for one case, and its anchor for two: the picture must not care.
        let victim =
            app.spawn((pose, Blastable::from_grid(ChunkGrid::new(3, 2, Vec2::new(30., 20.)))));
        let shown = if on_child { app.spawn((at(5., 7.), ChildOf(victim))) } else { victim };
        app.insert(shown, (sprite.clone(), anchor)).insert(victim, CutFrom(shown));
        let whole = GlobalTransform::from(pose) * if on_child { at(5., 7.) } else { default() };

        let chunks = shatter(&mut app, (), blast());
        assert_eq!(chunks.len(), 6);
        for pixel in [[31., 1.], [58., 3.], [44., 12.], [33., 19.]].map(Vec2::from) {
            let found: Vec<_> = (chunks.iter())
                .filter_map(|&chunk| {
                    let piece = app.get::<Sprite>(chunk);
                    assert_eq!((&piece.image, piece.color), (&sprite.image, sprite.color));
                    shown_at(&piece, piece.rect?, app.get(chunk), app.get(chunk), pixel)
                })
                .collect();
            assert_eq!(found.len(), 1);
            assert_near(
                found[0],
                shown_at(&sprite, Rect::new(30., 0., 60., 20.), anchor, whole, pixel).unwrap(),
                1e-3,
            );
        }
    }
}

#[test]
fn a_grid_places_chunks_with_no_sprite_or_image() {
    let mut app = super::app();
    let grid = ChunkGrid::new(2, 2, Vec2::new(20., 40.)).with_anchor(Vec2::new(0., -0.5));
    let chunks = shatter(&mut app, Blastable::from_grid(grid), blast());
    let starts: Vec<_> =
        chunks.iter().map(|&chunk| app.get::<Flight>(chunk).position.to_array()).collect();
    assert_eq!(starts, [[-5., 0., 30.], [5., 0., 30.], [-5., 0., 10.], [5., 0., 10.]]);
}

#[test]
fn each_kind_has_its_look_and_fades() {
    let mut app = app();
    let image = add(&mut app, Image::default());
    app.insert_resource(
        ChunkLooks::default()
            .with_kind(1, Look::images([image.clone()]))
            .with_kind(2, Look::none()),
    );
    let [stone, own, bare] = [0, 1, 2].map(|kind| {
        let victim =
            Blastable::new(1).with_kind(kind).with_chunk_radius(4.).with_lifetime(1.).with_fade(1.);
        shatter(&mut app, victim, blast())[0]
    });
    assert_eq!(app.get::<Sprite>(stone).custom_size, Some(Vec2::splat(8.)));
    assert!(app.get::<Sprite>(own).image == image && app.world().get::<Sprite>(bare).is_none());
    assert!((app.frames(29).get::<Sprite>(own).color.alpha() - 0.5).abs() < 1e-4);
    app.insert_resource(ChunkLooks::new(Look::none()));
    assert_eq!(app.frames(1).count::<With<Sprite>>(), 0);
}

#[test]
fn a_flying_chunk_has_a_shadow_on_the_ground_behind_it() {
    let mut app = app();
    let chunk = shatter(&mut app, (at(90., 40.), Blastable::new(1)), blast())[0];
    let shadows = app.frames(10).find::<(With<Sprite>, Without<Chunk>)>();
    assert_eq!((shadows.len(), app.count::<With<Children>>()), (1, 0));
    assert_near(position(&app, shadows[0]), app.get::<Flight>(chunk).position.with_z(-0.01), 1e-4);
    assert_eq!(settle(&mut app).count::<With<Sprite>>(), 1);
}

#[test]
fn chunks_that_a_look_would_draw_at_no_size_get_one_warning() {
    let mut app = app();
    app.insert_resource(ChunkLooks::default().with_kind(1, Look::none()));
    shatter(&mut app, Blastable::new(3).with_kind(1), blast().with_speed(0.));
    assert_quiet();
    for _ in 0..2 {
        shatter(&mut app, Blastable::new(3), blast().with_speed(0.));
    }
    assert_logged_once("`chunk_radius`");
}

#[test]
fn changing_the_looks_or_fading_undoes_nothing_of_the_games() {
    let mut app = app();
    let chunks =
        shatter(app.set_frame(0.125), Blastable::new(4).with_lifetime(8.).with_fade(2.), blast());
    let own = Sprite { color: LinearRgba::BLUE.into(), ..add(&mut app, Image::default()).into() };
    app.edit::<Piece>(chunks[0]).tint = LinearRgba::RED;
    app.edit::<Sprite>(chunks[1]).color = LinearRgba::GREEN.into();
    app.insert(chunks[2], own.clone()).insert(chunks[3], RenderLayers::layer(4));
    for step in 0..56u8 {
        app.world_mut().resource_mut::<ChunkLooks>().shadow = f32::from(step) / 99.;
        app.update();
    }
    let colors = [0, 1, 2].map(|index| app.get::<Sprite>(chunks[index]).color.to_linear());
    assert_eq!(
        colors,
        [LinearRgba::RED.with_alpha(0.5), LinearRgba::GREEN.with_alpha(0.5), LinearRgba::BLUE]
    );
    assert_eq!(app.get::<RenderLayers>(chunks[3]), RenderLayers::layer(4));
    assert_eq!(app.get::<VisibilityClass>(chunks[0]).len(), 1);

    app.world_mut().resource_mut::<ChunkLooks>().set_look(Look::none());
    assert_eq!(app.frames(1).find::<With<Sprite>>(), [chunks[2]]);
    assert!(
        app.get::<Sprite>(chunks[2]).image == own.image
            && app.get::<Sprite>(chunks[2]).rect.is_none()
    );
}

#[test]
fn chunks_and_shadows_are_on_their_victims_layers_unless_the_looks_name_others() {
    let mut app = app();
    shatter(&mut app, (Blastable::new(1), RenderLayers::layer(2)), blast());
    let named = |layer| ChunkLooks::default().with_render_layers(RenderLayers::layer(layer));
    for (looks, layer) in [(default(), 2), (named(3), 3), (named(0), 0), (default(), 2)] {
        let layers = app.insert_resource::<ChunkLooks>(looks).frames(1).placed::<RenderLayers>();
        assert!(
            layers.len() == 2 && layers.iter().all(|(_, own)| *own == RenderLayers::layer(layer))
        );
    }
}

#[test]
fn cut_pieces_follow_art_that_is_reloaded_at_another_size() {
    let mut app = app();
    let image = add(&mut app, Image::default());
    let piece =
        shatter(&mut app, (Sprite::from(image.clone()), Blastable::from_grid(default())), blast())
            [3];
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    images.get_mut(&image).unwrap().texture_descriptor.size.width = 8;
    assert_eq!(app.frames(1).get::<Sprite>(piece).rect, Some(Rect::new(4., 0.5, 8., 1.)));
}

#[test]
fn a_grid_on_a_mesh_gets_one_warning() {
    let mut app = app();
    for _ in 0..2 {
        shatter(&mut app, (Mesh2d::default(), Blastable::from_grid(default())), blast());
    }
    assert_logged_once("not a mesh");
}

#[test]
fn shards_that_cannot_be_made_get_one_warning() {
    let shards = Look::default().with_shards(true);
    let mut app = app();
    shatter(&mut app, Blastable::new(3).with_look(shards.clone()), blast());
    assert_logged_once("no `grid`");
    shatter(&mut app, (Mesh3d::default(), Blastable::from_grid(default())), blast());
    assert_logged_once("not a mesh");
    let target =
        Image::new_target_texture(32, 32, Image::default().texture_descriptor.format, None);
    let target = add(&mut app, target);
    let pieces = shatter(
        &mut app,
        (Sprite::from(target.clone()), Blastable::from_grid(default()).with_look(shards)),
        blast(),
    );
    assert!(pieces.iter().all(|&piece| app.get::<Sprite>(piece).image == target));
    assert_logged_once("render target");
}

#[test]
fn the_pieces_of_a_grid_of_the_wrong_size_still_lie_on_the_ground() {
    for size in [8., 128.] {
        let mut app = app();
        let mut tiles = TileTerrain::new(Vec2::new(-900., -1800.), 1800.);
        tiles.set(IVec2::ZERO, TerrainTile::Solid);
        app.insert_resource(space(BlastSpace::SideView)).insert_resource(tiles);
        let sprite = Sprite {
            custom_size: Some(Vec2::splat(32.)),
            ..add(&mut app, Image::default()).into()
        };
        let pieces = shatter(
            &mut app,
            (sprite, at(0., 99.), Blastable::from_grid(ChunkGrid::new(2, 2, Vec2::splat(size)))),
            blast(),
        );
        settle(&mut app).update();
        for piece in pieces {
            let middle = app
                .get::<Transform>(piece)
                .transform_point((-16. * app.get::<Anchor>(piece).0).extend(0.));
            assert!((middle.y - 8.).abs() < 0.2, "{size}: {middle}");
        }
    }
}
