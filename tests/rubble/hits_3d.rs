//! Patterns, hollow things, inside materials and slices, in 3D.

use bevy::mesh::VertexAttributeValues;

use super::{
    cutting::add,
    cutting_3d::{
        Triangles, app, area, back_faces, bent_column, break_by, odd_models, pieces, soup,
    },
    hits::{assert_halved, far_over_near, lengths},
    studio::{Studio, difference},
    *,
};

fn volume(piece: &[Triangles; 2]) -> f64 {
    piece[1].iter().map(|&[a, b, c]| f64::from(a.cross(b).dot(c)) / 6.).sum()
}

fn shatter_from(source: Vec3) -> impl Fn(&mut App, Entity) {
    move |app, victim| _ = app.trigger(Shatter::new(victim, Blast::new(source, 1.)))
}

#[test]
fn every_pattern_and_slice_of_odd_models_is_solid_and_has_the_whole_surface() {
    let mut app = app();
    let cut = Blastable::cut(12);
    for (name, model, sides) in odd_models() {
        let back = Transform::from_xyz(if name == "far" { -1e5 } else { 0. }, 0., 0.);
        let slice = |app: &mut App, victim| {
            _ = app.trigger(Slice::new(victim, Vec3::ZERO, Vec3::new(1., 0.4, 0.2)))
        };
        let hit = shatter_from(Vec3::new(0.3, 0.2, 0.5));
        for (how, pieces, least) in [
            (
                "impact",
                break_by(
                    &mut app,
                    soup(&model),
                    cut.clone().with_pattern(CutPattern::Impact),
                    back,
                    &hit,
                ),
                4,
            ),
            (
                "splinters",
                break_by(
                    &mut app,
                    soup(&model),
                    cut.clone().with_pattern(CutPattern::Splinters),
                    back,
                    &hit,
                ),
                10,
            ),
            (
                "hollow",
                break_by(&mut app, soup(&model), cut.clone().with_hollow(true), back, &hit),
                10,
            ),
            ("slice", break_by(&mut app, soup(&model), cut.clone(), back, slice), 2),
        ] {
            let surface: f64 = pieces.iter().map(|piece| area(&piece[0])).sum();
            assert_within(surface, sides * area(&model), 1e-4, format_args!("{how} of {name}"));
            assert!((least..=12).contains(&pieces.len()), "{how} of {name}: {}", pieces.len());
            assert!(back_faces(&pieces) < 1e-3, "{how} of {name}: {}", back_faces(&pieces));
        }
    }
    assert_quiet();
}

#[test]
fn an_impact_on_a_pane_gives_small_pieces_near_it_and_a_beams_splinters_are_long() {
    let mut app = app();
    let pane = Transform::from_scale(Vec3::new(3., 2., 0.02));
    for (x, y) in [(0., 0.), (0.9, -0.2), (-1.45, 0.95), (0., -1.), (1.2, 0.6)] {
        for count in [24, 100] {
            let hit = Vec3::new(x, y, 0.05);
            break_by(
                &mut app,
                Cuboid::default().into(),
                Blastable::cut(count).with_pattern(CutPattern::Impact),
                pane,
                shatter_from(hit),
            );
            let ratio = far_over_near(&mut app, hit);
            assert!(ratio > 3., "{count} at {hit}: {ratio}");
        }
    }
    let [even, splinters] = [CutPattern::Even, CutPattern::Splinters].map(|pattern| {
        break_by(
            &mut app,
            Cuboid::new(0.5, 0.5, 2.).into(),
            Blastable::cut(16).with_pattern(pattern),
            default(),
            shatter_from(Vec3::ZERO),
        );
        mean(lengths(&mut app).into_iter().map(|piece| piece.1))
    });
    assert!(splinters > 1.6 * even, "{splinters} and {even}");
}

#[test]
fn a_hollow_thing_is_a_wall_a_twentieth_of_its_least_side_thick() {
    let mut app = app();
    for pattern in [CutPattern::Even, CutPattern::Splinters] {
        let settings = Blastable::cut(14).with_hollow(true).with_pattern(pattern);
        let mut wall = |mesh: Mesh| {
            break_by(&mut app, mesh, settings.clone(), default(), shatter_from(Vec3::ZERO))
                .iter()
                .map(volume)
                .sum()
        };
        assert_within(wall(Cuboid::new(1., 2., 3.).into()), 6. - 0.9 * 1.9 * 2.9, 1e-3, "a crate");
        let barrel = core::f64::consts::PI * (0.25 * 1.5 - 0.45 * 0.45 * 1.4);
        assert_within(wall(Cylinder::new(0.5, 1.5).into()), barrel, 0.02, "a barrel");
    }
}

#[test]
fn inside_faces_take_a_material_with_uvs_in_the_meshs_units() {
    let mut app = app();
    let marble = add::<StandardMaterial>(&mut app, Color::BLACK);
    let settings =
        Blastable::cut(5).with_look(Look::default().with_inside_material(marble.clone()));
    break_by(
        &mut app,
        Cuboid::from_length(3.).into(),
        settings,
        default(),
        shatter_from(Vec3::ZERO),
    );
    let mut insides = app.find::<With<DrawnFor>>();
    insides.retain(|&entity| app.get::<MeshMaterial3d<StandardMaterial>>(entity).0 == marble);
    assert_eq!(insides.len(), 5);
    for entity in insides {
        let mesh = app.world().resource::<Assets<Mesh>>().get(app.get::<Mesh3d>(entity)).unwrap();
        let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0)
        else {
            panic!()
        };
        let corners: Vec<_> = mesh
            .indices()
            .unwrap()
            .iter()
            .map(|vertex| Vec2::from(uvs[vertex]).extend(0.))
            .collect();
        let in_space = cutting_3d::triangles(mesh, default());
        assert_within(area(corners.as_chunks().0), area(&in_space), 1e-2, "area");
    }
}

#[test]
fn ten_slices_of_slices_keep_the_volume() {
    let mut app = app();
    app.set_frame(0.);
    let material = add::<StandardMaterial>(&mut app, Color::WHITE);
    let mesh = Mesh3d(add(&mut app, Cuboid::new(1., 2., 3.)));
    let mut victim = app.spawn((mesh, MeshMaterial3d(material.clone())));
    for turn in 0..10u8 {
        let normal = Vec3::new(ops::sin(turn.into()), ops::cos(2. * f32::from(turn)), 0.6);
        let middle = app.insert(victim, Blastable::default()).get::<Transform>(victim).translation;
        let old = app.find::<With<Chunk>>();
        app.trigger(Slice::new(victim, middle, normal)).frames(2);
        victim = app.find::<With<Chunk>>().into_iter().find(|half| !old.contains(half)).unwrap();
    }
    let pieces = pieces(&mut app, &material);
    assert_eq!(pieces.len(), 11);
    assert_within(pieces.iter().map(volume).sum(), 6., 1e-4, "volume");
    assert!(back_faces(&pieces) < 1e-3);
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_posed_model_with_what_it_holds_is_sliced_in_two_with_no_change_of_picture() {
    let studio = &mut Studio::with_all_features();
    studio.go_3d(Transform::from_xyz(1., 2., 5.).looking_at(Vec3::ZERO, Vec3::Y));
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d));
    studio.app.spawn((
        DirectionalLight::default(),
        Transform::from_xyz(2., 3., 2.).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let blank = studio.shoot_still();
    let [grey, red] = [Color::srgb(0.4, 0.4, 0.4), Color::srgb(0.6, 0.1, 0.1)]
        .map(|color| MeshMaterial3d(studio.add(StandardMaterial::from(color))));
    let sword = (
        Mesh3d(studio.add(Mesh::from(Cuboid::new(0.1, 2.4, 0.2)))),
        red,
        Transform::from_xyz(0.8, 0., 0.).with_rotation(Quat::from_rotation_z(0.3)),
    );
    let column = bent_column(studio);
    let victim = studio.app.spawn((Blastable::cut(9), column, grey, children![sword]));
    studio.app.frames(3);
    let before = studio.shoot_still();

    let normal = Vec3::new(0.2, 1., 0.1);
    studio.app.set_frame(0.).trigger(Slice::new(victim, Vec3::Y * 0.2, normal));
    let share = difference(&before, &studio.shoot()) / difference(&blank, &before);
    assert!(share < 0.02, "{share}");
    assert_halved(&mut studio.app, Vec3::Y * 0.2, normal, 1e-4);
    assert_eq!(studio.app.count::<With<DrawnFor>>(), 6);
    assert_quiet();
}
