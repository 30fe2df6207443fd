//! `Blastable::cut` on 3D meshes.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{
        Indices, PrimitiveTopology, VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    pbr::{ExtendedMaterial, MaterialExtension},
    render::render_resource::{AsBindGroup, TextureFormat},
};
use rand::{RngExt, SeedableRng};

use super::{
    cutting::{add, assert_pieces_lie_flat, assert_same_picture},
    studio::{Studio, gradient},
    *,
};

pub type Triangles = Vec<[Vec3; 3]>;

pub fn app() -> App {
    let mut app = new_app();
    app.add_plugins((default_plugins(None), both())).start();
    app.insert_resource(BlastSettings::default().with_space(BlastSpace::YUp).with_gravity(9.8));
    logged();
    app
}

pub fn triangles(mesh: &Mesh, pose: GlobalTransform) -> Triangles {
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let corners: Vec<_> =
        mesh.indices().unwrap().iter().map(|it| pose.transform_point(points[it].into())).collect();
    corners.as_chunks().0.into()
}

pub fn shape(mesh: impl Into<Mesh>, pose: Transform) -> Triangles {
    triangles(&mesh.into(), pose.into())
}

pub fn area(triangles: &[[Vec3; 3]]) -> f64 {
    let areas = triangles
        .iter()
        .map(|it| it.map(Vec3::as_dvec3))
        .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.);
    areas.filter(|it| it.is_finite()).sum()
}

/// Each piece's outside triangles and all its triangles, around its middle.
pub fn pieces(app: &mut App, outside: &Handle<StandardMaterial>) -> Vec<[Triangles; 2]> {
    let mut pieces = std::collections::BTreeMap::<_, [Triangles; 2]>::new();
    for follower in app.find::<With<DrawnFor>>() {
        let DrawnFor(chunk) = app.get(follower);
        if app.world().get::<ChunkShape>(chunk).is_none() {
            continue;
        }
        let pose = GlobalTransform::from_translation(-app.get::<Transform>(chunk).translation)
            * app.get::<GlobalTransform>(follower);
        let own = triangles(
            app.world().resource::<Assets<Mesh>>().get(app.get::<Mesh3d>(follower)).unwrap(),
            pose,
        );
        let piece = pieces.entry(chunk).or_default();
        piece[0].extend(
            own.iter()
                .filter(|_| app.get::<MeshMaterial3d<StandardMaterial>>(follower).0 == *outside),
        );
        piece[1].extend(own);
    }
    pieces.into_values().collect()
}

/// Of rays from all round that hit a piece, the share that first meet a back face.
pub fn back_faces(pieces: &[[Triangles; 2]]) -> f64 {
    let mut rng = bevy_rand::prelude::WyRand::seed_from_u64(1);
    let mut cast = |piece: &Triangles| {
        let size = piece.as_flattened().iter().map(|it| it.length()).fold(0., f32::max);
        let mut point = || Vec3::new(rng.random(), rng.random(), rng.random()) * 2. - 1.;
        let (way, through) = (point().normalize(), point() / 2.);
        let hit = |triangle: &[Vec3; 3]| {
            let [a, b, c] = triangle.map(|it| it / size - through);
            let (sides, normal) = (
                [(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(to).dot(way)),
                (b - a).cross(c - a),
            );
            let is_back = sides.iter().all(|&it| it > 0.);
            // Of two faces in one place, the front one is seen.
            (is_back || sides.iter().all(|&it| it < 0.)).then(|| {
                (normal.dot(a) / normal.dot(way) + if is_back { 1e-3 } else { 0. }, is_back)
            })
        };
        piece.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| f64::from(it.1))
    };
    mean(pieces.iter().flat_map(|piece| [&piece[1]; 150]).filter_map(&mut cast))
}

fn break_mesh(app: &mut App, mesh: Mesh, count: u32, pose: Transform) -> Vec<[Triangles; 2]> {
    break_by(app, mesh, Blastable::cut(count), pose, |app, victim| {
        _ = app.trigger(Shatter::new(victim, default()))
    })
}

pub fn break_by(
    app: &mut App,
    mesh: Mesh,
    settings: Blastable,
    pose: Transform,
    hit: impl Fn(&mut App, Entity),
) -> Vec<[Triangles; 2]> {
    let (mesh, material) = (add(app, mesh), add::<StandardMaterial>(app, Color::WHITE));
    let victim = app.trigger(ClearChunks).spawn((
        settings,
        Mesh3d(mesh),
        MeshMaterial3d(material.clone()),
        pose,
    ));
    hit(app, victim);
    pieces(app.frames(1), &material)
}

/// With no indices, and so with no vertex shared.
pub fn soup(triangles: &Triangles) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, triangles.as_flattened().to_vec())
}

fn scale(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_scale(Vec3::new(x, y, z))
}

/// Each with its name, and how many times its pieces have its surface.
pub fn odd_models() -> [(&'static str, Triangles, f64); 13] {
    let (ball, cube) = (
        |pose| shape(Sphere::new(1.).mesh().ico(2).unwrap(), pose),
        |pose| shape(Cuboid::default(), pose),
    );
    let spoiled = [
        [Vec3::NAN, Vec3::X, Vec3::Y],
        [Vec3::X; 3],
        [Vec3::ZERO, Vec3::X, Vec3::X * 2.],
        [Vec3::INFINITY; 3],
    ];
    [
        ("cube", cube(default()), 1.),
        (
            "torus",
            shape(Torus::default().mesh().major_resolution(12).minor_resolution(8), default()),
            1.,
        ),
        ("open", ball(default()).into_iter().filter(|it| it[0].y < 0.6).collect(), 1.),
        ("tube", shape(Cylinder::new(0.3, 2.).mesh().without_caps(), default()), 1.),
        ("overlapping", [ball(default()), cube(Transform::from_xyz(0.9, 0.3, 0.))].concat(), 1.),
        ("hollow", [ball(default()), ball(scale(-0.8, 0.8, 0.8))].concat(), 1.),
        ("inside out", ball(scale(-1., 1., 1.)), 1.),
        ("flat", shape(Circle::new(1.), default()), 2.),
        ("thin", cube(scale(3., 0.002, 2.)), 1.),
        ("huge", ball(scale(1e6, 1e6, 1e6)), 1.),
        ("tiny", ball(scale(1e-6, 1e-6, 1e-6)), 1.),
        ("far", cube(Transform::from_xyz(1e5, 0., 0.)), 1.),
        ("spoiled", [ball(default()), spoiled.into()].concat(), 1.),
    ]
}

#[test]
fn pieces_are_solid_and_have_the_models_whole_surface() {
    let mut app = app();
    let models = odd_models();
    for ((name, model, sides), count) in
        models.iter().flat_map(|it| [1, 5, 16].map(|count| (it, count)))
    {
        let back = Transform::from_xyz(if *name == "far" { -1e5 } else { 0. }, 0., 0.);
        let pieces = break_mesh(&mut app, soup(model), count, back);
        let areas: Vec<_> = pieces.iter().map(|it| area(&it[0]) / area(model) / sides).collect();
        assert_within(areas.iter().sum(), 1., 1e-4, format_args!("{name} in {count}"));
        assert!(
            pieces.len() as u32 <= count && pieces.len() as u32 >= count - count / 8,
            "{name}: {} of {count}",
            pieces.len()
        );
        assert!(count < 16 || areas.iter().all(|&it| it < 0.3), "{name}: {areas:?}");
        assert!(back_faces(&pieces) < 1e-3, "{name} in {count}: {}", back_faces(&pieces));
    }
    assert!(
        back_faces(&break_mesh(&mut app, Cuboid::default().into(), 8, scale(-2., 1., 0.3))) < 1e-3
    );
    assert_quiet();
}

#[test]
fn heaps_of_random_triangles_break() {
    let (mut app, mut rng) = (app(), bevy_rand::prelude::WyRand::seed_from_u64(2));
    for _ in 0..150 {
        // On a coarse grid, so that they share vertices, edges and planes.
        let (steps, count, pieces) =
            (rng.random_range(1..5), rng.random_range(0..30), rng.random_range(1..20));
        let mut point = || IVec3::from([(); 3].map(|()| rng.random_range(0..=steps))).as_vec3();
        let model: Triangles = (0..count).map(|_| [point(), point(), point()]).collect();
        let outside: f64 = break_mesh(&mut app, soup(&model), pieces, default())
            .iter()
            .map(|it| area(&it[0]))
            .sum();
        assert!((0.9999 * area(&model)..=2.0001 * area(&model)).contains(&outside), "{model:?}");
        assert!(
            app.placed::<Chunk>()
                .iter()
                .all(|(at, chunk)| at.is_finite() && chunk.radius.is_finite())
        );
    }
}

/// Copies of a `shape`, at random turns, and places within `reach` of the middle.
fn heap(shape: &Triangles, copies: u32, reach: f32, rng: &mut impl rand::Rng) -> Triangles {
    let mut vector = || Vec3::new(rng.random(), rng.random(), rng.random()) * 2. - 1.;
    let mut heap = Vec::new();
    for _ in 0..copies {
        let turn = Quat::from_scaled_axis(3. * vector());
        let place = reach * vector();
        heap.extend(shape.iter().map(|corners| corners.map(|corner| turn * corner + place)));
    }
    heap
}

#[test]
fn no_heap_of_shapes_takes_ten_times_the_memory_of_a_ball_to_cut() {
    let mut app = app();
    let rng = &mut bevy_rand::prelude::WyRand::seed_from_u64(3);
    let mut bytes_a_triangle = |model: &Triangles| {
        let mut pieces = Vec::new();
        let cut = allocation_counter::measure(|| {
            pieces = break_mesh(&mut app, soup(model), 16, default())
        });
        assert!(pieces.len() >= 14);
        (cut.bytes_total as f64 / model.len() as f64, back_faces(&pieces))
    };
    let ball = |subdivisions| shape(Sphere::new(0.4).mesh().ico(subdivisions).unwrap(), default());
    let (of_ball, _) = bytes_a_triangle(&ball(9));
    let shapes = [
        ball(1),
        shape(Cuboid::new(0.05, 2., 0.05), default()),
        shape(Cuboid::new(1., 1., 0.02), default()),
        shape(Torus::new(0.4, 0.6).mesh().major_resolution(8).minor_resolution(4), default()),
    ];
    for (number, shape) in shapes.iter().enumerate() {
        for reach in [0., rng.random_range(0.1..1.), rng.random_range(1.0..3.)] {
            let (of_heap, backs) =
                bytes_a_triangle(&heap(shape, 2000 / shape.len() as u32, reach, rng));
            assert!(
                of_heap < 10. * of_ball && backs < 0.01,
                "{number} within {reach}: {of_heap}, {of_ball}, {backs}"
            );
        }
    }
}

#[test]
fn a_mesh_that_cannot_be_cut_gives_stones_with_one_warning() {
    let mut app = app();
    let mut on_gpu = Mesh::from(Cuboid::default());
    on_gpu.asset_usage = RenderAssetUsages::RENDER_WORLD;
    bevy::render::render_asset::RenderAsset::take_gpu_data(
        &mut on_gpu,
        None::<&bevy::render::mesh::RenderMesh>,
    )
    .unwrap();
    let huge =
        Mesh::from(Cuboid::default()).with_inserted_indices(Indices::U16(vec![0; 3_000_003]));
    for (mesh, cure) in [
        (on_gpu, "MAIN_WORLD"),
        (Segment3d::default().into(), "lines or points"),
        (huge, "1,000,000"),
    ] {
        let look = (
            Mesh3d(add(&mut app, mesh)),
            MeshMaterial3d(add::<StandardMaterial>(&mut app, Color::WHITE)),
        );
        app.world_mut().spawn_batch([0, 1].map(|_| (Blastable::cut(4), look.clone())));
        assert_eq!(
            app.trigger(ClearChunks).trigger(Blast::default()).frames(2).count::<With<DrawnFor>>(),
            8
        );
        assert_logged_once(cure);
    }
}

#[test]
fn copies_share_one_cut_which_is_freed_with_its_art() {
    let mut app = app();
    let (meshes, material) = (
        |app: &App| app.world().resource::<Assets<Mesh>>().len(),
        add::<StandardMaterial>(&mut app, Color::WHITE),
    );
    let before = meshes(&app);
    for size in 1..30 {
        let look = (
            Mesh3d(add(&mut app, Sphere::new(size as f32).mesh().ico(1).unwrap())),
            MeshMaterial3d(material.clone()),
        );
        let turned = |turn: u8| {
            Transform::from_rotation(Quat::from_rotation_y(turn.into()))
                .with_scale(Vec3::splat(1. + f32::from(turn)))
        };
        app.world_mut()
            .spawn_batch([0, 1, 2].map(|turn| (Blastable::cut(4), look.clone(), turned(turn))));
        app.trigger(Blast::default()).frames(1);
        assert_eq!((app.count::<With<DrawnFor>>(), meshes(&app) - before), (24, 9));
        drop(look);
        assert_eq!(meshes(app.trigger(ClearChunks).frames(5)), before);
    }
}

#[test]
fn pieces_come_to_rest_on_a_face_on_a_floor_and_on_hills() {
    for has_hills in [false, true] {
        let mut app = app();
        if has_hills {
            app.insert_resource(HeightTerrain::from_fn(
                Rect::new(-99., -99., 99., 99.),
                UVec2::splat(9),
                |_| 0.,
            ));
        }
        let look = (
            Mesh3d(add(&mut app, Torus::default())),
            MeshMaterial3d(add::<StandardMaterial>(&mut app, Color::WHITE)),
        );
        app.spawn((
            Blastable::cut(9).with_bounce(0.3, 0.5),
            look,
            Transform::from_xyz(0., 2., 0.).with_scale(Vec3::new(1., 2., 1.)),
        ));
        assert_pieces_lie_flat(app.trigger(Blast::new(Vec3::ZERO, 9.).with_speed(5.)), 3);
    }
}

#[derive(Asset, AsBindGroup, Reflect, Clone, Default)]
struct Custom {}

impl MaterialExtension for Custom {}

/// A column whose top half follows the second of two joints.
pub fn column() -> Mesh {
    let mut mesh = Cylinder::new(0.6, 3.).mesh().segments(6).build();
    let heights = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .unwrap()
        .as_float3()
        .unwrap()
        .iter()
        .map(|it| (it[1] / 2. + 0.5).clamp(0., 1.));
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_JOINT_WEIGHT,
        heights.map(|it| [1. - it, it, 0., 0.]).collect::<Vec<_>>(),
    );
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_JOINT_INDEX,
        VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; mesh.count_vertices()]),
    );
    mesh
}

/// The column under a path, as if it had been loaded. `fixtures/v3/posed.save.ron` names it.
pub fn column_as_a_file(app: &mut App) -> Handle<Mesh> {
    let handle = app.world().resource::<AssetServer>().load("column.mesh");
    while !app.world().resource::<AssetServer>().load_state(&handle).is_failed() {
        app.update();
    }
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, column()).unwrap();
    logged();
    handle
}

pub fn bent_column(studio: &mut Studio) -> impl Bundle + use<> {
    let joints = [0., 1.1]
        .map(|angle| studio.app.spawn(Transform::from_rotation(Quat::from_rotation_z(angle))))
        .into();
    (
        Mesh3d(studio.add(column())),
        SkinnedMesh {
            inverse_bindposes: studio
                .add(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; 2])),
            joints,
        },
    )
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_picture_does_not_change_at_the_break() {
    let studio = &mut Studio::with_all_features_and(MaterialPlugin::<
        ExtendedMaterial<StandardMaterial, Custom>,
    >::default());
    studio.go_3d(Transform::from_xyz(1., 2., 5.).looking_at(Vec3::ZERO, Vec3::Y));
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d));
    studio.app.spawn((
        DirectionalLight { illuminance: 2000., ..default() },
        Transform::from_xyz(2., 3., 2.).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let (texture, mut bumps, cut) =
        (studio.add(gradient(16, 16, 0)), gradient(16, 16, 255), Blastable::cut(16));
    bumps.texture_descriptor.format = TextureFormat::Rgba8Unorm;
    let bumpy = StandardMaterial { normal_map_texture: Some(studio.add(bumps)), ..texture.into() };
    let (paint, torus) = (
        MeshMaterial3d(studio.add(bumpy.clone())),
        Mesh3d(studio.add(Mesh::from(Torus::default()).with_generated_tangents().unwrap())),
    );
    let uneven =
        Transform::from_rotation(Quat::from_rotation_x(0.4)).with_scale(Vec3::new(1.8, 2.5, 1.));
    let mut cube = Mesh::from(Cuboid::default());
    cube.insert_attribute(
        Mesh::ATTRIBUTE_COLOR,
        (0..24).map(|it| [(it % 2) as f32, (it % 3) as f32 / 2., 1., 1.]).collect::<Vec<_>>(),
    );
    let cube = (
        Mesh3d(studio.add(cube)),
        MeshMaterial3d(studio.add(StandardMaterial::default())),
        Transform::from_rotation(Quat::from_rotation_z(0.6)),
    );
    assert_eq!(
        assert_same_picture(
            studio,
            "two parts",
            (cut.clone(), torus.clone(), paint.clone(), uneven, children![cube])
        ),
        16
    );
    let both_sides = MeshMaterial3d(studio.add(StandardMaterial {
        cull_mode: None,
        double_sided: true,
        ..bumpy.clone()
    }));
    assert_same_picture(
        studio,
        "mirrored",
        (cut.clone(), torus.clone(), both_sides, uneven.with_scale(Vec3::new(-2., 2., 1.))),
    );
    let column = bent_column(studio);
    assert_eq!(assert_same_picture(studio, "skinned", (cut.clone(), column, paint)), 16);
    let view = RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(99.) };
    let field = studio.app.spawn((
        Rockfield::new(0),
        view,
        Look3d::default().with_tint(Color::srgb(0.9, 0.4, 0.2)),
        BlastableRocks,
        cut.clone(),
    ));
    assert_eq!(assert_same_picture(studio, "a rock", Rock::new(field, 1.7)), 16);

    let custom = MeshMaterial3d(studio.add(ExtendedMaterial { base: bumpy, extension: Custom {} }));
    assert_same_picture(
        studio,
        "a custom material",
        (cut.with_lifetime(1.).with_fade(1.), torus, custom, uneven),
    );
    let follower =
        studio.app.find::<With<MeshMaterial3d<ExtendedMaterial<StandardMaterial, Custom>>>>()[0];
    let size = |app: &App| app.get::<GlobalTransform>(follower).scale().x;
    assert_within(
        (size(&studio.app) / size(studio.app.frames(30))).into(),
        2.,
        0.01,
        "shrinking in place of fading",
    );
    assert_quiet();
    RubbleSave::default().save(studio.app.world_mut()).unwrap();
}
