//! Cutting art, and breaking what has been cut.

use bevy::{
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};
use bevy_goblyn_blast::prelude::*;

use crate::{report, scenes::*, time};

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        TransformPlugin,
        GoblynBlastPlugin::default(),
    ))
    .insert_resource(slow_fall(99_999).with_space(BlastSpace::YUp))
    .init_resource::<ChunkLooks3d>()
    .init_asset::<Image>()
    .init_asset::<Mesh>()
    .init_asset::<StandardMaterial>()
    .init_asset::<SkinnedMeshInverseBindposes>();
    app
}

fn ball(triangles: u32) -> Mesh {
    let rows = (triangles / 4).isqrt() + 1;
    Sphere::new(1.).mesh().uv(2 * rows, rows)
}

fn look(app: &mut App, mesh: Mesh) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    let mesh = app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh);
    (
        Mesh3d(mesh),
        MeshMaterial3d(
            app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(Color::WHITE),
        ),
    )
}

/// The frame in which some victims break, for each mesh that their chunks show, or else in all.
fn break_all(app: &mut App, victim: impl Bundle + Clone, copies: u32) -> f64 {
    app.world_mut().trigger(ClearChunks);
    app.update();
    for index in 0..copies {
        app.world_mut().spawn((spread(index), victim.clone()));
    }
    app.world_mut().trigger(gentle_blast());
    let nanos = time(1, || app.update());
    if copies > 1 { nanos / f64::from(count::<DrawnFor>(app)) } else { nanos }
}

/// A blast that comes before the cut has been made, and so makes it: for each triangle.
fn first_cut(triangles: u32) -> impl FnMut() -> f64 {
    let mut app = app();
    move || {
        let look = look(&mut app, ball(triangles));
        break_all(&mut app, (Blastable::cut(16), look), 1) / f64::from(triangles)
    }
}

/// The frame in which a new ball is broken by some `settings`, or else sliced.
fn first_hit(triangles: u32, settings: Option<Blastable>) -> impl FnMut() -> f64 {
    let mut app = app();
    move || {
        let look = look(&mut app, ball(triangles));
        app.world_mut().trigger(ClearChunks);
        app.update();
        let victim = app.world_mut().spawn((settings.clone().unwrap_or_default(), look)).id();
        time(1, || {
            match settings {
                Some(_) => app.world_mut().trigger(Shatter::new(victim, Blast::new(Vec3::X, 1.))),
                None => {
                    app.world_mut().trigger(Slice::new(victim, Vec3::ZERO, Vec3::new(1., 2., 3.)))
                }
            }
            app.update();
        })
    }
}

/// The frame in which a bullet chips a wall that has been cut ahead, or else shatters it.
fn shot_wall(pieces: u32, chips: bool) -> impl FnMut() -> f64 {
    let mut app = app();
    let look = look(&mut app, Cuboid::new(4., 3., 0.25).into());
    let mut wall = Blastable::cut(pieces);
    break_all(&mut app, (wall.clone(), look.clone()), 1);
    wall.chips = chips.then_some(HeldBy::Base);
    move || {
        app.world_mut().trigger(ClearChunks);
        let victim = app.world_mut().spawn((wall.clone(), look.clone())).id();
        app.update();
        app.world_mut().trigger(Blast::new(Vec3::X, 0.1));
        let nanos = time(1, || app.update());
        app.world_mut().try_despawn(victim).ok();
        nanos
    }
}

/// The same for many copies of a `shape` that overlap, in one mesh.
fn first_cut_of_heap(shape: Mesh, copies: u32) -> impl FnMut() -> f64 {
    let placed = |index: u32| {
        let angles = Vec3::new(1.1, 2.3, 3.7) * index as f32;
        let turn = Quat::from_euler(default(), angles.x, angles.y, angles.z);
        shape.clone().translated_by(Vec3::X * (index % 7) as f32 / 7.).rotated_by(turn)
    };
    let mut heap = placed(0);
    for index in 1..copies {
        heap.merge(&placed(index)).unwrap();
    }
    let triangles = heap.indices().unwrap().len() / 3;
    let mut app = app();
    move || {
        let look = look(&mut app, heap.clone());
        break_all(&mut app, (Blastable::cut(16), look), 1) / triangles as f64
    }
}

/// A disc in colours that differ from pixel to pixel.
fn disc(app: &mut App, side: u32) -> Sprite {
    let pixel = |index: u32| {
        let from_middle = UVec2::new(index % side, index / side).as_vec2() / side as f32 - 0.5;
        [index as u8, (index / side) as u8, 90, if from_middle.length() < 0.5 { 255 } else { 0 }]
    };
    let mut image = Image { data: Some((0..side * side).flat_map(pixel).collect()), ..default() };
    image.texture_descriptor.size.width = side;
    image.texture_descriptor.size.height = side;
    app.world_mut().resource_mut::<Assets<Image>>().add(image).into()
}

/// The longest of the first frames of some different sprites, for each pixel. They may be blasted as they spawn.
fn new_sprites(sprites: u32, side: u32, is_blasted: bool) -> impl FnMut() -> f64 {
    move || {
        let mut app = app();
        app.insert_resource(slow_fall(99_999)).update();
        for index in 0..sprites {
            let sprite = disc(&mut app, side);
            app.world_mut().spawn((spread(index), Blastable::cut(12), sprite));
        }
        if is_blasted {
            app.world_mut().trigger(gentle_blast());
        }
        (0..4).map(|_| time(sprites * side * side, || app.update())).fold(0., f64::max)
    }
}

/// A first cut of a square sprite, for each pixel.
fn first_cut_of_sprite(side: u32) -> impl FnMut() -> f64 {
    let mut app = app();
    app.insert_resource(slow_fall(99_999));
    move || {
        let mut image = Image { data: Some(vec![255; 4 * (side * side) as usize]), ..default() };
        image.texture_descriptor.size.width = side;
        image.texture_descriptor.size.height = side;
        let sprite = Sprite::from(app.world_mut().resource_mut::<Assets<Image>>().add(image));
        let nanos = break_all(&mut app, (Blastable::cut(16), sprite), 1);
        assert_eq!(count::<ChunkShape>(&mut app), 16);
        nanos / f64::from(side * side)
    }
}

fn crowd(victim: Blastable) -> impl FnMut() -> f64 {
    let mut app = app();
    let victim = (victim, look(&mut app, ball(1000)));
    move || break_all(&mut app, victim.clone(), 200)
}

fn skinned() -> impl FnMut() -> f64 {
    let mut app = app();
    let mut mesh = ball(10_000);
    let vertices = mesh.count_vertices();
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.25; 4]; vertices]);
    let joints =
        (0..vertices).map(|index| [0, 1, 2, 3].map(|next| (index * 36 / vertices) as u16 + next));
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_JOINT_INDEX,
        VertexAttributeValues::Uint16x4(joints.collect()),
    );
    let bent =
        (0..40).map(|index| Transform::from_rotation(Quat::from_rotation_x(0.02 * index as f32)));
    let joints = app.world_mut().spawn_batch(bent).collect();
    let inverse_bindposes =
        app.world_mut().resource_mut::<Assets<_>>().add(vec![Mat4::IDENTITY; 40]);
    let victim =
        (Blastable::cut(16), look(&mut app, mesh), SkinnedMesh { inverse_bindposes, joints });
    move || break_all(&mut app, victim.clone(), 1) / 10_000.
}

pub fn measure() {
    use_threads(1);
    report(
        11,
        &mut [
            ("a first cut of 10,000 triangles", &mut first_cut(10_000)),
            ("a first cut of 100,000 triangles", &mut first_cut(100_000)),
            (
                "a bush of 100 balls",
                &mut first_cut_of_heap(Sphere::new(0.4).mesh().ico(1).unwrap(), 100),
            ),
            (
                "2,000 crossed sticks",
                &mut first_cut_of_heap(Cuboid::new(0.05, 2., 0.05).into(), 2000),
            ),
            ("200 small sprites, blasted as they spawn", &mut new_sprites(200, 64, true)),
            ("a first cut of 300 pixels across", &mut first_cut_of_sprite(300)),
            ("a first cut of 1,000 pixels across", &mut first_cut_of_sprite(1000)),
            ("a mesh of art that is cut already", &mut crowd(Blastable::cut(16))),
            ("a plain stone", &mut crowd(Blastable::new(16))),
            ("posing a cut of 10,000 triangles", &mut skinned()),
        ],
    );
    let impact = |pieces| Some(Blastable::cut(pieces).with_pattern(CutPattern::Impact));
    report(
        21,
        &mut [
            ("a slice of 7,000 triangles", &mut first_hit(7000, None)),
            ("a slice of 70,000", &mut first_hit(70_000, None)),
            ("an even cut of 7,000 into 16", &mut first_hit(7000, Some(Blastable::cut(16)))),
            ("an impact on 2,000 triangles, into 24", &mut first_hit(2000, impact(24))),
            ("an impact on 20,000", &mut first_hit(20_000, impact(24))),
            ("an impact into 240", &mut first_hit(2000, impact(240))),
            ("an even cut of 2,000 into 24", &mut first_hit(2000, Some(Blastable::cut(24)))),
            ("a chip from a wall of 200", &mut shot_wall(200, true)),
            ("a chip from a wall of 20", &mut shot_wall(20, true)),
            ("shattering a wall of 200", &mut shot_wall(200, false)),
        ],
    );
    // By itself, since it leaves another thread at work.
    report(11, &mut [("spawning 16 large sprites", &mut new_sprites(16, 1024, false))]);
}
