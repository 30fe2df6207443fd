//! Victims that chip, in 3D.

use super::{
    chips::stands_near,
    cutting::add,
    cutting_3d::{Triangles, app, area, back_faces, bent_column, odd_models, soup, triangles},
    saved_games::{load, saved},
    studio::{Studio, difference, gradient},
    *,
};

fn wall(app: &mut App, mesh: Mesh, pieces: u32, held_by: HeldBy) -> Entity {
    let material = add::<StandardMaterial>(app, Color::WHITE);
    let mesh = add(app, mesh);
    app.spawn((Blastable::cut(pieces).with_chips(held_by), Mesh3d(mesh), MeshMaterial3d(material)))
}

/// The triangles of a victim's own mesh, and of all its meshes.
pub fn standing(app: &App, victim: Entity) -> [Triangles; 2] {
    let of = |entity| {
        triangles(
            app.world().resource::<Assets<Mesh>>().get(app.get::<Mesh3d>(entity)).unwrap(),
            app.get(entity),
        )
    };
    let children = app.world().get::<Children>(victim).into_iter().flatten();
    [of(victim), children.flat_map(|&child| of(child)).chain(of(victim)).collect()]
}

#[test]
fn a_wall_loses_a_few_pieces_to_a_bullet_and_its_top_falls_once_it_is_cut_through() {
    let mut app = app();
    let victim = wall(&mut app, Cuboid::new(4., 3., 0.25).into(), 120, HeldBy::Base);
    for (x, y) in [(1., 0.8), (-1.3, 0.1), (0., 1.2)] {
        let lost = app
            .trigger(ClearChunks)
            .trigger(Blast::new(Vec3::new(x, y, 0.125), 0.1))
            .frames(1)
            .count::<With<Chunk>>();
        assert!((1..=6).contains(&lost), "{lost}");
    }
    // Only the sides of the holes are drawn, of all 120 pieces' inside faces.
    let [outside, all] = standing(&app, victim);
    let inside = area(&all) - area(&outside);
    assert!((0.3..3.).contains(&inside), "{inside}");

    for step in -20..=20i8 {
        app.trigger(Blast::new(Vec3::new(0.1 * f32::from(step), -0.8, 0.), 0.15));
    }
    app.frames(1);
    assert!(app.get::<Remainder>(victim).outlines().flatten().all(|corner| corner.y < -0.8));
    assert!([-2., 2.].iter().all(|&x| stands_near(&app, victim, Vec3::new(x, -1.5, 0.125), 0.01)));
    assert_quiet();
}

#[test]
fn a_window_that_is_held_by_its_rim_keeps_its_corners() {
    let mut app = app();
    let victim = wall(&mut app, Cuboid::default().into(), 60, HeldBy::Rim);
    app.insert(victim, Transform::from_scale(Vec3::new(0.02, 2., 2.)));
    app.trigger(Blast::new(Vec3::ZERO, 0.95)).frames(1);
    assert!(app.get::<Remainder>(victim).share() < 0.3);
    for (y, z) in [(0.5, 0.5), (0.5, -0.5), (-0.5, 0.5), (-0.5, -0.5)] {
        assert!(stands_near(&app, victim, Vec3::new(0.5, y, z), 0.01));
    }
}

#[test]
fn what_is_left_of_an_odd_model_is_solid() {
    let mut app = app();
    for (name, model, _) in odd_models().into_iter().filter(|(name, ..)| *name != "far") {
        let victim = wall(&mut app, soup(&model), 12, HeldBy::Core);
        app.trigger(Chip::new(victim, Blast::new(model[0][0], 0.))).frames(2);
        let left = standing(&app, victim);
        assert!(app.get::<Remainder>(victim).share() > 0.4, "{name}");
        assert!(back_faces(core::array::from_ref(&left)) < 0.01, "{name}");
        app.world_mut().despawn(victim);
    }
    assert_quiet();
}

#[test]
fn a_save_has_the_original_mesh_and_the_pieces_that_are_gone() {
    let mut original = app();
    let victim = wall(&mut original, Cuboid::new(4., 3., 0.25).into(), 40, HeldBy::Base);
    original.trigger(Blast::new(Vec3::X, 0.5)).frames(2);
    let expected = standing(&original, victim);
    let text = saved(&mut original);
    original.trigger(Blast::new(Vec3::NEG_X, 0.5)).frames(2);

    for app in [&mut app(), &mut original] {
        let victim = load(app, &text).frames(3).find::<With<Remainder>>()[0];
        assert!(standing(app, victim) == expected);
        app.world_mut().entity_mut(victim).remove::<Remainder>();
        assert_eq!(standing(app.frames(1), victim).map(|part| part.len()), [12, 12]);
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_wall_and_its_chips_are_the_picture_that_it_was_and_a_skinned_model_breaks_whole() {
    let studio = &mut Studio::with_all_features();
    studio.go_3d(Transform::from_xyz(1., 2., 6.).looking_at(Vec3::ZERO, Vec3::Y));
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d));
    studio.app.spawn((
        DirectionalLight { illuminance: 2000., ..default() },
        Transform::from_xyz(2., 3., 2.).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let blank = studio.shoot_still();
    let texture = studio.add(gradient(16, 16, 0));
    let paint = MeshMaterial3d(studio.add(StandardMaterial::from(texture)));
    let victim = wall(&mut studio.app, Cuboid::new(4., 3., 0.25).into(), 120, HeldBy::Base);
    studio.app.insert(victim, paint.clone()).frames(3);
    let before = studio.shoot_still();
    studio.app.set_frame(0.).trigger(Blast::new(Vec3::X, 0.4));
    let after = studio.shoot();
    let share = difference(&before, &after) / difference(&blank, &before);
    assert!(share < 0.02, "{share}");
    studio.app.trigger(ClearChunks);
    assert!(difference(&blank, &studio.shoot()) < 0.97 * difference(&blank, &before));
    assert_quiet();

    let column = bent_column(studio);
    let victim = studio.app.spawn((Blastable::cut(9).with_chips(HeldBy::Base), column, paint));
    assert!(!studio.app.frames(1).trigger(Chip::new(victim, default())).frames(1).exists(victim));
    assert_logged_once("breaks whole");
}
