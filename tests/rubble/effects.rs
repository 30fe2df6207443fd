//! Curves, flipbooks, shards and the ready effects.

use super::{studio::gradient, *};

fn app() -> App {
    let mut app = app_with(both());
    app.init_resource::<Assets<Image>>().set_frame(0.125);
    app
}

fn add(app: &mut App, image: Image) -> Handle<Image> {
    app.world_mut().resource_mut::<Assets<Image>>().add(image)
}

fn throw_one(app: &mut App, look: Look) -> Entity {
    let chunk = Blastable::new(1).with_chunk_radius(10.).with_lifetime(1.).with_look(look);
    app.trigger(ClearChunks)
        .trigger(ThrowChunks::at(Vec3::ZERO, chunk))
        .frames(1)
        .find::<With<Chunk>>()[0]
}

#[test]
fn curves_run_over_a_chunks_life_on_top_of_what_the_game_sets() {
    let mut app = app();
    app.insert_resource(ChunkLooks::new(Look::none()));
    let colors =
        EasingCurve::new(LinearRgba::WHITE, LinearRgba::new(1., 0., 0., 0.), EaseFunction::Linear);
    let sizes = FunctionCurve::new(Interval::new(10., 20.).unwrap(), |time| time / 10.);
    let chunk =
        throw_one(&mut app, Look::glow().with_color_over_life(colors).with_size_over_life(sizes));
    let shown = |app: &App| {
        let sprite = app.get::<Sprite>(chunk);
        (sprite.color.to_linear().to_f32_array(), sprite.custom_size.unwrap().x)
    };
    assert_eq!(shown(&app), ([1.; 4], 20.));
    assert_eq!(shown(app.frames(2)), ([1., 0.75, 0.75, 0.75], 25.));
    let mut piece = app.edit::<Piece>(chunk);
    piece.tint = LinearRgba::GREEN;
    piece.size = Vec2::splat(100.);
    assert_eq!(shown(app.frames(2)), ([0., 0.5, 0., 0.5], 150.));
    assert_eq!(app.get::<Transform>(chunk).scale, Vec3::ONE);
}

#[test]
fn a_flipbook_plays_in_order_once_over_a_life_or_in_a_loop() {
    let mut app = app();
    let frames = [0, 1, 2, 3].map(|blue| add(&mut app, gradient(4, 4, blue)));
    let play = |app: &mut App, entity| -> Vec<_> {
        let shown = |app: &App| {
            frames.iter().position(|frame| *frame == app.get::<Sprite>(entity).image).unwrap()
        };
        [shown(app)].into_iter().chain((0..7).map(|_| shown(app.frames(1)))).collect()
    };
    let chunk = throw_one(&mut app, Look::images(frames.clone()).with_flipbook(Flipbook::OverLife));
    assert_eq!(play(&mut app, chunk), [0, 0, 1, 1, 2, 2, 3, 3]);

    let field = app.spawn((field(0), Look::images(frames.clone())));
    let rock = app.spawn(Rock::new(field, 9.).with_variant(2));
    assert_eq!(play(app.frames(1), rock), [2; 8]);
    app.insert(field, Look::images(frames.clone()).with_flipbook(Flipbook::Loop(8.)));
    assert!(play(app.frames(1), rock).windows(2).all(|pair| pair[1] == (pair[0] + 1) % 4));
}

#[test]
fn shards_are_irregular_and_hold_each_pixel_once_where_it_was() {
    let mut app = app();
    let art = gradient(40, 30, 7);
    let sprite =
        Sprite { flip_x: true, color: LinearRgba::RED.into(), ..add(&mut app, art.clone()).into() };
    let look = Look::default().with_shards(true).with_victim_tint(false);
    let victim = Blastable::from_grid(ChunkGrid::new(4, 3, Vec2::new(40., 30.))).with_look(look);
    app.spawn((sprite, victim));
    app.trigger(Blast::default()).update();

    let mut seen = vec![0; 40 * 30];
    let mut clear = 0;
    for shard in app.find::<With<Chunk>>() {
        let anchor = app.get::<bevy::sprite::Anchor>(shard);
        let sprite = app.get::<Sprite>(shard);
        assert_eq!(sprite.color.to_linear(), LinearRgba::WHITE);
        let atlas = app.world().resource::<Assets<Image>>().get(&sprite.image).unwrap();
        let cell = sprite.rect.unwrap();
        let top_left = app.get::<Transform>(shard).translation.xy()
            + (Vec2::new(-0.5, 0.5) - anchor.0) * cell.size();
        for index in 0..cell.size().element_product() as u32 {
            let step = UVec2::new(index % cell.width() as u32, index / cell.width() as u32);
            let color =
                atlas.get_color_at(cell.min.x as u32 + step.x, cell.min.y as u32 + step.y).unwrap();
            let x = (20. + top_left.x).round() as u32 + step.x;
            let y = (15. - top_left.y).round() as u32 + step.y;
            if color.alpha() == 0. {
                clear += 1;
            } else {
                assert_eq!(color, art.get_color_at(39 - x, y).unwrap());
                seen[(y * 40 + x) as usize] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&times| times == 1) && clear > 200, "{clear}");
    assert_quiet();
}

#[test]
fn what_cannot_be_drawn_as_asked_says_so_once() {
    let mut app = app();
    for _ in 0..2 {
        throw_one(&mut app, Look::glow().with_additive(true).with_batching(false));
    }
    assert_logged_once("`batching` on");
    let tiny = Sprite::from(add(&mut app, gradient(3, 3, 0)));
    app.spawn((tiny, Blastable::from_grid(default()).with_look(Look::default().with_shards(true))));
    assert_eq!(
        app.trigger(ClearChunks)
            .trigger(Blast::default())
            .frames(1)
            .count::<(With<Chunk>, With<Sprite>)>(),
        4
    );
    assert_logged_once("cut into rectangles");
}

#[test]
fn each_ready_effect_reads_back_draws_and_ends() {
    for effect in [
        Blastable::explosion(),
        Blastable::sparks(),
        Blastable::smoke(),
        Blastable::splash(),
        Blastable::coins(),
    ] {
        assert_eq!(Blastable::from_ron(&effect.to_ron()).unwrap(), effect);
        let mut app = app();
        let stays = effect.lifetime.is_none();
        let chunks =
            app.trigger(ThrowChunks::at(Vec3::ZERO, effect)).frames(1).count::<With<Chunk>>();
        assert!(chunks > 5 && app.count::<With<Piece>>() == chunks);
        assert_eq!(app.frames(16).count::<With<Chunk>>(), if stays { chunks } else { 0 });
    }
}

#[test]
fn coins_slow_down_and_stay_where_there_is_no_gravity() {
    let settings = BlastSettings::default();
    for settings in [
        settings.clone().with_space(BlastSpace::Weightless2d),
        settings.clone().with_space(BlastSpace::Weightless3d),
        settings.with_gravity(0.),
    ] {
        let mut app = app_with(both());
        app.insert_resource(settings)
            .trigger(ThrowChunks::at(Vec3::ZERO, Blastable::coins()))
            .frames(600);
        let coins = app.placed::<Flight>();
        assert!(
            coins.len() == 6
                && coins
                    .iter()
                    .all(|(at, flight)| at.length() < 200. && flight.velocity.length() < 0.01)
        );
    }
}
