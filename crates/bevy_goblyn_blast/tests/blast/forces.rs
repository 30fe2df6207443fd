//! Drag, gravity scale, facing and the time scale.

use super::*;

const RATES: [u32; 5] = [5, 15, 60, 144, 240];

fn aimed(velocity: Vec3) -> Blast {
    Blast::default()
        .with_speed(velocity.length())
        .with_launch(Launch::Cone { direction: velocity, angle: 0. })
}

#[test]
fn drag_matches_its_formula_at_any_rate() {
    let start = Vec3::new(0., 5000., 0.);
    let velocity = Vec3::new(400., 700., -90.);
    for (drag, scale) in [(1e-6, 1.), (0.01, 1.), (0.4, 0.3), (2.5, -0.1), (60., 1.), (2.5, 0.)] {
        let k = f64::from(drag);
        let pull = Vec3::NEG_Y.as_dvec3() * 1800. * f64::from(scale);
        let coast = -(-k * 2.).exp_m1() / k;
        let moved = (velocity.as_dvec3() * coast + pull * (2. - coast) / k).as_vec3();
        let final_velocity =
            (velocity.as_dvec3() + (pull - k * velocity.as_dvec3()) * coast).as_vec3();
        for hz in RATES {
            let mut app = app_in(space(BlastSpace::YUp));
            let chunk = throw(
                &mut app,
                start,
                Blastable::new(1).with_drag(drag).with_gravity_scale(scale),
                aimed(velocity),
            )[0];
            app.set_frame(1. / f64::from(hz)).frames(2 * hz);
            assert_near(position(&app, chunk) - start, moved, 1e-4 * moved.length());
            let now = BlastSpace::YUp.to_world(app.get::<Flight>(chunk).velocity);
            assert_near(now, final_velocity, 1e-4 * final_velocity.length());
        }
    }
}

#[test]
fn with_drag_and_bounces_chunks_rest_on_the_same_spots_at_any_rate() {
    let spots = RATES.map(|hz| {
        let mut app = app();
        let chunks = throw(
            &mut app,
            Vec3::X * 90.,
            Blastable::new(100).with_drag(0.7).with_bounce(0.7, 0.9),
            blast(),
        );
        settle(app.set_frame(1. / f64::from(hz)));
        chunks.into_iter().map(|chunk| position(&app, chunk)).collect::<Vec<_>>()
    });
    for other in &spots[1..] {
        for (&slow, &fast) in spots[0].iter().zip(other) {
            assert_near(slow, fast, 0.02);
        }
    }
}

#[test]
fn a_chunk_that_rises_still_meets_the_floor_within_a_step_and_gets_a_lifetime() {
    let heights = [1, 240].map(|hz| {
        let mut app = app_in(space(BlastSpace::SideView));
        let bubble =
            Blastable::new(1).with_chunk_radius(2.).with_gravity_scale(-1.).with_bounce(0.5, 1.);
        let chunk = throw(&mut app, Vec3::Y * 12., bubble, aimed(Vec3::NEG_Y * 400.))[0];
        assert_eq!(app.get::<Chunk>(chunk).lifetime(), Some(3.));
        position(app.set_frame(1. / f64::from(hz)).frames(hz), chunk).y
    });
    // It hits at 352.1 units/s after 0.0266 s.
    assert!(heights.iter().all(|height| (height - 1026.15).abs() < 0.05), "{heights:?}");
}

#[test]
fn chunks_can_face_their_velocity_as_it_is_shown() {
    for in_space in spaces::SPACES {
        let mut app = app_in(space(in_space));
        let chunks =
            throw(&mut app, Vec3::X * 90., Blastable::new(9).with_face_velocity(true), blast());
        for frames in [0, 20] {
            app.frames(frames);
            for &chunk in &chunks {
                let way = in_space.to_world(app.get::<Flight>(chunk).velocity).normalize();
                assert_near(*app.get::<Transform>(chunk).right(), way, 1e-3);
            }
        }
    }
}

#[test]
fn a_time_scale_slows_flight_and_age_and_holds_chains() {
    let after = |scale, frames| {
        let mut app = app_in(BlastSettings::default().with_time_scale(scale));
        let chunk = throw(
            &mut app,
            Vec3::X * 90.,
            Blastable::new(1).with_lifetime(1.).with_shrink(1.),
            blast(),
        )[0];
        let pose = app.frames(frames).get::<Transform>(chunk);
        (pose, app.get::<Chunk>(chunk).age(app.world().resource()))
    };
    let (slow, slow_age) = after(0.25, 80);
    let (usual, age) = after(1., 20);
    assert_near(slow.translation, usual.translation, 0.01);
    assert_near(slow.scale, usual.scale, 1e-4);
    assert_near(Vec3::new(slow_age, age, 0.), [1. / 3., 1. / 3., 0.], 1e-5);
    assert_eq!(after(0., 20), after(1., 0));

    let mut app = app_in(BlastSettings::default().with_time_scale(0.));
    app.add_observer(|_: On<Shattered>, mut commands: Commands| {
        commands.trigger(Blast::new(Vec3::X * 900., 9.))
    });
    let next = app.spawn((at(900., 0.), Blastable::new(1)));
    shatter(&mut app, Blastable::new(1), blast());
    assert!(app.frames(5).exists(next));
    assert!(!app.insert_resource(BlastSettings::default()).frames(1).exists(next));
}

#[test]
fn spoilt_traits_never_reach_a_transform() {
    for has_terrain in [false, true] {
        let mut app = app();
        if has_terrain {
            app.init_resource::<TileTerrain>();
        }
        let chunk = throw(&mut app, Vec3::ZERO, Blastable::new(1), blast())[0];
        app.insert(chunk, ChunkTraits::default().with_drag(f32::NAN));
        assert_eq!(position(app.frames(5), chunk), Vec3::ZERO);
        assert_logged_once("`drag` of NaN");
    }
}

#[test]
fn chunks_with_traits_have_the_same_bits_in_the_fast_loop_as_out_of_it() {
    for in_space in
        [BlastSpace::TopDown, BlastSpace::SideView, BlastSpace::YUp, BlastSpace::Weightless3d]
    {
        let [fast, plain] = [false, true].map(|has_parent| {
            let mut app = app_in(space(in_space));
            let sort = |drag, gravity| {
                Blastable::new(30).with_drag(drag).with_gravity_scale(gravity).with_bounce(0.5, 0.5)
            };
            let mixed = sort(0., 0.5)
                .with_extra(sort(2., -0.3))
                .with_extra(sort(30., 0.).with_face_velocity(true));
            let chunks = throw(
                &mut app,
                Vec3::Y * 50.,
                mixed.with_extra(sort(1., 1.).with_face_velocity(true)),
                blast(),
            );
            let parent = app.spawn(Transform::default());
            for &chunk in chunks.iter().filter(|_| has_parent) {
                app.insert(chunk, ChildOf(parent));
            }
            app.frames(50);
            let mut poses: Vec<_> =
                chunks.iter().map(|&chunk| format!("{:?}", app.get::<Transform>(chunk))).collect();
            poses.sort();
            poses
        });
        assert_eq!(fast, plain);
    }
}
