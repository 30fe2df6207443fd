//! `RockQuery` and `SplitRock`.

use bevy::ecs::system::RunSystemOnce;

use super::*;

/// Each rock's place in the world, radius and field.
fn balls(app: &mut App) -> EntityHashMap<(Vec3, f32, Entity)> {
    let mut rocks =
        app.world_mut()
            .query::<(Entity, &Rock, &Transform, Option<&ChildOf>, Option<&RockPresence>)>();
    let ball = |(entity, rock, pose, child_of, presence): (
        Entity,
        &Rock,
        &Transform,
        Option<&ChildOf>,
        Option<&RockPresence>,
    )| {
        let parent = child_of.map_or(default(), |it| app.get::<Transform>(it.parent()));
        (
            entity,
            (parent * pose.translation, rock.radius * presence.map_or(1., |it| it.0), rock.field),
        )
    };
    rocks.iter(app.world()).map(ball).filter(|(_, (_, radius, _))| *radius > 0.).collect()
}

#[test]
fn searches_agree_with_a_plain_one_with_parents_parallax_wind_orbits_and_zones() {
    for flat in [true, false] {
        let mut app = app();
        let seen = move |vector: Vec3| if flat { vector.with_z(0.) } else { vector };
        let view = |x: f32| match flat {
            true => RockfieldView::Rect(screen_at(Vec2::X * x)),
            false => RockfieldView::Box { center: Vec3::X * x, size: SCREEN.extend(300.) },
        };
        let small = scrolling(700).with_radius(1.0..=9.0);
        let fields = [
            app.spawn((small.clone().with_parallax(0.5).with_wind(Vec3::Y * 400.), view(0.))),
            app.spawn((
                small
                    .with_seed(8)
                    .with_zones([Zone::disc(Vec3::ZERO, 200.).with_share(0.).with_edge(200.)]),
                view(0.),
                Orbit::new(Vec3::X * 99., 1.),
            )),
        ];
        app.spawn((Rock::new(fields[0], 120.), Transform::from_xyz(300., 100., 0.)));
        let parent = app
            .frames(1)
            .spawn(Transform::from_xyz(5., 9., 0.).with_rotation(Quat::from_rotation_z(0.1)));
        for rock in app.find::<With<Rock>>().into_iter().step_by(5) {
            app.insert(rock, ChildOf(parent));
        }
        let before = balls(app.frames(5));
        let now = balls(app.insert(fields[0], view(30.)).frames(1));

        let check = move |rocks: RockQuery| {
            let mut hits = 0;
            for index in (0..300u16).map(f32::from) {
                let from = Vec3::new(
                    ops::sin(index * 1.7) * 420.,
                    ops::sin(index * 2.9) * 220.,
                    ops::sin(index) * 60.,
                );
                let to = from + Vec2::from_angle(index).extend(0.1) * (index % 5.) * 20.;
                let radius = index % 4. * 3.;
                let gap = |&rock: &Entity| seen(now[&rock].0 - from).length() - now[&rock].1;
                let mut near: Vec<_> = now.keys().copied().collect();
                near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
                assert_eq!(rocks.nearest(from), near.first().copied());
                assert_eq!(
                    rocks.in_field(fields[1]).nearest(from),
                    near.iter().copied().find(|rock| now[rock].2 == fields[1])
                );
                assert!(
                    rocks
                        .within(from, 9. * radius)
                        .eq(near.iter().copied().take_while(|rock| gap(rock) <= 9. * radius))
                );

                let touches = |rock: &Entity, share: f32| {
                    let (end, size, _) = now[rock];
                    before.get(rock).is_some_and(|it| {
                        seen(it.0.lerp(end, share) - from.lerp(to, share)).length() <= size + radius
                    })
                };
                near.retain(|rock| gap(rock) < 130.);
                let plain = (0..=500u16)
                    .map(|step| f32::from(step) / 500.)
                    .find(|&share| near.iter().any(|rock| touches(rock, share)));
                let hit =
                    rocks.cast(from, to, radius).filter(|hit| before.contains_key(&hit.entity));
                if let (Some(plain), Some(hit)) = (plain, hit) {
                    assert!(
                        (plain - hit.fraction).abs() < 0.003
                            && (plain == 0.) == (hit.fraction == 0.),
                        "{plain} {hit:?}"
                    );
                    hits += 1;
                } else {
                    // Rocks that came in this step have no known start.
                    assert!(
                        hit.is_none()
                            && (plain.is_none() || rocks.cast(from, to, radius).is_some()),
                        "{plain:?} {hit:?}"
                    );
                }
            }
            hits
        };
        assert!(app.world_mut().run_system_once(check).unwrap() > 30);
    }
}

#[test]
fn a_search_sees_each_run_anew_and_survives_bad_input() {
    let (mut app, field) = app_and_field(Rockfield::from_density(0.));
    let find = app.register_system(|In(at): In<Vec3>, rocks: RockQuery| {
        (rocks.nearest(at), rocks.cast(at, -at, 0.).map(|hit| hit.entity))
    });
    let finds = |app: &mut App, at| app.world_mut().run_system_with(find, at).unwrap();
    assert_eq!(finds(&mut app, Vec3::X), (None, None));
    let rock = app.spawn(Rock::new(field, 2.));
    app.spawn((Rock::new(field, f32::NAN), Transform::from_translation(Vec3::NAN)));
    assert_eq!(finds(&mut app, Vec3::X * 1e5), (Some(rock), Some(rock)));
    assert_eq!([Vec3::NAN, Vec3::INFINITY].map(|at| finds(&mut app, at)), [(None, None); 2]);
    assert_logged_once("RockQuery");
}

#[test]
fn parts_keep_the_kind_the_measure_and_the_momentum_and_start_inside() {
    for (parts, axes) in [2, 3, 7, 40].into_iter().flat_map(|parts| [(parts, 2), (parts, 3)]) {
        let (mut app, field) = app_and_field(Rockfield::from_density(0.).with_persistent(true));
        if axes == 3 {
            app.insert(field, RockfieldView::Box { center: Vec3::ZERO, size: Vec3::splat(900.) })
                .update();
        }
        let at = Vec3::new(40., 10., 0.);
        let velocity = Vec3::new(7., -3., 0.);
        let rock = app.spawn((
            Rock::new(field, 30.).with_kind(2),
            Drift::new(velocity),
            Transform::from_translation(at),
        ));
        app.trigger(SplitRock::new(rock, parts))
            .trigger(SplitRock::new(rock, parts))
            .world_mut()
            .flush();
        let rocks = app.placed::<Rock>();
        let drifts = app.placed::<Drift>();
        assert!(
            !app.exists(rock)
                && rocks.len() == parts as usize
                && app.count::<With<RememberedRock>>() == rocks.len()
        );
        assert!(
            rocks
                .iter()
                .all(|(own, rock)| rock.kind == 2 && own.distance(at) + rock.radius < 30.001)
        );
        assert_within(
            rocks.iter().map(|(_, rock)| f64::from(rock.radius).powi(axes)).sum(),
            30f64.powi(axes),
            1e-5,
            "measure",
        );
        assert_near(
            drifts.iter().map(|(_, it)| it.velocity).sum::<Vec3>() / parts as f32,
            velocity,
            1e-3,
        );
        assert!(drifts.iter().all(|(_, it)| (it.velocity.distance(velocity) - 30.).abs() < 1e-3));
        assert_quiet();
    }
}

#[test]
fn a_bad_split_loses_nothing() {
    let (mut app, field) = app_and_field(Rockfield::from_density(0.));
    let rock = app.spawn(Rock::new(field, 9.));
    let requests = [
        (SplitRock::new(rock, 0), "parts"),
        (SplitRock::new(rock, u32::MAX), "parts"),
        (SplitRock::new(rock, 2).with_speed(f32::NAN), "speed"),
        (SplitRock::new(field, 2), "no rock"),
    ];
    for (request, cause) in requests {
        assert_eq!(app.trigger(request).frames(1).find::<With<Rock>>(), [rock]);
        assert_logged_once(cause);
    }
}

#[test]
fn a_split_that_would_pass_the_fields_limit_is_refused() {
    let (mut app, field) = app_and_field(Rockfield::from_density(0.));
    let other = app.spawn(Rockfield::from_density(0.));
    let rocks = [field, field, other].map(|field| app.spawn(Rock::new(field, 9.)));
    app.world_mut().spawn_batch((4..Rockfield::MAX_ROCKS).map(|_| Rock::new(field, 1.)));
    for rock in rocks {
        app.trigger(SplitRock::new(rock, 3));
    }
    assert_eq!(rocks.map(|rock| app.exists(rock)), [false, true, false]);
    assert_logged_once("limit of 2,000,000");
}
