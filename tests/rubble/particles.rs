//! Chunks that are particles. Those that draw need a Vulkan driver.

use allocation_counter::measure;
use bevy::camera::visibility::RenderLayers;
use bevy_rubble_core::internal::Particles;

use super::{
    studio::{Studio, difference_where_lit, light, middle_of_light},
    *,
};

pub fn ready_effects() -> [(&'static str, Blastable); 7] {
    [
        ("explosion", Blastable::explosion()),
        ("sparks", Blastable::sparks()),
        ("smoke", Blastable::smoke()),
        ("splash", Blastable::splash()),
        ("confetti", Blastable::confetti()),
        ("shockwave", Blastable::shockwave()),
        ("firework", Blastable::firework().scaled(0.6)),
    ]
}

/// Plays `start` as entities and then as particles, and compares their pictures after each number of `frames`.
#[track_caller]
pub fn assert_same_picture(
    studio: &mut Studio,
    name: &str,
    frames: &[u32],
    start: impl Fn(&mut App, bool),
) {
    let state = studio.app.world().resource::<BlastState>().clone();
    let [entities, particles] = [false, true].map(|particles| {
        studio.app.insert_resource(state.clone()).insert_resource(RubbleRng::new(5));
        start(&mut studio.app, particles);
        let shots: Vec<_> = frames
            .iter()
            .map(|&more| {
                studio.app.frames(more - 1);
                studio.shoot()
            })
            .collect();
        for emitter in studio.app.find::<With<ChunkEmitter>>() {
            studio.app.world_mut().despawn(emitter);
        }
        assert_eq!(kept(&studio.app) > 0, particles, "{name}");
        studio.app.trigger(ClearChunks).frames(1);
        shots
    });
    for (index, (a, b)) in entities.iter().zip(&particles).enumerate() {
        let share = difference_where_lit(a, b, 30);
        assert!(share < 0.05, "{name}, picture {index}: {share}");
    }
}

fn kept(app: &App) -> usize {
    app.world().resource::<Particles>().count()
}

fn studio(space: BlastSpace) -> Studio {
    // Sprites at one z have no set order.
    let mut studio = Studio::new((), BatchPlugin);
    studio.app.insert_resource(ClearColor(Color::BLACK));
    studio.app.insert_resource(BlastSettings::default().with_space(space)).frames(1);
    studio
}

/// An app that keeps particles as one that draws does.
fn keeping() -> App {
    let mut app = app_with(both());
    app.init_resource::<Particles>();
    app
}

fn dot() -> Blastable {
    Blastable::new(1)
        .with_chunk_radius(6.)
        .with_lifetime(9.)
        .with_look(Look::glow().with_additive(true))
}

fn still_dot() -> Blastable {
    dot().with_gravity_scale(0.).with_particles(true)
}

/// A floor with a step, a slope that chunks slide down, and a wall.
fn tiles() -> TileTerrain {
    let mut tiles = TileTerrain::new(Vec2::ZERO, 30.);
    for x in -9..9 {
        tiles.set(IVec2::new(x, -4), TerrainTile::Solid);
    }
    for y in -3..3 {
        tiles.set(IVec2::new(4, y), TerrainTile::Solid);
    }
    tiles.set(IVec2::new(-2, -2), TerrainTile::Slope { left: 0., right: 1. });
    tiles.set(IVec2::new(-3, -3), TerrainTile::Slope { left: 0., right: 1. });
    tiles.set(IVec2::new(1, -2), TerrainTile::OneWay);
    tiles
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn each_ready_effect_gives_the_picture_that_its_entities_do() {
    let mut studio = studio(BlastSpace::TopDown);
    for (space, has_tiles) in [
        (BlastSpace::TopDown, false),
        (BlastSpace::SideView, false),
        (BlastSpace::Weightless2d, false),
        (BlastSpace::SideView, true),
    ] {
        let floor = if space == BlastSpace::SideView && !has_tiles { -70. } else { 0. };
        let settings = BlastSettings::default().with_space(space).with_floor(floor);
        studio.app.insert_resource(settings.with_wind(Vec3::new(60., 10., 0.)));
        if has_tiles {
            studio.app.insert_resource(tiles());
        }
        studio.app.frames(1);
        for (name, effect) in ready_effects() {
            assert_same_picture(
                &mut studio,
                &format!("{name} in {space:?}"),
                &[8, 10],
                |app, particles| {
                    app.trigger(ThrowChunks::at(
                        Vec3::Y * -40.,
                        effect.clone().with_particles(particles),
                    ));
                },
            );
        }
        assert_same_picture(&mut studio, "campfire", &[30], |app, particles| {
            app.spawn(ChunkEmitter::campfire().with_particles(particles));
        });
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn images_tints_flipbooks_shadows_and_shrinking_are_those_of_entities() {
    let mut studio = studio(BlastSpace::TopDown);
    let images = [0, 120, 250].map(|blue| studio.add(studio::gradient(16, 8, blue)));
    let tints = [Color::WHITE, Color::srgb(1., 0.5, 0.5), Color::srgb(0.5, 1., 0.5)];
    // Shadows show on it.
    studio.app.spawn((
        Sprite::from_color(Color::WHITE, Vec2::new(400., 40.)),
        Transform::from_xyz(0., 0., -1.),
    ));
    for look in [
        Look::default().with_tints(tints),
        Look::images(images.clone()),
        Look::images(images.clone()).with_flipbook(Flipbook::OverLife),
        Look::coins(),
    ] {
        let bits = Blastable::new(9)
            .with_chunk_radius(9.)
            .with_outward_speed(300.0..=500.0)
            .with_bounce(0.5, 0.5);
        let bits = bits.with_lifetime(1.).with_shrink(0.5).with_fade(0.7).with_look(look.clone());
        assert_same_picture(&mut studio, &format!("{look:?}"), &[14, 29], |app, particles| {
            app.trigger(ThrowChunks::at(Vec3::ZERO, bits.clone().with_particles(particles)));
        });
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_shader_follows_the_mover_through_bounces_slides_drag_and_wind() {
    let mut studio = studio(BlastSpace::SideView);
    let settings = BlastSettings::default().with_space(BlastSpace::SideView).with_gravity(700.);
    studio
        .app
        .insert_resource(settings.with_wind(Vec3::new(-40., 20., 0.)))
        .insert_resource(tiles());
    let steep = Transform::from_xyz(-150., 40., 0.).with_rotation(Quat::from_rotation_z(-1.1));
    studio.app.spawn((TerrainBox::new(Vec3::new(160., 20., 20.)), steep));
    for (start, velocity, drag, bounce) in [
        (Vec3::new(0., 50., 0.), Vec3::new(260., 200., 0.), 0., 0.5),
        (Vec3::new(0., 50., 0.), Vec3::new(-100., 300., 0.), 0.1, 0.4),
        (Vec3::new(60., 120., 0.), Vec3::new(300., 0., 0.), 4., 0.3),
        (Vec3::new(-165., 120., 0.), Vec3::ZERO, 0.5, 0.),
    ] {
        // One of each, of which the entity is not drawn.
        let particle = dot().with_drag(drag).with_bounce(bounce, 0.8);
        for twin in [particle.clone().with_look(Look::none()), particle.with_particles(true)] {
            studio.app.trigger(ThrowChunks::at(start, twin).with_velocity(velocity));
        }
        for picture in 0..14 {
            studio.app.frames(9);
            let shown = middle_of_light(&studio.shoot());
            let flown = studio.app.placed::<Chunk>()[0].0.xy();
            assert!(
                shown.distance(flown) < 1.,
                "from {start}, picture {picture}: {shown} and {flown}"
            );
        }
        studio.app.trigger(ClearChunks).frames(1);
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn they_keep_their_z_and_layers_and_follow_shifts_and_pauses() {
    let mut studio = studio(BlastSpace::Weightless2d);
    let cover = studio.app.spawn((
        Sprite::from_color(Color::BLACK, Vec2::splat(999.)),
        Transform::from_xyz(0., 0., 2.),
    ));
    for place in [Vec3::new(-50., 0., 1.), Vec3::new(50., 20., 2.)] {
        studio.app.trigger(ThrowChunks::at(place, still_dot()));
    }
    studio.app.frames(2);
    assert!(middle_of_light(&studio.shoot_still()).distance(Vec2::new(50., 20.)) < 0.3);
    studio
        .app
        .move_roots(Vec3::new(3000., -700., 4.))
        .trigger(ShiftOrigin::new(Vec3::new(3000., -700., 4.)));
    studio.app.insert_resource(
        BlastSettings::default().with_space(BlastSpace::Weightless2d).with_time_scale(0.),
    );
    studio.app.set_frame(0.2).frames(60).world_mut().despawn(cover);
    assert!(middle_of_light(&studio.shoot()).distance(Vec2::new(0., 10.)) < 0.3);

    studio.app.insert_resource(BlastSettings::default()).trigger(ClearChunks);
    let emitter = ChunkEmitter::new(EmitWhen::Every(0.01), still_dot());
    studio.app.spawn((emitter, RenderLayers::layer(3), Transform::from_xyz(3000., -700., 0.)));
    studio.app.frames(3);
    assert_eq!(light(&studio.shoot()), Vec3::ZERO);
    studio.app.insert(studio.camera, RenderLayers::layer(3));
    assert!(light(&studio.shoot_still()).x > 10.);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn followers_move_turn_and_scale_with_their_emitter_and_outlast_it() {
    let mut studio = studio(BlastSpace::SideView);
    // It ends 40 units along -y, through the floor.
    let down = Blast::default()
        .with_speed(400.)
        .with_launch(Launch::Cone { direction: Vec3::NEG_Y, angle: 0. });
    let flame =
        ChunkEmitter::new(EmitWhen::Every(0.01), still_dot().with_drag(10.)).with_blast(down);
    let torch = studio.app.spawn(flame.with_duration(0.015).with_follow(true));
    studio.app.frames(90);
    let shot = studio.shoot_still();
    assert!(
        middle_of_light(&shot).distance(Vec2::new(0., -40.)) < 0.3,
        "{}",
        middle_of_light(&shot)
    );

    let pose = Transform::from_xyz(-100., 30., 0.)
        .with_rotation(Quat::from_rotation_z(90f32.to_radians()));
    studio.app.insert(torch, pose.with_scale(Vec3::splat(2.))).frames(1).world_mut().despawn(torch);
    let moved = studio.shoot_still();
    assert!(middle_of_light(&moved).distance(Vec2::new(-20., 30.)) < 0.3);
    assert_within(light(&moved).x.into(), 4. * f64::from(light(&shot).x), 0.03, "light");
    assert_quiet();
}

#[test]
fn follow_is_refused_unless_all_that_is_thrown_is_particles() {
    let following =
        |throws| ChunkEmitter::new(EmitWhen::Every(0.1), throws).with_follow(true).validate();
    assert_eq!(following(still_dot().with_extra(dot())), Ok(()));
    let trail = ChunkEmitter::smoke_trail();
    for throws in [
        dot(),
        still_dot().with_extra(Blastable::coins()),
        still_dot().with_emitter(trail),
        still_dot().with_cut(3),
    ] {
        assert_eq!(following(throws).unwrap_err().setting, "follow");
    }
    assert_eq!(
        BlastSettings::default().with_max_particles(u32::MAX).validate().unwrap_err().setting,
        "max_particles"
    );
}

#[test]
fn turning_them_on_changes_no_entity_with_a_renderer_or_without() {
    let play = |mut app: App, particles: bool| {
        app.insert_resource(BlastSettings::default().with_space(BlastSpace::SideView));
        app.spawn(ChunkEmitter::campfire().with_particles(particles));
        for _ in 0..3 {
            let effect = Blastable::explosion()
                .with_extra(Blastable::firework())
                .with_extra(Blastable::coins());
            app.trigger(ThrowChunks::at(Vec3::Y * 50., effect.with_particles(particles)))
                .frames(40);
        }
        let mut coins: Vec<_> = app
            .placed::<Chunk>()
            .iter()
            .filter(|(_, chunk)| chunk.kind == 1)
            .map(|coin| format!("{coin:?}"))
            .collect();
        coins.sort();
        (coins, app.count::<With<Chunk>>())
    };
    let (coins, all) = play(app_with(both()), false);
    let (beside_particles, few) = play(keeping(), true);
    assert!(coins.len() == 18 && few < all / 2, "{few} of {all}");
    assert_eq!(beside_particles, coins);
    assert_eq!(play(app_with(both()), true), (coins, few));
    assert_quiet();
}

#[test]
fn they_have_a_budget_of_their_own_from_which_the_oldest_go() {
    let mut app = keeping();
    app.insert_resource(BlastSettings::default().with_max_chunks(3).with_max_particles(100));
    app.trigger(ThrowChunks::at(Vec3::ZERO, Blastable::new(3)));
    app.trigger(ThrowChunks::at(Vec3::ZERO, still_dot().with_chunks(80))).frames(1);
    app.trigger(ThrowChunks::at(Vec3::ZERO, still_dot().with_chunks(70).with_lifetime(0.5)))
        .frames(1);
    assert_eq!((kept(&app), app.count::<With<Chunk>>()), (100, 3));
    assert_eq!(kept(app.frames(40)), 30);

    app.spawn(ChunkEmitter::new(EmitWhen::Every(1e-6), still_dot().with_chunks(1000)));
    assert_eq!((kept(app.frames(3)), app.count::<With<Chunk>>()), (100, 3));
}

#[test]
fn a_rollback_removes_those_that_were_born_later() {
    let mut app = keeping();
    app.trigger(ThrowChunks::at(Vec3::ZERO, still_dot().with_chunks(5))).frames(1);
    let earlier = app.world().resource::<BlastState>().clone();
    for _ in 0..3 {
        app.insert_resource(earlier.clone());
        app.trigger(ThrowChunks::at(Vec3::ZERO, still_dot().with_chunks(7))).frames(2);
        assert_eq!(kept(&app), 12);
    }
    assert_eq!(kept(app.insert_resource(earlier).frames(1)), 5);
}

#[test]
fn an_hour_of_effects_keeps_memory_flat() {
    let mut app = keeping();
    app.set_frame(0.25);
    let mut ten_minutes = |part: u32| {
        let bytes = measure(|| {
            for frame in part * 2400..(part + 1) * 2400 {
                // A new look, lifetime and z each time.
                let look = Look::glow().with_tint(Color::hsl(frame as f32 % 360., 1., 0.5));
                let effect = still_dot()
                    .with_chunks(12)
                    .with_lifetime(0.1 + (frame % 37) as f32)
                    .with_look(look);
                app.trigger(ThrowChunks::at(Vec3::Z * frame as f32, effect)).update();
            }
        });
        assert!(kept(&app) > 500);
        bytes.bytes_current
    };
    ten_minutes(0);
    // A leak of 4 bytes a frame would fail this.
    let grown: i64 = (1..6).map(ten_minutes).sum();
    assert!(grown < 40_000, "{grown}");
}
