//! The picture does not change at the break, whatever a model is made of. These need a Vulkan driver.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::VisibilityRange,
    light::{NotShadowCaster, NotShadowReceiver},
    mesh::{
        MeshTag, UvChannel,
        morph::{MeshMorphWeights, MorphAttributes},
    },
    pbr::Lightmap,
    render::render_resource::{Face, TextureFormat},
};

use super::{
    cutting::{add, assert_same_picture, ring},
    cutting_3d::{app, bent_column},
    studio::{Studio, difference, gradient},
    *,
};

type Model = (Mesh3d, MeshMaterial3d<StandardMaterial>);

fn lit(mut studio: Studio) -> Studio {
    studio.go_3d(Transform::from_xyz(1., 2.5, 5.).looking_at(Vec3::ZERO, Vec3::Y));
    studio.app.insert_resource(BlastSettings::default().with_space(BlastSpace::Weightless3d));
    studio.app.spawn((
        DirectionalLight { illuminance: 2000., ..default() },
        Transform::from_xyz(2., 3., 2.).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    studio
}

fn model(app: &mut App, mesh: impl Into<Mesh>, material: impl Into<StandardMaterial>) -> Model {
    (Mesh3d(add(app, mesh)), MeshMaterial3d(add(app, material)))
}

fn ball(radius: f32) -> Mesh {
    Sphere::new(radius).mesh().uv(16, 10)
}

/// A cube that its one morph target flattens and widens.
fn squashable() -> Mesh {
    let mesh = Mesh::from(Cuboid::from_length(2.));
    let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let moved = |&point: &[f32; 3]| {
        MorphAttributes::new(Vec3::from(point) * Vec3::new(0.5, -0.9, 0.), Vec3::ZERO, Vec3::ZERO)
    };
    let target = points.iter().map(moved).collect();
    mesh.with_morph_targets(target)
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn sheets_and_what_can_be_seen_through_get_no_filling() {
    let studio = &mut lit(Studio::with_all_features());
    let both_sides = StandardMaterial { cull_mode: None, double_sided: true, ..default() };
    let holes = Some(studio.add(ring(32)));
    let masked = StandardMaterial {
        base_color_texture: holes,
        alpha_mode: AlphaMode::Mask(0.5),
        ..default()
    };
    let cases: [(_, Mesh, StandardMaterial); _] = [
        (
            "a quad",
            Rectangle::new(3., 3.).into(),
            StandardMaterial { double_sided: false, ..both_sides.clone() },
        ),
        ("a two-sided quad", Rectangle::new(3., 3.).into(), both_sides.clone()),
        ("a tube", Cylinder::new(1., 2.).mesh().without_caps().into(), both_sides),
        ("a cage", Cuboid::from_length(2.).into(), masked.clone()),
        (
            "a two-sided cage",
            Cuboid::from_length(2.).into(),
            StandardMaterial { cull_mode: None, ..masked },
        ),
        (
            "a halo",
            ball(1.5),
            StandardMaterial { alpha_mode: AlphaMode::Add, ..Color::srgb(0.6, 0.2, 0.).into() },
        ),
        ("a bubble", ball(1.5), Color::srgba(1., 0., 0., 0.4).into()),
        (
            "glass",
            ball(1.5),
            StandardMaterial { specular_transmission: 0.7, ..Color::srgb(0.4, 1., 0.4).into() },
        ),
        (
            "a room",
            Cuboid::from_length(2.).into(),
            StandardMaterial { cull_mode: Some(Face::Front), ..default() },
        ),
    ];
    for (name, mesh, material) in cases {
        let model = model(&mut studio.app, mesh, material);
        assert_same_picture(studio, name, (Blastable::cut(12), model));
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn an_outline_stays_one_however_it_is_made() {
    let studio = &mut lit(Studio::with_all_features());
    let black = StandardMaterial { unlit: true, ..Color::BLACK.into() };
    let inward = ball(1.5).with_inverted_winding().unwrap();
    let hulls = [
        ("wound inward", inward.clone(), black.clone(), 1.),
        (
            "culling its front",
            ball(1.5),
            StandardMaterial { cull_mode: Some(Face::Front), ..black.clone() },
            1.,
        ),
        ("mirrored", ball(1.5), black, -1.),
    ];
    for (name, mesh, material, scale) in hulls {
        let body = model(&mut studio.app, ball(1.4), Color::srgb(1., 0.5, 0.));
        let hull =
            (model(&mut studio.app, mesh, material), Transform::from_scale(Vec3::splat(scale)));
        assert_same_picture(studio, name, (Blastable::cut(12), body, children![hull]));
    }

    let painted = |mesh: Mesh, color: LinearRgba| {
        let colors = vec![color.to_f32_array(); mesh.count_vertices()];
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    };
    let mut both = painted(ball(1.4), LinearRgba::RED);
    both.merge(&painted(inward, LinearRgba::BLACK)).unwrap();
    let both = model(&mut studio.app, both, Color::WHITE);
    assert_same_picture(studio, "in one mesh", (Blastable::cut(12), both));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn pieces_keep_the_level_of_detail_the_morph_and_the_baked_light() {
    let studio = &mut lit(Studio::with_all_features());
    let cut = Blastable::cut(12);
    let levels = [(0., 3., 1.9), (3., 9., 1.), (9., 99., 1.5)].map(|(near, far, radius)| {
        (
            model(&mut studio.app, ball(radius), Color::hsl(20. * near, 1., 0.5)),
            VisibilityRange::abrupt(near, far),
        )
    });
    let levels = Children::spawn(SpawnIter(levels.into_iter()));
    assert_eq!(
        assert_same_picture(studio, "levels", (cut.clone(), Visibility::default(), levels)),
        12
    );

    let cube = model(&mut studio.app, squashable(), Color::WHITE);
    for weight in [1., 0.4] {
        let weights = MeshMorphWeights::Value { weights: vec![weight] };
        assert_same_picture(studio, "morphed", (cut.clone(), cube.clone(), weights));
    }

    let mut mesh = ball(1.5);
    mesh.insert_attribute(
        Mesh::ATTRIBUTE_UV_1,
        mesh.attribute(Mesh::ATTRIBUTE_UV_0).unwrap().clone(),
    );
    let baked =
        model(&mut studio.app, mesh, StandardMaterial { lightmap_exposure: 2000., ..default() });
    let lightmap = Lightmap { image: studio.add(gradient(8, 8, 0)), ..default() };
    assert_same_picture(
        studio,
        "baked",
        (cut, baked, lightmap, NotShadowCaster, NotShadowReceiver, MeshTag(7)),
    );
    let meshes =
        studio.app.find::<(With<DrawnFor>, With<NotShadowCaster>, With<NotShadowReceiver>)>();
    assert_eq!(meshes.len(), 24);
    assert!(meshes.iter().all(|&mesh| studio.app.get::<MeshTag>(mesh).0 == 7));
    assert_quiet();
}

#[test]
fn a_saved_game_keeps_a_morph_and_what_its_pieces_were_cut_with() {
    let mut first = app();
    let glass = model(&mut first, squashable(), Color::srgba(1., 1., 1., 0.5));
    let victim =
        (Blastable::cut(5), glass, MeshMorphWeights::Value { weights: vec![1.] }, MeshTag(3));
    let broken = first.spawn(victim.clone());
    first.spawn(victim);
    first.trigger(Shatter::new(broken, Blast::default())).frames(1);
    let text = RubbleSave::default().save(first.world_mut()).unwrap();

    let mut app = app();
    RubbleSave::default().load(app.world_mut(), &text).unwrap();
    app.frames(2).trigger(Blast::default()).frames(2);
    let meshes = app.find::<(With<DrawnFor>, With<MeshTag>)>();
    assert_eq!(meshes.len(), 10);
    for mesh in meshes {
        let mesh = app.world().resource::<Assets<Mesh>>().get(app.get::<Mesh3d>(mesh)).unwrap();
        let points = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        assert!(points.iter().all(|point| point[1].abs() < 0.101));
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_skinned_or_morphed_model_does_not_vanish_while_pipelines_compile() {
    for is_skinned in [true, false] {
        let studio = &mut lit(Studio::with_background_compiling());
        let cube = model(&mut studio.app, squashable(), Color::WHITE);
        studio.await_pipelines();
        let blank = studio.shoot();
        let victim = studio.app.spawn((Blastable::cut(8), cube));
        if is_skinned {
            let column = bent_column(studio);
            studio.app.insert(victim, column);
        } else {
            studio.app.insert(victim, MeshMorphWeights::Value { weights: vec![0.5] });
        }
        studio.await_pipelines();
        let before = studio.shoot();
        studio.app.set_frame(0.).trigger(Shatter::new(victim, Blast::default()));
        let share = difference(&before, &studio.shoot()) / difference(&blank, &before);
        assert!(share < 0.02, "{is_skinned}: {share}");
    }
}

/// The materials of the inside faces of a ball.
fn insides(app: &mut App, mesh: Mesh, material: StandardMaterial) -> Vec<StandardMaterial> {
    let model = model(app, mesh, material);
    let outside = model.1.clone();
    app.trigger(ClearChunks).spawn((Blastable::cut(4), model));
    let meshes = app.trigger(Blast::default()).frames(2).find::<With<DrawnFor>>();
    let materials =
        meshes.into_iter().map(|mesh| app.get::<MeshMaterial3d<StandardMaterial>>(mesh));
    let assets = app.world().resource::<Assets<StandardMaterial>>();
    let insides: Vec<_> = materials
        .filter(|own| *own != outside)
        .map(|own| assets.get(&own).unwrap().clone())
        .collect();
    assert_eq!(insides.len(), 4);
    insides
}

#[test]
fn inside_faces_have_the_hue_of_the_outside() {
    let app = &mut app();
    for hex in ["#8a8580", "#707a80", "#201008"] {
        let color = LinearRgba::from(Srgba::hex(hex).unwrap());
        for inside in insides(app, ball(1.), Color::from(color).into()) {
            assert_near(
                inside.base_color.to_linear().to_vec3().normalize(),
                color.to_vec3().normalize(),
                1e-4,
            );
        }
    }

    let vertices = ball(1.).count_vertices();
    let mapped = ball(1.)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vec![[0.9, 0.]; vertices])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, vec![[0., 0.9]; vertices]);
    let second = StandardMaterial {
        base_color_channel: UvChannel::Uv1,
        ..add::<Image>(app, gradient(8, 8, 0)).into()
    };
    for inside in insides(app, mapped.clone(), second) {
        assert_near(inside.base_color.to_linear().to_vec3().normalize(), Vec3::Y, 1e-4);
    }

    let mut compressed = Image { data: Some(vec![0; 32]), ..gradient(8, 8, 0) };
    compressed.texture_descriptor.format = TextureFormat::Bc1RgbaUnormSrgb;
    let short = Image { data: Some(vec![0; 32]), ..gradient(8, 8, 0) };
    let on_gpu =
        Image { data: None, asset_usage: RenderAssetUsages::RENDER_WORLD, ..gradient(8, 8, 0) };
    for image in [compressed, short, on_gpu] {
        let texture: Handle<Image> = add(app, image);
        for inside in insides(app, mapped.clone(), texture.clone().into()) {
            assert_eq!(inside.base_color_texture.as_ref(), Some(&texture));
            assert!(
                inside.uv_transform.transform_point2(Vec2::ZERO).abs_diff_eq(Vec2::X * 0.9, 1e-4)
            );
        }
    }
    assert_quiet();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_fade_starts_from_what_the_material_showed() {
    let studio = &mut lit(Studio::with_all_features());
    let mut texture = gradient(8, 8, 200);
    for (index, pixel) in texture.data.as_mut().unwrap().chunks_mut(4).enumerate() {
        pixel[3] = if index < 32 { 40 } else { 160 };
    }
    let texture = studio.add(Image { sampler: bevy::image::ImageSampler::nearest(), ..texture });
    for alpha_mode in [AlphaMode::Opaque, AlphaMode::Mask(0.4)] {
        let base_color = Color::srgba(1., 1., 1., 0.8);
        let material =
            StandardMaterial { alpha_mode, base_color, unlit: true, ..texture.clone().into() };
        let still = Blastable::cut(4).with_outward_speed(0.0..=0.0).with_spin(0.0..=0.0);
        let model = model(&mut studio.app, Rectangle::new(3., 3.), material);
        studio.app.trigger(ClearChunks).frames(2);
        let blank = studio.shoot();
        let victim = studio.app.spawn((still.with_lifetime(10.).with_fade(10.), model));
        studio.app.trigger(Shatter::new(victim, Blast::default().with_speed(0.))).frames(2);
        let whole = studio.shoot_still();
        studio.app.frames(30);
        let fading = studio.shoot_still();
        let change =
            |a: &[u8], b: &[u8]| mean(a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))));
        let share = change(&whole, &fading) / change(&whole, &blank);
        assert!((0.01..0.1).contains(&share), "{alpha_mode:?}: {share}");
    }
}
