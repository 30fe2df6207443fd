//! `bevy_transform_interpolation`, with 30 steps and 144 frames a second.

use bevy::ecs::entity::EntityHashMap;

use super::*;

const FRAME: f32 = 1. / 144.;

fn app() -> App {
    let mut app = app_with((TransformPlugin, rubble_integration::interpolation::plugin));
    app.insert_resource(Time::<Fixed>::from_hz(30.)).set_frame(FRAME.into());
    app
}

#[test]
fn rocks_move_smoothly_and_none_pops_into_or_out_of_view() {
    let mut app = app();
    let rocks = Rockfield::new(100)
        .with_velocity(Vec2::splat(-400.), Vec2::splat(400.))
        .with_radius(20.0..=20.0);
    let field = app.spawn(rocks.with_seed(1));
    let (mut last, mut changes) = (EntityHashMap::<Vec3>::new(), 0);
    for frame in 0..1000u16 {
        // The view moves every frame, after the fixed steps, as a camera that follows does.
        let view = screen_at(600. * FRAME * f32::from(frame));
        app.frames(1).insert(field, RockfieldView::Rect(view));
        let rocks = app.find::<With<Rock>>().into_iter();
        let now: EntityHashMap<_> =
            rocks.map(|rock| (rock, app.get::<Transform>(rock).translation)).collect();
        for (rock, at) in last.iter().chain(&now).filter(|_| frame > 20) {
            match (last.get(rock), now.get(rock)) {
                _ if !view.inflate(20.).contains(at.xy()) => {
                    changes += usize::from(!now.contains_key(rock))
                }
                (Some(&from), Some(&to)) => {
                    assert_near((to - from) / FRAME, app.get::<Drift>(*rock).velocity, 1.)
                }
                _ => panic!("a rock popped at {at} in {view:?}"),
            }
        }
        last = now;
    }
    assert!(changes > 200);
}

#[test]
fn chunks_start_at_their_victim_and_move_smoothly() {
    let mut app = app();
    app.trigger(ThrowChunks::new(
        Vec3::X * 90.,
        Blastable::new(1),
        Blast::default().with_angle_scale(3.),
    ));
    let path: Vec<_> =
        (0..80).filter_map(|_| app.frames(1).placed::<Chunk>().pop()).map(|(at, _)| at.x).collect();
    let moving = path.iter().position(|&x| x != 90.).unwrap();
    assert!((1..=6).contains(&moving) && path[moving] - 90. <= 300. * FRAME + 1e-3);
    assert!(path[moving..].windows(2).all(|pair| (pair[1] - pair[0] - 300. * FRAME).abs() < 1e-2));
}
