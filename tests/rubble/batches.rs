//! Batches and remains. The tests that draw need a Vulkan driver, and CI runs them with `--ignored`.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    render::{
        render_resource::TextureFormat,
        settings::Backends,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    sprite::Anchor,
};

use super::*;

fn throw(app: &mut App, victim: Blastable) -> &mut App {
    app.trigger(ThrowChunks::new(Vec3::ZERO, victim, Blast::default().with_speed(400.)))
}

fn undrawn() -> App {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both(), BatchPlugin)).start();
    logged();
    app
}

#[test]
fn a_look_is_one_mesh_and_goes_with_its_field() {
    let mut app = undrawn();
    let batched = app.spawn((field(900), RenderLayers::layer(3)));
    app.frames(1);
    let meshes = app.find::<With<Mesh2d>>();
    assert_eq!((meshes.len(), app.count::<With<Sprite>>()), (1, 0));
    assert_eq!(app.get::<RenderLayers>(meshes[0]), RenderLayers::layer(3));

    app.world_mut().despawn(meshes[0]);
    let kept = app.find::<With<Rock>>()[0];
    app.world_mut().entity_mut(kept).remove::<Rock>();
    assert_eq!(
        (app.frames(1).count::<With<Mesh2d>>(), app.find::<With<Sprite>>()),
        (1, vec![kept])
    );

    app.insert(batched, Look::default().with_batching(false)).update();
    assert_eq!((app.count::<With<Mesh2d>>(), app.count::<(With<Rock>, Without<Sprite>)>()), (0, 0));
    assert_quiet();
}

#[test]
fn remains_take_whole_resting_chunks_within_their_budget() {
    let mut app = undrawn();
    let remains =
        |app: &mut App| (app.world().resource::<Remains>().count(), app.count::<With<Mesh2d>>());
    app.insert_resource(Remains::new(9000, -1.)).set_frame(1.);
    throw(&mut app, Blastable::new(10).with_lifetime(2.));
    throw(&mut app, Blastable::new(20).with_lifetime(2.).with_fade(1.));
    throw(&mut app, Blastable::new(40).with_lifetime(0.1).with_height(1e4));
    assert_eq!(remains(app.frames(4)), (10, 1));
    throw(&mut app, Blastable::new(5)).frames(2).trigger(ClearChunks);
    assert_eq!(remains(app.frames(1)), (10, 1));

    throw(&mut app, Blastable::new(10_000))
        .frames(2)
        .insert_resource(BlastSettings::default().with_max_chunks(0));
    assert_eq!(remains(app.frames(1)), (9000, 2));
    app.world_mut().resource_mut::<Remains>().max_pieces = 100;
    assert_eq!(remains(app.frames(1)), (100, 1));
    app.world_mut().resource_mut::<Remains>().clear();
    assert_eq!(remains(app.frames(1)), (0, 0));
    assert_quiet();
}

struct Studio {
    app: App,
    target: Handle<Image>,
}

impl Studio {
    fn new(batched: bool) -> Self {
        let mut app = new_app();
        app.add_plugins((default_plugins(Some(Backends::VULKAN)), both()))
            .insert_resource(RubbleRng::new(1));
        if batched {
            app.add_plugins(BatchPlugin);
        }
        app.insert_resource(BlastSettings::default().with_depth(1.0..=2.0)).start();
        let image = Image::new_target_texture(480, 360, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        app.spawn((Camera2d, RenderTarget::Image(target.clone().into())));
        app.frames(5);
        logged();
        Self { app, target }
    }

    /// The very next frame. Time then stands still while the picture comes back.
    fn shoot(&mut self) -> Vec<u8> {
        let (sender, shots) = std::sync::mpsc::channel();
        let send = move |shot: On<ScreenshotCaptured>| {
            sender.send(shot.image.data.clone().unwrap()).unwrap()
        };
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(send);
        self.app.frames(1).set_frame(0.);
        let shot = (0..1000).find_map(|_| {
            self.app.update();
            shots.try_recv().ok()
        });
        self.app.set_frame(1. / 60.);
        shot.unwrap()
    }
}

/// The share of pixels that differ by more than rounding.
fn difference(a: &[u8], b: &[u8]) -> f64 {
    let differs = |(a, b): (&[u8], &[u8])| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 8);
    mean(a.chunks(4).zip(b.chunks(4)).map(|pixels| f64::from(differs(pixels))))
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn batches_match_sprites_in_every_frame() {
    let [sprites, batches] = [false, true].map(|batched| {
        let mut studio = Studio::new(batched);
        let mut shots = vec![studio.shoot()];
        let rocks = Rockfield::new(30)
            .with_velocity(Vec2::splat(-400.), Vec2::splat(400.))
            .with_depth(-2.0..=-1.0);
        studio.app.spawn((rocks, Look::default().with_tint(Color::srgba(1., 0.7, 0.5, 0.8))));
        // The first frame of the batch, and one after it has moved.
        shots.push(studio.shoot());
        studio.app.frames(5);
        shots.push(studio.shoot());

        let rock = studio.app.find::<With<Piece>>()[0];
        let sprite = Sprite {
            flip_x: true,
            custom_size: Some(Vec2::new(400., 90.)),
            ..Sprite::from(studio.app.get::<Piece>(rock).detail.image)
        };
        let victim = Blastable::from_grid(ChunkGrid::new(9, 3, Vec2::new(300., 90.)))
            .with_lifetime(1.)
            .with_fade(1.)
            .with_shrink(1.);
        studio.app.spawn((
            sprite,
            Anchor::BOTTOM_CENTER,
            Transform::from_xyz(0., -100., 0.),
            victim,
        ));
        studio.app.trigger(Blast::default().with_speed(300.)).frames(8);
        shots.push(studio.shoot());
        // So many that the batch must move to a larger texture.
        throw(
            &mut studio.app,
            Blastable::new(900).with_jitter(500.).with_height(60.).with_chunk_radius(8.),
        );
        shots.push(studio.shoot());
        studio.app.frames(10);
        shots.push(studio.shoot());
        assert_quiet();
        shots
    });
    for frame in 1..sprites.len() {
        let (between_paths, between_frames) = (
            difference(&sprites[frame], &batches[frame]),
            difference(&sprites[frame], &sprites[frame - 1]),
        );
        println!("shot {frame}: {between_paths} between paths, {between_frames} since the last");
        assert!(between_paths < 0.001 && between_frames > 0.02);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn remains_look_like_the_chunks_they_were_and_follow_an_origin_shift() {
    let mut studio = Studio::new(true);
    let blank = studio.shoot();
    studio.app.insert_resource(Remains::new(1000, 0.)).insert_resource(BlastSettings::default());
    throw(&mut studio.app, Blastable::new(200).with_jitter(300.)).frames(60);
    let resting = studio.shoot();
    assert!(difference(&blank, &resting) > 0.02);

    studio.app.insert_resource(BlastSettings::default().with_max_chunks(0));
    assert!(difference(&studio.shoot(), &resting) < 0.001);
    assert_eq!(studio.app.count::<With<Chunk>>(), 0);
    let offset = Vec3::new(4096., -1024., 0.);
    studio.app.move_roots(offset).trigger(ShiftOrigin::new(offset));
    assert!(difference(&studio.shoot(), &resting) < 0.001);
    studio.app.world_mut().remove_resource::<Remains>();
    assert_eq!(studio.shoot(), blank);
    assert_quiet();
}
