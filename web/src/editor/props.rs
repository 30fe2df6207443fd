//! Our own victims. `site/editor/scene.ts` has their names.

use std::{collections::HashMap, path::Path};

use bevy::prelude::*;

use super::{Folder, files::Scene};

/// The share of the view that a prop takes.
pub const SIZE: f32 = 0.3;

type Part = (Mesh3d, MeshMaterial3d<StandardMaterial>, Transform);

#[derive(Resource)]
pub struct Props {
    ship: Handle<Image>,
    /// Each is one unit tall, around its origin.
    models: HashMap<&'static str, Vec<Part>>,
}

/// A part, before its mesh and its colour are assets.
struct Shape {
    mesh: Mesh,
    color: Color,
    middle: Vec3,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build);
}

impl Props {
    /// Makes `victim` the prop that `scene` names, standing on y = 0.
    pub fn dress(&self, victim: &mut EntityCommands, scene: &Scene) {
        let size = SIZE * scene.scale;
        let pose = Transform::from_xyz(0., size / 2., 0.);
        if let Some(parts) = self.models.get(&*scene.victim) {
            let parts = Children::spawn(parts.clone());
            victim.insert((pose.with_scale(Vec3::splat(size)), Visibility::default(), parts));
        } else {
            let ship = Sprite { custom_size: Some(Vec2::splat(size)), ..self.ship.clone().into() };
            victim.insert((pose, ship));
        }
    }
}

fn build(
    mut commands: Commands,
    folder: Res<Folder>,
    server: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let all =
        [("lighthouse", lighthouse()), ("pane", pane()), ("fence", fence()), ("wall", wall())];
    let mut models = HashMap::<_, Vec<Part>>::new();
    for (name, shapes) in all {
        for Shape { mesh, color, middle } in shapes {
            let material = StandardMaterial { perceptual_roughness: 0.9, ..color.into() };
            models.entry(name).or_default().push((
                Mesh3d(meshes.add(mesh)),
                MeshMaterial3d(materials.add(material)),
                Transform::from_translation(middle),
            ));
        }
    }
    folder.insert_asset(Path::new("ours/ship.png"), include_bytes!("../../../assets/art/ship.png"));
    commands.insert_resource(Props { ship: server.load("ours/ship.png"), models });
}

fn block(size: Vec3, middle: Vec3, color: Color) -> Shape {
    Shape { mesh: Cuboid::from_size(size).into(), color, middle }
}

fn lighthouse() -> Vec<Shape> {
    let white = 0xf2ece0;
    let red = 0xd8443c;
    let dark = 0x3c4460;
    // From the ground up: each drum's lower and upper radius, height and colour.
    let drums = [
        (0.3, 0.27, 0.08, dark),
        (0.23, 0.2, 0.2, white),
        (0.2, 0.17, 0.2, red),
        (0.17, 0.14, 0.2, white),
        (0.21, 0.21, 0.04, dark),
        (0.11, 0.11, 0.13, 0xffd860),
        (0.17, 0.005, 0.15, red),
    ];
    let mut shapes = Vec::new();
    let mut bottom = -0.5;
    for (radius_bottom, radius_top, height, hex) in drums {
        let drum = ConicalFrustum { radius_top, radius_bottom, height }.mesh().resolution(12);
        shapes.push(Shape {
            mesh: drum.build().with_duplicated_vertices().with_computed_flat_normals(),
            color: Color::srgb_u32(hex),
            middle: Vec3::Y * (bottom + height / 2.),
        });
        bottom += height;
    }
    shapes
}

fn pane() -> Vec<Shape> {
    vec![block(vec3(1.1, 1., 0.012), Vec3::ZERO, Color::srgba(0.6, 0.88, 1., 0.6))]
}

fn fence() -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (x, hex) in
        [(-0.5, 0xe0b678), (-0.25, 0xd0a060), (0., 0xe8c088), (0.25, 0xd8aa6c), (0.5, 0xe0b678)]
    {
        shapes.push(block(vec3(0.2, 1., 0.04), Vec3::X * x, Color::srgb_u32(hex)));
    }
    for y in [-0.28, 0.28] {
        shapes.push(block(vec3(1.3, 0.1, 0.04), vec3(0., y, -0.04), Color::srgb_u32(0xa87840)));
    }
    shapes
}

fn wall() -> Vec<Shape> {
    const BRICK: Vec3 = vec3(0.25, 0.125, 0.12);
    const SHADES: [u32; 5] = [0xb5533c, 0x94402c, 0xcc7054, 0xa84a34, 0xd88464];

    let mut shapes = Vec::new();
    for row in 0..8 {
        let count = 6 - row % 2;
        for column in 0..count {
            let place = vec3(column as f32 - (count - 1) as f32 / 2., row as f32 - 3.5, 0.);
            let color = Color::srgb_u32(SHADES[(column + 2 * row + row / 3) % SHADES.len()]);
            shapes.push(block(BRICK, place * BRICK, color));
        }
    }
    shapes
}
