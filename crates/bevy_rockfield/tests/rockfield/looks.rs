//! Rocks get their field's look.

use bevy::camera::visibility::RenderLayers;

use super::*;

fn dressed(look: impl Bundle) -> (App, Entity) {
    let mut app = app();
    app.init_resource::<Assets<Image>>().init_resource::<Assets<TextureAtlasLayout>>();
    let field = app.spawn((scrolling(30), RockfieldView::Rect(screen_at(Vec2::ZERO)), look));
    app.update();
    (app, field)
}

#[test]
fn every_rock_has_a_sprite_of_its_size_in_its_first_frame() {
    let (mut app, field) = dressed(RenderLayers::layer(2));
    app.spawn(Rock::new(field, 50.));
    let grown = app.find::<With<Rock>>()[0];
    app.edit::<Rock>(grown).radius *= 4.;
    for rock in app.frames(1).find::<With<Rock>>() {
        let diameter = 2. * app.get::<Rock>(rock).radius;
        assert!(
            app.get::<Sprite>(rock).custom_size.unwrap().abs_diff_eq(Vec2::splat(diameter), 1e-4)
        );
        assert_eq!(app.get::<RenderLayers>(rock), RenderLayers::layer(2));
    }
}

#[test]
fn a_look_can_be_swapped_for_an_atlas_or_turned_off() {
    let (mut app, field) = dressed(());
    let cells = TextureAtlasLayout::from_grid(UVec2::new(20, 10), 3, 1, None, None);
    let layout = app.world_mut().resource_mut::<Assets<_>>().add(cells);
    app.insert(field, Look::atlas(default(), layout).with_tint(LinearRgba::RED)).update();
    for entity in app.find::<With<Rock>>() {
        let (rock, sprite) = (app.get::<Rock>(entity), app.get::<Sprite>(entity));
        let left = (rock.variant % 3 * 20) as f32;
        assert_eq!(
            (sprite.rect, sprite.color),
            (Some(Rect::new(left, 0., left + 20., 10.)), LinearRgba::RED.into())
        );
        assert!(sprite.custom_size.unwrap().abs_diff_eq(Vec2::new(2., 1.) * rock.radius, 1e-4));
    }
    assert_eq!(app.insert(field, Look::none()).frames(1).count::<With<Sprite>>(), 0);
}

#[test]
fn rocks_wait_for_images_that_are_still_loading() {
    let (mut app, field) = dressed(Look::none());
    let image = app.world().resource::<Assets<Image>>().reserve_handle();
    assert_eq!(
        app.insert(field, Look::images([image.clone()])).frames(2).count::<With<Sprite>>(),
        0
    );
    app.world_mut().resource_mut::<Assets<_>>().insert(&image, Image::default()).unwrap();
    let sprites = app.frames(1).placed::<Sprite>();
    assert!(sprites.len() > 20 && sprites.iter().all(|(_, sprite)| sprite.image == image));
}

#[test]
fn the_games_own_sprite_is_left_alone_and_a_piece_can_be_tinted() {
    let (mut app, field) = dressed(());
    let tinted = app.find::<With<Rock>>()[0];
    let own = app.spawn((Rock::new(field, 5.), Sprite::sized(Vec2::ONE)));
    app.edit::<Piece>(tinted).tint = LinearRgba::GREEN;
    assert_eq!(app.frames(1).get::<Sprite>(tinted).color, LinearRgba::GREEN.into());
    assert_eq!(app.get::<Sprite>(own).custom_size, Some(Vec2::ONE));
}

#[test]
fn a_change_of_look_or_layers_reaches_every_rock_but_undoes_nothing_of_the_games() {
    let (mut app, field) = dressed(RenderLayers::layer(2));
    let [plain, tinted, colored, layered, pooled, ..] = app.set_frame(0.).find::<With<Rock>>()[..]
    else {
        panic!()
    };
    app.edit::<Piece>(tinted).tint = LinearRgba::GREEN;
    app.edit::<Piece>(tinted).size = Vec2::ONE;
    app.edit::<Sprite>(colored).color = Color::BLACK;
    app.insert(layered, RenderLayers::layer(5))
        .insert(pooled, bevy::ecs::entity_disabling::Disabled);
    app.insert(field, Look::default().with_tint(LinearRgba::RED))
        .world_mut()
        .entity_mut(field)
        .remove::<RenderLayers>();
    app.update();
    let colors =
        [plain, pooled, tinted, colored].map(|rock| app.get::<Sprite>(rock).color.to_linear());
    assert_eq!(colors, [LinearRgba::RED, LinearRgba::RED, LinearRgba::GREEN, LinearRgba::BLACK]);
    assert_eq!(app.find::<(With<Rock>, With<RenderLayers>)>(), [layered]);
    app.edit::<Rock>(tinted).radius *= 2.;
    assert_eq!(app.frames(1).get::<Sprite>(tinted).custom_size, Some(Vec2::splat(2.)));
}

#[test]
fn a_hidden_field_hides_its_rocks_and_gives_back_what_it_took() {
    let (mut app, field) = dressed(Visibility::Inherited);
    let level = app.spawn(Visibility::Hidden);
    let rock = Rock::new(field, 5.);
    let [plain, hidden, shown, hidden_later] =
        [Visibility::Inherited, Visibility::Hidden, Visibility::Visible, Visibility::Inherited]
            .map(|visibility| app.spawn((rock.clone(), visibility)));
    app.insert(field, ChildOf(level)).frames(120);
    let seen = app.placed::<Visibility>().into_iter().filter(|(_, it)| *it != Visibility::Hidden);
    assert_eq!((seen.count(), app.get::<Visibility>(shown)), (1, Visibility::Visible));
    app.insert(hidden_later, Visibility::Hidden).insert(level, Visibility::Visible).update();
    let after = [plain, hidden, hidden_later].map(|rock| app.get::<Visibility>(rock));
    assert_eq!(after, [Visibility::Inherited, Visibility::Hidden, Visibility::Hidden]);
}

#[test]
fn rocks_follow_art_that_is_reloaded_at_another_size() {
    let (mut app, field) = dressed(Look::none());
    let image = app.world_mut().resource_mut::<Assets<_>>().add(Image::default());
    let rock = app.spawn(Rock::new(field, 10.));
    app.insert(field, Look::images([image.clone()])).frames(2);
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    images.get_mut(&image).unwrap().texture_descriptor.size.width = 4;
    let sprite = app.frames(1).get::<Sprite>(rock);
    assert_eq!(
        (sprite.rect, sprite.custom_size),
        (Some(Rect::new(0., 0., 4., 1.)), Some(Vec2::new(20., 5.)))
    );
}

#[test]
fn a_kind_has_its_own_look_and_pictures_follow_presence() {
    let mut app = super::app();
    let gold = RockKind::new(1.).with_look(Look::coins().with_tint(LinearRgba::RED));
    let clearing = Zone::disc(Vec3::ZERO, 200.).with_share(0.);
    let settings = scrolling(400).with_kinds([RockKind::new(1.), gold]).with_zones([clearing]);
    let field = app
        .init_resource::<Assets<Image>>()
        .spawn((settings, RockfieldView::Rect(screen_at(Vec2::ZERO))));
    for tint in [LinearRgba::RED, LinearRgba::BLUE] {
        app.edit::<Rockfield>(field).kinds[1] =
            RockKind::new(1.).with_look(Look::coins().with_tint(tint));
        let mut partial = 0;
        for entity in app.frames(20).find::<With<Rock>>() {
            let (rock, sprite, presence) = (
                app.get::<Rock>(entity),
                app.get::<Sprite>(entity),
                app.get::<RockPresence>(entity).0,
            );
            assert_eq!(sprite.color.to_linear(), [LinearRgba::WHITE, tint][rock.kind as usize]);
            assert!((sprite.custom_size.unwrap().x - 2. * rock.radius * presence).abs() < 1e-4);
            partial += u32::from(presence < 1.);
        }
        assert!(partial > 5);
    }
}
