//! A tile level in the rain: crates break under a sword and a grenade, and their pieces and coins land on ledges and a lift.
//!
//! Click to lob a grenade. It needs `bevy_goblyn_blast`'s `presets` feature.

use std::time::Duration;

use bevy::{
    camera::ScalingMode,
    input::common_conditions::input_just_pressed,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    time::common_conditions::on_timer,
};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

/// `#` is a wall, `-` a platform, `/` and `\` are slopes, and `c` is a crate.
const LEVEL: [&str; 12] = [
    r"#                    #",
    r"####\                #",
    r"#####\               #",
    r"#              c     #",
    r"#  c          ccc    #",
    r"#####   ---  ######  #",
    r"###               #  #",
    r"#                 #cc#",
    r"#    ----   --    ####",
    r"#\  c           c  /##",
    r"##\ c   c    c  c /###",
    r"######################",
];
const TILE: f32 = 48.;
const SIZE: Vec2 = Vec2::new(22. * TILE, 12. * TILE);

/// The kinds of chunk. `Blastable::coins()` has kind 1.
const COIN: u32 = 1;
const GRENADE: u32 = 2;

#[derive(Component)]
struct Knight {
    /// -1 or 1.
    heading: f32,
    /// Seconds since the last swing began.
    swing: f32,
}

#[derive(Component)]
struct Sword;

#[derive(Component)]
struct Lift;

#[derive(Resource)]
struct Art {
    crate_image: Handle<Image>,
    wall_image: Handle<Image>,
    grenade: Look,
}

pub(crate) fn main() -> AppExit {
    let every = |seconds| on_timer(Duration::from_secs_f32(seconds));
    App::new()
        .add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()))
        .add_plugins((GoblynBlastPlugin::default(), RockfieldPlugin::default(), BatchPlugin))
        .insert_resource(BlastSettings::default().with_space(BlastSpace::SideView))
        .insert_resource(ClearColor(Color::srgb_u8(16, 13, 30)))
        .add_systems(Startup, (build_level, start_rain, stack_crates).chain())
        .add_systems(Update, (patrol, run_lift, stack_crates.run_if(every(9.))))
        .add_systems(
            Update,
            (drop_grenade.run_if(every(3.)), lob.run_if(input_just_pressed(MouseButton::Left))),
        )
        .add_observer(go_off)
        .run()
}

fn cells() -> impl Iterator<Item = (IVec2, char)> {
    let rows = (0..).zip(LEVEL.iter().rev());
    rows.flat_map(|(y, row)| {
        (0..).zip(row.chars()).map(move |(x, symbol)| (IVec2::new(x, y), symbol))
    })
}

fn build_level(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let mut tiles = TileTerrain::new(Vec2::ZERO, TILE);
    for (cell, symbol) in cells() {
        let tile = match symbol {
            '#' => TerrainTile::Solid,
            '-' => TerrainTile::OneWay,
            '/' => TerrainTile::Slope { left: 0., right: 1. },
            '\\' => TerrainTile::Slope { left: 1., right: 0. },
            _ => TerrainTile::Empty,
        };
        tiles.set(cell, tile);
    }
    let middle = Transform::from_translation(SIZE.extend(0.) / 2.);
    let backdrop = Sprite { custom_size: Some(SIZE), ..images.add(paint_level(&tiles)).into() };
    commands.spawn((backdrop, middle.with_translation(middle.translation.with_z(-1.))));
    commands.insert_resource(tiles);

    let scaling_mode = ScalingMode::AutoMin { min_width: SIZE.x, min_height: SIZE.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Msaa::Off, Projection::Orthographic(projection), middle));
    commands.spawn((
        Knight { heading: 1., swing: 1. },
        ChunkMagnet::new(150.).with_kind(COIN),
        Sprite::from_image(images.add(paint_rows(&KNIGHT))),
        Transform::from_xyz(5.8 * TILE, TILE + 24., 1.).with_scale(Vec3::splat(3.)),
        children![(
            Sword,
            Sprite::from_image(images.add(paint_rows(&SWORD))),
            bevy::sprite::Anchor::CENTER_LEFT
        )],
    ));
    let size = Vec2::new(2. * TILE, 12.);
    commands.spawn((
        Lift,
        Sprite::from_color(Color::srgb_u8(154, 164, 196), size),
        TerrainBox::new(size.extend(0.)),
    ));
    let grenade = Look::images([images.add(paint_rows(&BOMB))]);
    commands.insert_resource(Art {
        crate_image: images.add(paint_crate()),
        wall_image: images.add(paint_wall()),
        grenade,
    });
}

fn run_lift(time: Res<Time>, mut lift: Single<&mut Transform, With<Lift>>) {
    lift.translation = Vec3::new(10.5, 4. + 1.6 * time.elapsed_secs().sin(), 0.) * TILE;
}

fn start_rain(mut commands: Commands) {
    let rain = Rockfield::new(170)
        .with_heading(Vec3::new(-0.15, -1., 0.), 650.0..=850.0)
        .with_radius(2.0..=2.5);
    let water = Color::srgba(0.6, 0.75, 1., 0.55);
    let streak =
        Look::sparks().with_tint(water).with_size_over_life(ConstantCurve::new(Interval::UNIT, 5.));
    let splash = Blastable::new(3).with_chunk_radius(1.6).with_outward_speed(90.0..=190.0);
    let splash =
        splash.with_lifetime(0.2).with_look(Look::glow().with_tint(water)).with_tough(true);
    let sky = RockfieldView::Rect(Rect::from_corners(Vec2::ZERO, SIZE));
    commands.spawn((
        rain.with_face_velocity(true),
        sky,
        streak,
        RocksHitTerrain,
        BlastableRocks,
        splash,
    ));
}

fn stack_crates(
    mut commands: Commands,
    art: Res<Art>,
    tiles: Res<TileTerrain>,
    crates: Query<&Transform, With<Blastable>>,
) {
    let on_platform = Vec3::new(7. * TILE, 5. * TILE, 0.);
    if crates.iter().all(|standing| standing.translation != on_platform) {
        let wall =
            Sprite { custom_size: Some(Vec2::new(4., 2.) * TILE), ..art.wall_image.clone().into() };
        let bricks = Blastable::cut(60).with_chips(HeldBy::Base).with_lifetime(5.).with_fade(0.6);
        commands.spawn((wall, bricks, Transform::from_translation(on_platform)));
    }

    let coins = Blastable::coins().with_chunks(3).with_lifetime(8.).with_shrink(0.3);
    let victim = Blastable::cut(9)
        .with_emitter(ChunkEmitter::new(
            EmitWhen::Lands,
            Blastable::smoke().scaled(0.3).with_chunks(1).with_lifetime(0.6),
        ))
        .with_outward_speed(90.0..=260.0)
        .with_bounce(0.35, 0.65)
        .with_lifetime(6.)
        .with_lifetime_spread(0.3)
        .with_fade(0.6)
        .with_extra(Blastable::smoke().scaled(0.7).with_drag(12.).with_lifetime(0.8))
        .with_extra(coins);
    for (cell, _) in cells().filter(|&(_, symbol)| symbol == 'c') {
        let at = tiles.cell_rect(cell).center().extend(0.);
        if crates.iter().all(|standing| standing.translation != at) {
            let sprite =
                Sprite { custom_size: Some(Vec2::splat(TILE)), ..art.crate_image.clone().into() };
            commands.spawn((sprite, victim.clone(), Transform::from_translation(at)));
        }
    }
}

/// The knight walks to and fro, and swings at any crate in his way.
fn patrol(
    mut commands: Commands,
    time: Res<Time>,
    knight: Single<(&mut Knight, &mut Transform), Without<Sword>>,
    mut sword: Single<&mut Transform, With<Sword>>,
    crates: Query<&GlobalTransform, With<Blastable>>,
) {
    let (mut knight, mut pose) = knight.into_inner();
    let (at, ahead) = (pose.translation, Vec3::X * knight.heading);
    if knight.swing > 0.4
        && crates.iter().any(|it| it.translation().xy().distance((at + ahead * 45.).xy()) < 20.)
    {
        knight.swing = 0.;
        let swing = Launch::Cone { direction: ahead + Vec3::Y * 0.9, angle: 35. };
        commands.trigger(Blast::new(at, 70.).with_launch(swing).with_speed(640.));
        commands.trigger(ThrowChunks::at(at + ahead * 42., Blastable::sparks()));
    }
    knight.swing += time.delta_secs();
    if knight.swing > 0.3 {
        pose.translation += ahead * 130. * time.delta_secs();
    }
    if (at.x - 10.2 * TILE) * knight.heading > 6.3 * TILE {
        knight.heading *= -1.;
    }
    pose.scale.x = 3. * knight.heading;
    pose.rotation = Quat::from_rotation_z(0.06 * (at.x / 9.).sin());
    let raised = EaseFunction::CubicIn.sample_clamped(knight.swing / 0.45);
    **sword =
        Transform::from_xyz(3., -2., 0.1).with_rotation(Quat::from_rotation_z(1.5 * raised - 0.3));
}

/// A grenade is a chunk too: it bounces about until its lifetime is up.
fn throw_grenade(commands: &mut Commands, art: &Art, from: Vec3, velocity: Vec3) {
    let grenade =
        Blastable::new(1).with_kind(GRENADE).with_chunk_radius(11.).with_look(art.grenade.clone());
    let grenade = grenade.with_bounce(0.4, 0.6).with_lifetime(1.1);
    commands.trigger(ThrowChunks::at(from, grenade).with_velocity(velocity));
}

fn drop_grenade(mut commands: Commands, art: Res<Art>, mut turn: Local<usize>) {
    let speed = [360., -700., -120.][*turn % 3];
    *turn += 1;
    throw_grenade(&mut commands, &art, Vec3::new(10.5, 10.5, 0.) * TILE, Vec3::X * speed);
}

fn lob(
    mut commands: Commands,
    art: Res<Art>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    knight: Single<&Transform, With<Knight>>,
) {
    if let Some(Ok(target)) =
        window.cursor_position().map(|at| camera.0.viewport_to_world_2d(camera.1, at))
    {
        // It passes the pointer after half a second.
        let velocity = (target - knight.translation.xy()) * 2. + Vec2::Y * 450.;
        throw_grenade(&mut commands, &art, knight.translation, velocity.extend(0.));
    }
}

fn go_off(expired: On<ChunkExpired>, mut commands: Commands, chunks: Query<(&Chunk, &Transform)>) {
    if let Ok((Chunk { kind: GRENADE, .. }, pose)) = chunks.get(expired.entity) {
        let blast = Blast::new(pose.translation, 170.).with_launch(Launch::Radial).with_speed(750.);
        commands.trigger(blast.with_rethrow(true).with_stops_at_walls(true));
        commands.trigger(ThrowChunks::at(
            pose.translation.with_z(2.),
            Blastable::explosion().with_particles(true),
        ));
    }
}

// The rest stands in for image files.

const KNIGHT: [&str; 16] = [
    "   rrrr     ",
    "  rrkkkkk   ",
    " rrkwwwwsk  ",
    " r kwssssk  ",
    "   kwskkkk  ",
    "   kwssksk  ",
    "   kssssk   ",
    "  kkbbbbkk  ",
    " kwkbbybbk  ",
    " kskbyyybk  ",
    " kskbbybbk  ",
    "  kkkkkkkk  ",
    "   kbbbbbk  ",
    "   kskkksk  ",
    "   ksk ksk  ",
    "   kkkk kkk ",
];
const SWORD: [&str; 3] = ["  y              ", "yyywwwwwwwwwwwwww", "  ysssssssssssss "];
const BOMB: [&str; 8] = [
    "     yy ", "  kkky  ", " krrrrk ", "krwrrrrk", "krrrrrrk", "krrrrrrk", " krrrrk ", "  kkkk  ",
];

fn paint(size: UVec2, color: impl Fn(u32, u32) -> u32) -> Image {
    let pixels =
        (0..size.x * size.y).flat_map(|index| color(index % size.x, index / size.x).to_be_bytes());
    let size = Extent3d { width: size.x, height: size.y, ..default() };
    Image::new(
        size,
        TextureDimension::D2,
        pixels.collect(),
        TextureFormat::Rgba8UnormSrgb,
        default(),
    )
}

fn paint_rows(rows: &[&str]) -> Image {
    paint(UVec2::new(rows[0].len() as u32, rows.len() as u32), |x, y| {
        match rows[y as usize].as_bytes()[x as usize] {
            b'k' => 0x14101eff,
            b'w' => 0xf2f4ffff,
            b's' => 0x9aa4c4ff,
            b'b' => 0x3a6fd8ff,
            b'r' => 0xe0403cff,
            b'y' => 0xffd050ff,
            _ => 0,
        }
    })
}

/// Planks, in a frame with a brace.
fn paint_wall() -> Image {
    let pixel = |index: u32| {
        let row = index / 64 / 4;
        let is_mortar = index / 64 % 4 == 3 || (index + 4 * row).is_multiple_of(8);
        if is_mortar { [70, 52, 60, 255] } else { [176, 88, 70, 255] }
    };
    let mut image = Image { data: Some((0..64 * 32).flat_map(pixel).collect()), ..default() };
    image.texture_descriptor.size.width = 64;
    image.texture_descriptor.size.height = 32;
    image
}

fn paint_crate() -> Image {
    paint(UVec2::splat(16), |x, y| match (x.min(y).min(15 - x).min(15 - y), (x + y).abs_diff(15)) {
        (0, _) => 0x4a2c1eff,
        (1 | 2, _) | (_, 0 | 1) => 0xc88a4aff,
        _ if x % 3 == 0 => 0x6e4226ff,
        _ => 0x966034ff,
    })
}

/// Mossy masonry wherever the terrain is, in front of a dark wall.
fn paint_level(tiles: &TileTerrain) -> Image {
    let size = (SIZE / TILE * 16.).as_uvec2();
    let tile_at = |x: u32, up: u32| tiles.get(UVec2::new(x / 16, up / 16).as_ivec2());
    let is_wall = |x: u32, up: u32| match tile_at(x, up) {
        TerrainTile::Slope { left, right } => {
            (up % 16) as f32 / 16. < left.lerp(right, (x % 16) as f32 / 15.)
        }
        tile => tile == TerrainTile::Solid || up >= size.y,
    };
    paint(size, |x, y| {
        let (up, along) = (size.y - 1 - y, x + y / 8 % 2 * 8);
        let (is_joint, brick) =
            (y % 8 == 7 || along % 16 == 0, ((along / 16 * 7 + y / 8 * 13) % 11 % 3) as usize);
        match (is_wall(x, up), tile_at(x, up) == TerrainTile::OneWay, y % 16) {
            (true, ..) if !is_wall(x, up + 1) => 0x8fd060ff,
            (true, ..) if !is_wall(x, up + 2 + x * x % 7 / 3) => 0x4c9448ff,
            (true, ..) if is_joint => 0x3c3858ff,
            (true, ..) => [0x686488ff, 0x5e5a80ff, 0x726e92ff][brick],
            (_, true, 0) => 0xd8a868ff,
            (_, true, 1..=3) => [0x8a5a34ff, 0x4a2c1eff][usize::from(x % 16 == 15 || y % 16 == 3)],
            _ if is_joint => 0x1a162eff,
            _ => [0x221d3aff, 0x252040ff, 0x201b36ff][brick],
        }
    })
}
