//! Particles and `Facing` in 3D. These need a Vulkan driver, and CI runs them with `--features pbr`.

use super::{
    particle_fields::specks,
    particles::{assert_same_picture, ready_effects},
    studio::{SIZE, Studio, difference_where_lit, light, middle_of_light},
    *,
};

fn studio(space: BlastSpace, eye: Vec3) -> Studio {
    let mut studio = Studio::new((), ());
    studio.go_3d(Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y));
    studio.app.insert_resource(ClearColor(Color::BLACK));
    studio
        .app
        .insert_resource(BlastSettings::default().with_space(space).with_gravity(18.))
        .frames(1);
    studio
}

/// A still white square, 2 units across.
fn square(studio: &mut Studio, facing: Facing) -> Blastable {
    let look = Look::images([studio.add(Image::default())]).with_facing(facing);
    Blastable::new(1)
        .with_chunk_radius(1.)
        .with_spin(0.0..=0.0)
        .with_gravity_scale(0.)
        .with_lifetime(99.)
        .with_look(look)
}

fn black(studio: &mut Studio, size: Vec3, pose: Transform) -> Entity {
    let material = studio.add(StandardMaterial { unlit: true, ..Color::BLACK.into() });
    let mesh = studio.add(Mesh::from(Cuboid::from_size(size)));
    studio.app.spawn((Mesh3d(mesh), MeshMaterial3d(material), pose))
}

/// The pixels that a unit covers at some `distance` from Bevy's default camera.
fn pixels_at(distance: f32) -> f32 {
    SIZE.y as f32 / 2. / ops::tan(22.5f32.to_radians()) / distance
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn each_ready_effect_gives_the_picture_that_its_entities_do() {
    let mut studio = studio(BlastSpace::YUp, Vec3::new(1., 2., 4.));
    let fog = FogFalloff::Linear { start: 2., end: 12. };
    studio
        .app
        .insert(studio.camera, DistanceFog { color: Color::BLACK, falloff: fog, ..default() });
    for (space, has_hills) in
        [(BlastSpace::YUp, false), (BlastSpace::Weightless3d, false), (BlastSpace::YUp, true)]
    {
        let settings = BlastSettings::default().with_space(space).with_gravity(18.);
        studio.app.insert_resource(settings.with_wind(Vec3::new(0.6, 0., 0.3)));
        if has_hills {
            let hills =
                HeightTerrain::from_fn(Rect::new(-9., -9., 9., 9.), UVec2::splat(20), |at| {
                    0.3 * at.x.sin() - 0.2
                });
            studio.app.insert_resource(hills);
        }
        studio.app.frames(1);
        for (name, mut effect) in ready_effects() {
            // The order of blended ones may differ, so light is compared.
            let add_light = |own: &mut Blastable| {
                *own = own.clone().with_look(own.look().unwrap().clone().with_additive(true))
            };
            add_light(&mut effect);
            effect.extras.iter_mut().for_each(add_light);
            let effect = effect.scaled(0.01);
            assert_same_picture(
                &mut studio,
                &format!("{name} in {space:?}"),
                &[8, 10],
                |app, particles| {
                    app.trigger(ThrowChunks::at(
                        Vec3::Y * 0.2,
                        effect.clone().with_particles(particles),
                    ));
                },
            );
        }
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn meshes_stay_entities_and_groups_blend_from_far_to_near() {
    let mut studio = studio(BlastSpace::Weightless3d, Vec3::Z * 60.);
    studio.app.trigger(ThrowChunks::at(Vec3::X * 999., Blastable::new(5).with_particles(true)));
    for (z, color) in [(20., LinearRgba::RED), (-20., LinearRgba::BLUE)] {
        let square = square(&mut studio, Facing::Upright).with_particles(true);
        let look = square.look().unwrap().clone().with_tint(color);
        studio.app.trigger(ThrowChunks::at(Vec3::Z * z, square.with_look(look))).frames(1);
    }
    assert_eq!(studio.app.count::<With<Chunk>>(), 5);
    assert_eq!(light(&studio.shoot_still()).z, 0.);
    studio
        .app
        .insert(studio.camera, Transform::from_xyz(0., 0., -60.).looking_at(Vec3::ZERO, Vec3::Y));
    assert_eq!(light(&studio.shoot_still()).x, 0.);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn art_faces_the_camera_stands_upright_or_lies_level_without_fighting_the_ground() {
    // From 53 degrees up.
    let mut studio = studio(BlastSpace::Weightless3d, Vec3::new(7.2, 16., 9.6));
    for (facing, share) in [(Facing::Camera, 1.), (Facing::Upright, 0.6), (Facing::Surface, 0.8)] {
        if facing == Facing::Surface {
            black(&mut studio, Vec3::new(50., 2., 50.), Transform::from_xyz(0., -1., 0.));
        }
        for particles in [false, true] {
            let square = square(&mut studio, facing).with_particles(particles);
            studio.app.trigger(ThrowChunks::at(Vec3::ZERO, square)).frames(2);
            let area = light(&studio.shoot_still()).x / pixels_at(20.).powi(2);
            assert_within(area.into(), 4. * share, 0.02, format!("{facing:?}"));
            studio.app.trigger(ClearChunks);
        }
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_mark_lies_on_the_wall_whose_landing_emitted_it_and_follows_a_shift() {
    for particles in [false, true] {
        let mut studio = studio(BlastSpace::Weightless3d, Vec3::new(12., 0., 16.));
        let size = Vec3::new(40., 40., 2.);
        let wall = black(&mut studio, size, Transform::from_xyz(0., 0., -1.));
        studio.app.insert(wall, TerrainBox::new(size)).frames(2);
        let mark = ChunkEmitter::new(EmitWhen::Lands, square(&mut studio, Facing::Surface));
        let shot =
            Blastable::new(1).with_chunk_radius(0.3).with_look(Look::none()).with_emitter(mark);
        let throw = ThrowChunks::at(Vec3::Z * 2., shot.with_particles(particles));
        studio.app.trigger(throw.with_velocity(Vec3::Z * -20.)).frames(12);

        let picture = studio.shoot_still();
        assert_within((light(&picture).x / pixels_at(20.).powi(2)).into(), 4. * 0.8, 0.02, "area");
        assert!(middle_of_light(&picture).length() < 1.5, "{}", middle_of_light(&picture));
        let offset = Vec3::new(30., -8., 50.);
        studio.app.move_roots(offset).trigger(ShiftOrigin::new(offset));
        assert!(difference_where_lit(&picture, &studio.shoot_still(), 500) < 0.02);
        assert_quiet();
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_field_in_a_cameras_range_gives_the_light_that_its_entities_do() {
    let mut studio = studio(BlastSpace::YUp, Vec3::new(1., 2., 4.));
    // Seen without perspective, each speck gives the same light, so the sum is their count.
    let scaling_mode = bevy::camera::ScalingMode::FixedVertical { viewport_height: 18. };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
    studio.app.insert(studio.camera, Projection::from(projection));
    let look = specks(&mut studio);
    let snow = Rockfield::new(20_000)
        .with_radius(0.05..=0.05)
        .with_range(20.)
        .with_any_direction(0.5..=2.0);
    let field = studio.app.spawn((snow, look));
    let of_entities = light(&studio.shoot_still()).x;
    studio.app.edit::<Rockfield>(field).particles = true;
    assert_within(light(&studio.shoot_still()).x.into(), of_entities.into(), 0.02, "light");

    // With perspective, rocks at each distance cover as much of a pixel, but for the 30% in which they shrink.
    let radius = 0.1;
    let snow = Rockfield::from_density(0.5)
        .with_radius(radius..=radius)
        .with_range(50.)
        .with_particles(true);
    studio
        .app
        .insert(field, snow)
        .insert(studio.camera, Projection::default())
        .set_frame(0.2)
        .frames(4);
    let mut covers = Vec::new();
    for turn in 0..12u8 {
        let eye = Vec3::new(1e4 * f32::from(turn), 3., -77.);
        studio.app.insert(
            studio.camera,
            Transform::from_translation(eye)
                .looking_to(Vec3::new(ops::sin(turn.into()), 0.4, -0.7), Vec3::Y),
        );
        covers.push(f64::from(light(&studio.shoot()).x) / 0.1 / f64::from(SIZE.element_product()));
    }
    // The mean square of a smooth step is 13/35, and the picture's mean cosine is 0.932.
    let depth = 50. * (0.7 + 0.3 * 13. / 35.) * 0.932;
    assert_within(mean(covers), 0.5 * 0.04 * depth, 0.02, "cover");
    assert_quiet();
}
