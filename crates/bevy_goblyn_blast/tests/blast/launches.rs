//! Radial and cone launches, and chunks' own speeds, sizes and lifetimes.

use std::f32::consts::PI;

use super::*;

const HIGH: Vec3 = Vec3::new(0., 500., 0.);

/// The ground-frame velocities of 4,000 chunks.
fn velocities(in_space: BlastSpace, at: Vec3, chunks: Blastable, blast: Blast) -> Vec<Vec3> {
    let mut app = app_in(space(in_space));
    let mut chunks = chunks;
    chunks.chunks = 4000;
    let chunks = throw(&mut app, at, chunks, blast);
    chunks.into_iter().map(|chunk| app.get::<Flight>(chunk).velocity).collect()
}

/// The Kolmogorov-Smirnov test, at one chance in a thousand, for numbers from `low` to `high`.
#[track_caller]
fn assert_uniform(values: impl Iterator<Item = f32>, low: f32, high: f32) {
    let mut shares: Vec<_> = values.map(|value| f32::inverse_lerp(low, high, value)).collect();
    shares.sort_by(f32::total_cmp);
    let count = shares.len() as f32;
    let worst = shares
        .iter()
        .enumerate()
        .map(|(index, share)| (share - index as f32 / count).abs())
        .fold(0., f32::max);
    assert!(
        worst < 1.95 / count.sqrt() && shares[0] > -1e-3 && shares[shares.len() - 1] < 1.001,
        "{worst}"
    );
}

#[test]
fn a_radial_burst_is_round_in_every_space() {
    for in_space in spaces::SPACES {
        let blast =
            Blast::new(HIGH, 0.).with_speed(600.).with_launch(Launch::Radial).with_min_angle(30.);
        let all = velocities(in_space, HIGH, default(), blast);
        assert!(all.iter().all(|velocity| (velocity.length() - 600.).abs() < 0.01));
        let turn = |velocity: &Vec3| {
            if in_space == BlastSpace::SideView { velocity.xz() } else { velocity.xy() }.to_angle()
        };
        assert_uniform(all.iter().map(turn), -PI, PI);
        match in_space {
            BlastSpace::TopDown => {
                assert!(all.iter().all(|velocity| (velocity.z - 300.).abs() < 0.01))
            }
            BlastSpace::YUp | BlastSpace::Weightless3d => {
                assert_uniform(all.iter().map(|it| it.z), -600., 600.)
            }
            _ => {}
        }
    }
}

#[test]
fn a_radial_blast_pushes_straight_away_downward_too_and_its_jitter_is_round() {
    let blast = Blast::new(HIGH + Vec3::new(-30., 40., 0.), 99.).with_launch(Launch::Radial);
    let all = velocities(BlastSpace::SideView, HIGH, default(), blast);
    assert_near(all[0], [360., 0., -480.], 0.01);
    assert_uniform(
        all[1..].iter().map(|velocity| (*velocity - all[0]).length_squared()),
        0.,
        120. * 120.,
    );
}

#[test]
fn a_cone_sends_chunks_at_its_speed_evenly_within_its_angle() {
    let cone = |direction| {
        Blast::new(HIGH, 9.).with_speed(600.).with_launch(Launch::Cone { direction, angle: 25. })
    };
    for in_space in spaces::SPACES {
        let is_3d = matches!(in_space, BlastSpace::YUp | BlastSpace::Weightless3d);
        let axis = Vec3::new(-2., -1., if is_3d { 2. } else { 0. }).normalize();
        let all = velocities(in_space, HIGH, default(), cone(axis * 7.));
        assert!(all.iter().all(|velocity| (velocity.length() - 600.).abs() < 0.01));
        let ways = all
            .iter()
            .map(|&it| if in_space == BlastSpace::TopDown { it } else { in_space.to_world(it) });
        if is_3d {
            assert_uniform(
                ways.clone().map(|way| way.dot(axis) / 600.),
                25f32.to_radians().cos(),
                1.,
            );
            let (a, b) = axis.any_orthonormal_pair();
            assert_uniform(ways.map(|way| way.dot(a).atan2(way.dot(b))), -PI, PI);
        } else {
            assert_uniform(ways.map(|way| axis.xy().angle_to(way.xy()).to_degrees()), -25., 25.);
        }
    }
}

#[test]
fn a_cone_reaches_only_what_is_within_its_angle() {
    let mut app = app();
    let places = [
        (90., 40., 0.),
        (0., 0., 0.),
        (90., 44., 0.),
        (90., 50., 8.),
        (-90., 0., 8.),
        (110., 0., 0.),
    ];
    let victims =
        places.map(|(x, y, radius)| app.spawn((at(x, y), Blastable::new(1).with_radius(radius))));
    app.trigger(
        Blast::new(Vec3::ZERO, 100.).with_launch(Launch::Cone { direction: Vec3::X, angle: 25. }),
    )
    .update();
    assert_eq!(victims.map(|victim| app.exists(victim)), [false, false, true, false, true, true]);
}

#[test]
fn outward_speed_is_uniform_and_only_upward_from_the_ground() {
    let (chunks, still) =
        (Blastable::new(0).with_outward_speed(80.0..=200.0), Blast::default().with_speed(0.));
    for (at, lowest) in [(HIGH, -1.), (Vec3::ZERO, 0.)] {
        let all = velocities(BlastSpace::YUp, at, chunks.clone(), still.clone());
        assert_uniform(all.iter().map(|velocity| velocity.length()), 80., 200.);
        assert_uniform(all.iter().map(|velocity| velocity.normalize().z), lowest, 1.);
    }
}

#[test]
fn a_cut_piece_flies_out_through_its_own_place() {
    for in_space in [BlastSpace::SideView, BlastSpace::Weightless2d, BlastSpace::TopDown] {
        let mut app = app_in(space(in_space));
        let grid = ChunkGrid::new(2, 2, Vec2::new(60., 80.)).with_anchor(Vec2::new(0., -0.5));
        let pieces = throw(
            &mut app,
            HIGH,
            Blastable::from_grid(grid).with_outward_speed(50.0..=50.0),
            Blast::default().with_speed(0.),
        );
        for (piece, way) in pieces.into_iter().zip([
            [-30., 40., 0.],
            [30., 40., 0.],
            [-30., -40., 0.],
            [30., -40., 0.],
        ]) {
            assert_near(in_space.to_world(app.get::<Flight>(piece).velocity), way, 0.01);
        }
    }
}

#[test]
fn lifetimes_and_sizes_are_spread_evenly() {
    let mut app = app();
    let victim = Blastable::new(2000)
        .with_lifetime(2.)
        .with_lifetime_spread(0.5)
        .with_chunk_radius(10.)
        .with_size_spread(0.8);
    throw(&mut app, HIGH, victim, blast());
    let chunks = app.placed::<Chunk>();
    assert_uniform(chunks.iter().map(|(_, chunk)| chunk.lifetime().unwrap()), 1., 2.);
    assert_uniform(chunks.iter().map(|(_, chunk)| chunk.radius), 2., 10.);
    assert_within(app.frames(90).count::<With<Chunk>>() as f64, 1000., 0.08, "chunks after 1.5 s");
}

#[test]
fn bad_and_clashing_settings_are_named() {
    let cone = |direction, angle| blast().with_launch(Launch::Cone { direction, angle }).validate();
    let one = || Blastable::new(1);
    let mut tough_extra = one().with_extra(one()).with_extra(one());
    tough_extra.extras[1].tough = true;
    let cases = [
        (cone(Vec3::ZERO, 5.), "`launch.direction` is (0.0, 0.0, 0.0)"),
        (cone(Vec3::X, 181.), "`launch.angle` is 181.0"),
        (one().with_drag(-1.).validate(), "`drag` is -1.0"),
        (one().with_priority(i32::MIN).validate(), "`priority` is -2147483648"),
        (
            Blastable::from_grid(default()).with_size_spread(0.5).validate(),
            "`size_spread` is 0.5, but must be 0 with a `cut` or a `grid`",
        ),
        (tough_extra.validate(), "`tough` is true in number 2 of the `extras`"),
        (BlastSettings::default().with_time_scale(-1.).validate(), "`time_scale` is -1.0"),
    ];
    for (outcome, text) in cases {
        assert!(outcome.as_ref().unwrap_err().to_string().starts_with(text), "{outcome:?}");
    }
}
