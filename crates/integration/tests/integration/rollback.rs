//! `bevy_ggrs`.

use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::camera::visibility::VisibilityClass;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount, prelude::*};

use super::*;

type Config = GgrsConfig<u8>;

fn checksum<T: std::fmt::Debug>(value: &T) -> u64 {
    let mut hasher = DefaultHasher::new();
    format!("{value:?}").hash(&mut hasher);
    hasher.finish()
}

fn no_input(mut commands: Commands, players: Res<LocalPlayers>) {
    commands.insert_resource(LocalInputs::<Config>(
        players.0.iter().map(|&player| (player, 0)).collect(),
    ));
}

fn play(
    mut commands: Commands,
    frame: Res<RollbackFrameCount>,
    mut views: Query<&mut RockfieldView>,
    rocks: Query<(Entity, &Rock), Without<Blastable>>,
) {
    let x = frame.0 as f32 * 6.;
    for mut view in views.iter_mut() {
        *view = RockfieldView::Rect(screen_at(x));
    }
    for (entity, rock) in &rocks {
        let victim = Blastable::new(3).with_bounce(0.4, 0.7).with_radius(rock.radius);
        commands.entity(entity).insert(if rock.variant % 2 == 0 {
            victim
        } else {
            victim.with_lifetime(0.9).with_shrink(0.3)
        });
    }
    if frame.0 % 23 == 0 {
        commands.trigger(Blast::new(Vec3::X * (x + 300.), 300.).with_rethrow(true));
    }
}

/// An app that rolls back seven frames in every frame.
fn rolling_back() -> App {
    let session =
        SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(7);
    let session =
        session.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap();
    let mut app = new_app();
    app.add_plugins((
        MinimalPlugins,
        GgrsPlugin::<Config>::default(),
        rubble_integration::rollback::plugin,
    ))
    .insert_resource(Session::SyncTest(session))
    .add_systems(ReadInputs, no_input);
    app
}

/// Whether a sync test stays in sync, and how many victims it shatters.
fn sync_test(frames: i32, sabotage: impl Fn(&mut App)) -> (bool, usize) {
    let mut app = rolling_back();
    app.insert_resource(BlastSettings::default().with_max_chunks(20))
        .add_systems(GgrsSchedule, play.before(RockfieldSystems))
        .checksum_component::<Transform>(checksum)
        .checksum_component::<Drift>(checksum)
        .checksum_component::<Chunk>(checksum)
        .checksum_component::<Flight>(checksum)
        .checksum_resource::<RubbleRng>(checksum)
        // A chain reaction leaves a blast waiting from one frame to the next.
        .add_observer(|event: On<Shattered>, mut commands: Commands| {
            commands.trigger(Blast::new(event.position, 40.))
        });
    sabotage(&mut app);
    let mismatches = app.record::<SyncTestMismatch>();
    let shattered = app.record::<Shattered>();
    app.spawn(Rockfield::new(15).with_refill(true));
    app.spawn(Rockfield::new(5).with_parallax(0.5));
    app.start();
    while app.world().resource::<RollbackFrameCount>().0 < frames {
        app.update();
        if !mismatches().is_empty() {
            return (false, shattered().len());
        }
    }
    (true, shattered().len())
}

#[test]
fn two_thousand_frames_of_rollback_stay_in_sync() {
    let (in_sync, shattered) = sync_test(2000, |_| {});
    assert!(in_sync && shattered > 500, "{in_sync}, {shattered}");
    assert_quiet();
}

#[test]
fn the_sync_test_notices_state_that_is_not_rolled_back() {
    let nudge = |mut calls: Local<f32>, mut drifts: Query<&mut Drift>| {
        *calls += 1.;
        for mut drift in drifts.iter_mut() {
            drift.velocity.y = *calls;
        }
    };
    assert!(!sync_test(50, |app| _ = app.add_systems(GgrsSchedule, nudge.after(BlastSystems))).0);
}

#[test]
fn tiles_that_come_and_go_and_rocks_as_victims_stay_in_sync() {
    let dig = |frame: Res<RollbackFrameCount>, mut tiles: ResMut<TileTerrain>| {
        let cell = IVec2::new(frame.0 / 5 + frame.0 * 7 % 23, frame.0 * 5 % 13 - 6);
        tiles.set(cell, if frame.0 % 3 == 0 { TerrainTile::Empty } else { TerrainTile::Solid });
        tiles.set(IVec2::new(frame.0 / 2 - 20, -8), TerrainTile::Solid);
    };
    let (in_sync, shattered) = sync_test(400, |app| {
        let sparks = Blastable::new(2).with_drag(2.).with_face_velocity(true).with_priority(-1);
        app.spawn((
            Rockfield::new(10),
            BlastableRocks,
            Blastable::new(3).with_bounce(0.5, 0.5).with_extra(sparks),
        ));
        app.insert_resource(
            BlastSettings::default().with_space(BlastSpace::SideView).with_max_chunks(90),
        )
        .init_resource::<TileTerrain>()
        .add_systems(GgrsSchedule, dig.before(play));
    });
    assert!(in_sync && shattered > 100, "{in_sync}, {shattered}");
    assert_quiet();
}

#[test]
fn a_persistent_field_with_zones_pushes_and_losses_stays_in_sync() {
    let push = |frame: Res<RollbackFrameCount>,
                mut rocks: Query<(&Rock, &mut Drift), With<RockId>>| {
        for (_, mut drift) in
            rocks.iter_mut().filter(|(rock, _)| rock.variant % 200 == frame.0 as u32)
        {
            drift.velocity.y += 300.;
        }
    };
    let (in_sync, shattered) = sync_test(300, |app| {
        let belt = Rockfield::from_density(3e-5)
            .with_zones([Zone::disc(Vec3::X * 900., 300.).with_share(0.2)]);
        app.spawn(belt.clone().with_persistent(true));
        app.spawn(belt);
        app.add_systems(GgrsSchedule, push.before(play))
            .checksum_component::<RockPresence>(checksum)
            .checksum_component::<RockId>(checksum);
    });
    assert!(in_sync && shattered > 100, "{in_sync}, {shattered}");
    assert_quiet();
}

/// Every sprite that is shown, as text.
fn picture(app: &mut App) -> Vec<String> {
    let world = app.world_mut();
    let mut sprites = world.query::<(&Sprite, &Transform, &Visibility, &VisibilityClass)>();
    let line =
        |(sprite, pose, visible, classes): (&Sprite, &Transform, &Visibility, &VisibilityClass)| {
            let Sprite { image, color, custom_size, rect, .. } = sprite;
            format!(
                "{:?}",
                (image.id(), color.to_linear(), custom_size, rect, pose, visible, classes.len())
            )
        };
    let mut lines: Vec<_> = sprites.iter(world).map(line).collect();
    lines.sort();
    lines
}

#[test]
fn rolling_back_past_a_fields_despawn_and_a_blast_brings_back_the_same_picture() {
    /// Each pass over frame 30 despawns the fields, and hits the victim, only if the game is told to.
    #[derive(Resource)]
    struct Doomed(bool);

    let play = |mut commands: Commands,
                frame: Res<RollbackFrameCount>,
                doomed: Res<Doomed>,
                fields: Query<Entity, With<Rockfield>>| {
        if frame.0 == 12 || frame.0 == 30 && doomed.0 {
            commands.trigger(Blast::new(Vec3::X * frame.0 as f32 * 100., 50.).with_seed(1));
        }
        if frame.0 == 30 && doomed.0 {
            for field in fields.iter() {
                commands.entity(field).despawn();
            }
        }
    };
    let [calm, rolled_back] = [false, true].map(|is_doomed| {
        let mut app = rolling_back();
        app.init_resource::<Assets<Image>>()
            .insert_resource(Doomed(is_doomed))
            .add_systems(GgrsSchedule, play.before(RockfieldSystems));
        let kinds = [RockKind::new(1.), RockKind::new(1.).with_look(Look::coins())];
        let view = RockfieldView::Rect(screen_at(0.));
        app.spawn((
            Rockfield::new(15).with_kinds(kinds),
            view.clone(),
            Look::glow().with_tint(LinearRgba::RED),
        ));
        app.spawn((Rockfield::new(5), view, Visibility::Hidden));
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(Image::default());
        let puff = Blastable::new(3).with_lifetime(2.).with_fade(2.).with_look(Look::smoke());
        for x in [1200., 3000.] {
            app.spawn((
                Sprite::from(image.clone()),
                Transform::from_xyz(x, 0., 0.),
                Blastable::from_grid(default()).with_extra(puff.clone()),
            ));
        }
        let run_to = |app: &mut App, frame| {
            while app.world().resource::<RollbackFrameCount>().0 < frame {
                app.update();
            }
        };
        run_to(app.start(), 10);
        let flashed =
            app.find::<With<Rock>>().into_iter().min_by_key(|&rock| app.get::<Rock>(rock).variant);
        let variant = app.get::<Rock>(flashed.unwrap()).variant;
        let flash = move |frame: Res<RollbackFrameCount>, mut rocks: Query<(&Rock, &mut Piece)>| {
            for (_, mut piece) in
                rocks.iter_mut().filter(|(rock, _)| rock.variant == variant && frame.0 == 20)
            {
                piece.tint = LinearRgba::GREEN;
            }
        };
        run_to(app.add_systems(GgrsSchedule, flash.after(BlastSystems)), 32);
        assert_eq!(app.count::<With<Rock>>() == 0, is_doomed);
        run_to(app.insert_resource(Doomed(false)), 33);
        picture(&mut app)
    });
    assert!(calm.len() > 30);
    assert_eq!(calm, rolled_back);
}

#[test]
fn lifts_riders_orbits_and_rain_stay_in_sync() {
    let level = |app: &mut App| {
        let run = |frame: Res<RollbackFrameCount>,
                   lifts: Query<(&mut Transform, &mut TerrainBox)>| {
            for (mut pose, mut lift) in lifts {
                // It goes, stops, and is put back.
                pose.translation += Vec3::new(6., 0.5, 0.) * f32::from(frame.0 % 40 < 30);
                if frame.0 % 90 == 0 {
                    pose.translation.y = -100.;
                    *lift = TerrainBox::new(lift.size);
                }
            }
        };
        app.insert_resource(
            BlastSettings::default().with_space(BlastSpace::SideView).with_floor(-300.),
        )
        .add_systems(GgrsSchedule, run.before(play))
        .checksum_component::<Resting>(checksum);
        app.spawn((
            TerrainBox::new(Vec3::new(900., 10., 0.)),
            Transform::from_xyz(300., -100., 0.),
            Rollback,
        ));
        app.spawn((Rockfield::new(4), Orbit::new(Vec3::Y * 900., 0.3)));
        let rain = Rockfield::new(4).with_heading(Vec3::NEG_Y, 300.0..=400.0);
        app.spawn((rain, RocksHitTerrain, BlastableRocks, Blastable::new(1)));
    };
    let (in_sync, shattered) = sync_test(400, level);
    assert!(in_sync && shattered > 200, "{in_sync}, {shattered}");
}
