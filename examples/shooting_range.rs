//! Things that break where they are hit. Click to shoot, drag across the melons to slice them, and press Space for new
//! targets. Until the first click, it plays itself.
//!
//! It needs the `pbr` and `presets` features: run it with `--features pbr`.

use bevy::{core_pipeline::tonemapping::Tonemapping, ecs::system::SystemParam, prelude::*};
use bevy_goblyn_blast::prelude::*;

/// The kind of chunk that can be sliced again.
const MELON: u32 = 1;
/// The seconds after which the show starts again.
const ROUND: f32 = 8.;

/// When the show shoots, and at what point of the plane that the targets stand in.
const SHOTS: [(f32, Vec2); 14] = [
    (0.5, vec2(-3.6, 1.9)),
    (0.8, vec2(-2.5, 1.5)),
    (1.2, vec2(-0.35, 2.1)),
    (1.8, vec2(1.05, 0.9)),
    (2.0, vec2(1.75, 0.7)),
    (2.5, vec2(3., 0.5)),
    (3.0, vec2(4., 0.6)),
    (3.9, vec2(-4.3, 0.7)),
    (4.0, vec2(-3.9, 0.7)),
    (4.1, vec2(-3.5, 0.7)),
    (4.2, vec2(-3.1, 0.7)),
    (4.3, vec2(-2.7, 0.7)),
    (4.4, vec2(-2.3, 0.7)),
    (4.5, vec2(-1.9, 0.7)),
];

#[derive(Component)]
struct Target;

#[derive(Component)]
struct Melon;

/// Where the button went down, once the player has taken over.
#[derive(Resource)]
struct Grip(Vec2);

pub(crate) fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, GoblynBlastPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.66, 0.8, 0.93)))
        .insert_resource(GlobalAmbientLight { brightness: 600., ..default() })
        .add_systems(Startup, (build_range, set_targets))
        .add_systems(
            Update,
            (
                aim,
                fit_view,
                play_show.run_if(not(resource_exists::<Grip>)),
                set_targets
                    .run_if(bevy::input::common_conditions::input_just_pressed(KeyCode::Space)),
            ),
        )
        .add_observer(keep_melons_sliceable)
        .run()
}

#[derive(SystemParam)]
struct Workshop<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
}

impl Workshop<'_> {
    fn make(
        &mut self,
        mesh: impl Into<Mesh>,
        material: impl Into<StandardMaterial>,
    ) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
        let material = StandardMaterial { perceptual_roughness: 0.8, ..material.into() };
        (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.materials.add(material)))
    }

    /// A texture of 256 by 256 pixels.
    fn paint(&mut self, color_at: impl Fn(u32, u32) -> u32) -> Handle<Image> {
        let pixels = (0..256 * 256)
            .flat_map(|index| (color_at(index % 256, index / 256) << 8 | 255).to_be_bytes());
        let mut image = Image { data: Some(pixels.collect()), ..default() };
        image.texture_descriptor.size.width = 256;
        image.texture_descriptor.size.height = 256;
        self.images.add(image)
    }
}

fn bricks(x: u32, y: u32) -> u32 {
    let along = x + y / 16 % 2 * 16;
    let shades = [0xb5533c, 0xa5452f, 0xc2634a];
    if y % 16 < 2 || along % 32 < 2 {
        0xd8cfc0
    } else {
        shades[(along / 32 * 7 + y / 16 * 5) as usize % 3]
    }
}

fn staves(x: u32, y: u32) -> u32 {
    if y / 16 == 3 || y / 16 == 12 { 0x4a505c } else { [0xa06a38, 0x8f5c2e][x as usize / 16 % 2] }
}

fn rind(x: u32, _: u32) -> u32 {
    [0x2f7d32, 0x8bc34a][x as usize / 12 % 2]
}

fn set_targets(mut commands: Commands, mut workshop: Workshop, old: Query<Entity, With<Target>>) {
    commands.trigger(ClearChunks);
    for target in &old {
        commands.entity(target).try_despawn();
    }
    let mut set = |art: (Mesh3d, MeshMaterial3d<StandardMaterial>), x, y, settings: Blastable| {
        commands.spawn((Target, art, Transform::from_xyz(x, y, 0.), settings));
    };

    let bricks = workshop.paint(bricks);
    let wall = workshop.make(Cuboid::new(2.8, 2.6, 0.24), bricks);
    let dust = Blastable::smoke().scaled(0.006).with_particles(true);
    set(wall, -3.1, 1.3, Blastable::cut(120).with_chips(HeldBy::Base).with_extra(dust));

    let pane = workshop.make(Cuboid::new(1.4, 1.6, 0.02), Color::srgba(0.55, 0.85, 1., 0.55));
    set(pane, -0.55, 1.8, Blastable::cut(48).with_pattern(CutPattern::Impact));

    let plank = workshop.make(Cuboid::new(0.28, 1.5, 0.06), Color::srgb_u32(0xe0b678));
    for x in [0.7, 1.05, 1.4, 1.75, 2.1] {
        set(plank.clone(), x, 0.75, Blastable::cut(9).with_pattern(CutPattern::Splinters));
    }

    let staves = workshop.paint(staves);
    let barrel = workshop.make(Cylinder::new(0.42, 1.1), staves);
    for x in [3., 4.] {
        set(
            barrel.clone(),
            x,
            0.55,
            Blastable::cut(14).with_hollow(true).with_pattern(CutPattern::Splinters),
        );
    }

    let rind = workshop.paint(rind);
    let melon = workshop.make(Sphere::new(0.36).mesh().uv(24, 12), rind);
    for x in [2.4, 3.3, 4.2] {
        commands.spawn((
            Target,
            Melon,
            melon.clone(),
            Transform::from_xyz(x, 2.3, 0.),
            melon_settings(),
        ));
    }
}

fn melon_settings() -> Blastable {
    Blastable::cut(10)
        .with_kind(MELON)
        .with_look(Look::default().with_inside(Color::srgb_u32(0xff4d5e)))
}

fn keep_melons_sliceable(add: On<Add, Chunk>, chunks: Query<&Chunk>, mut commands: Commands) {
    if chunks.get(add.entity).is_ok_and(|chunk| chunk.kind == MELON && chunk.radius > 0.05) {
        commands.entity(add.entity).insert((Melon, melon_settings()));
    }
}

fn build_range(mut commands: Commands, mut workshop: Workshop) {
    commands
        .spawn(workshop.make(Plane3d::new(Vec3::Y, Vec2::splat(200.)), Color::srgb_u32(0x7c9c5a)));
    // The window's frame, and the melons' shelf.
    for (x, y, z, width, height) in [
        (-1.3, 1.35, 0., 0.1, 2.7),
        (0.2, 1.35, 0., 0.1, 2.7),
        (-0.55, 2.65, 0., 1.4, 0.1),
        (-0.55, 0.95, 0., 1.4, 0.1),
        (3.3, 1.9, -0.15, 2.8, 0.08),
        (4.65, 0.93, -0.15, 0.1, 1.86),
    ] {
        let beam = workshop.make(Cuboid::new(width, height, 0.14), Color::srgb_u32(0xf2efe8));
        commands.spawn((beam, Transform::from_xyz(x, y, z)));
    }
    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 1.3, Vec3::Y);
    commands.spawn((
        DirectionalLight { illuminance: 5000., shadow_maps_enabled: true, ..default() },
        from(5., 9., 8.),
    ));
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, from(0.3, 2.8, 7.8)));
}

/// The targets are all near the plane at z = 0, so a shot needs no ray cast.
fn shoot(commands: &mut Commands, at: Vec2) {
    let bullet = Blast::new(at.extend(-0.05), 0.14).with_launch(Launch::Radial);
    commands.trigger(bullet.with_speed(3.).with_falloff(0.7));
}

type Melons<'w, 's> = Query<'w, 's, (Entity, &'static Transform), With<Melon>>;

/// Slices the melons between the ends of a swipe, by the plane through those and the `eye`.
fn swipe(commands: &mut Commands, melons: &Melons, eye: Vec3, ends: [Vec2; 2]) {
    let [from, to] = ends.map(|end| end.extend(0.));
    for (melon, pose) in melons {
        if pose.translation.distance(from.midpoint(to)) < from.distance(to) / 2. {
            commands.trigger(Slice::new(melon, from, (from - eye).cross(to - eye)).with_speed(1.6));
        }
    }
}

fn aim(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    grip: Option<Res<Grip>>,
    melons: Melons,
) {
    let (camera, pose) = *camera;
    let ray =
        window.cursor_position().and_then(|cursor| camera.viewport_to_world(pose, cursor).ok());
    let Some(at) =
        ray.and_then(|ray| ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Vec3::Z)))
    else {
        return;
    };
    let mut start = grip.map_or(at.xy(), |grip| grip.0);
    if buttons.just_pressed(MouseButton::Left) {
        start = at.xy();
        commands.insert_resource(Grip(start));
    }
    if buttons.just_released(MouseButton::Left) {
        match start.distance(at.xy()) {
            ..0.3 => shoot(&mut commands, at.xy()),
            _ => swipe(&mut commands, &melons, pose.translation(), [start, at.xy()]),
        }
    }
}

fn play_show(
    mut commands: Commands,
    time: Res<Time>,
    eye: Single<&Transform, With<Camera>>,
    melons: Melons,
) {
    let now = time.elapsed_secs() % ROUND;
    let is_due = |second: f32| (now - time.delta_secs()..now).contains(&second);
    for (_, at) in SHOTS.into_iter().filter(|&(second, _)| is_due(second)) {
        shoot(&mut commands, at);
    }
    if is_due(3.4) {
        swipe(&mut commands, &melons, eye.translation, [vec2(1.8, 2.15), vec2(4.8, 2.5)]);
    }
    if is_due(0.) && time.elapsed_secs() > 1. {
        commands.run_system_cached(set_targets);
    }
}

/// A tall window sees as far to each side as a wide one.
fn fit_view(window: Single<&Window>, mut projection: Single<&mut Projection>) {
    if let Projection::Perspective(lens) = &mut **projection {
        lens.fov = 2. * (0.66 * (window.height() / window.width()).max(0.5)).atan();
    }
}
