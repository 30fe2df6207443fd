//! How emitters, boxes and magnets follow an entity that the game moves.

use bevy::ecs::{entity_disabling::Disabled, schedule::ScheduleLabel};

use super::*;

/// Moves along x at this speed.
#[derive(Component)]
struct Driven {
    speed: f32,
    /// After the last two fixed ticks.
    places: [f32; 2],
}

fn driven(speed: f32) -> Driven {
    Driven { speed, places: [0.; 2] }
}

#[derive(Clone, Copy, Debug)]
enum MovedIn {
    Update,
    FixedUpdate,
    FixedUpdateAndEased,
}

fn drive(time: Res<Time>, mut things: Query<(&mut Driven, &mut Transform)>) {
    for (mut driven, mut pose) in &mut things {
        driven.places = [driven.places[1], driven.places[1] + driven.speed * time.delta_secs()];
        pose.translation.x = driven.places[1];
    }
}

fn ease(time: Res<Time<Fixed>>, mut things: Query<(&Driven, &mut Transform)>) {
    for (Driven { places: [from, to], .. }, mut pose) in &mut things {
        pose.translation.x = from.lerp(*to, time.overstep_fraction());
    }
}

/// Runs `test` for each way of moving, in each schedule of the plugin's, at several frame rates.
fn in_every_game(test: impl Fn(App, u32, &str)) {
    for moved in [MovedIn::Update, MovedIn::FixedUpdate, MovedIn::FixedUpdateAndEased] {
        for schedule in [PostUpdate.intern(), FixedPostUpdate.intern()] {
            for hertz in [30, 60, 144] {
                let mut app = app_with(GoblynBlastPlugin::new(schedule));
                app.insert_resource(space(BlastSpace::Weightless2d))
                    .set_frame(1. / f64::from(hertz));
                match moved {
                    MovedIn::Update => app.add_systems(Update, drive),
                    MovedIn::FixedUpdate => app.add_systems(FixedUpdate, drive),
                    MovedIn::FixedUpdateAndEased => {
                        app.add_systems(FixedUpdate, drive).add_systems(Update, ease)
                    }
                };
                test(app, hertz, &format!("{moved:?}, {schedule:?}, {hertz} Hz"));
            }
        }
    }
}

fn puff() -> Blastable {
    Blastable::new(1).with_chunk_radius(1.).with_lifetime(99.)
}

#[test]
fn puffs_inherit_a_ships_speed_however_it_is_moved() {
    in_every_game(|mut app, hertz, game| {
        let exhaust = ChunkEmitter::new(EmitWhen::Every(0.005), puff()).with_inherit_velocity(1.);
        let ship = app.spawn((driven(300.), Transform::default(), children![exhaust]));
        let speeds_from_now = |app: &mut App| -> Vec<f32> {
            app.frames(hertz / 10).trigger(ClearChunks).frames(hertz);
            app.placed::<Flight>().iter().map(|(_, flight)| flight.velocity.x).collect()
        };
        let speeds = speeds_from_now(&mut app);
        assert!(speeds.len() > 190, "{game}");
        for speed in speeds {
            assert_within(speed.into(), 300., 0.05, game);
        }
        app.edit::<Driven>(ship).speed = 0.;
        assert!(speeds_from_now(&mut app).iter().all(|&speed| speed == 0.), "{game}");
    });
}

#[test]
fn a_box_knocks_a_chunk_by_its_own_speed_however_it_is_moved() {
    in_every_game(|mut app, hertz, game| {
        app.spawn((driven(100.), TerrainBox::new(Vec3::splat(20.))));
        app.trigger(ThrowChunks::at(Vec3::X * 60., puff().with_bounce(0.5, 1.))).frames(hertz);
        assert_within(app.placed::<Flight>()[0].1.velocity.x.into(), 150., 0.05, game);
    });
}

/// A trail and a magnet at the origin, and a coin in each 200 units to the right of them.
fn player_and_coins() -> (App, Entity) {
    let mut app = app_in(space(BlastSpace::SideView));
    for place in 1..20 {
        app.trigger(ThrowChunks::at(Vec3::X * 200. * place as f32, puff().with_kind(1)));
    }
    let trail = ChunkEmitter::new(EmitWhen::Moved(8.), puff());
    let player = app.spawn((trail, ChunkMagnet::new(100.).with_kind(1)));
    app.frames(60);
    (app, player)
}

/// How many puffs there are, and how many coins.
fn puffs_and_coins(app: &mut App) -> [usize; 2] {
    let chunks = app.frames(60).placed::<Chunk>();
    [0, 1].map(|kind| chunks.iter().filter(|(_, chunk)| chunk.kind == kind).count())
}

#[test]
fn what_has_jumped_leaves_no_trail_and_collects_nothing_on_the_way() {
    type Jump = fn(&mut App, Entity) -> Entity;
    let jumps: [Jump; 4] = [
        |app, player| app.world_mut().entity_mut(player).clone_and_spawn(),
        |app, player| {
            app.insert(player, ChunkEmitter::new(EmitWhen::Moved(8.), puff()));
            player
        },
        |app, player| {
            app.insert(player, Disabled)
                .frames(1)
                .world_mut()
                .entity_mut(player)
                .remove::<Disabled>();
            player
        },
        |app, player| {
            app.set_frame(0.);
            player
        },
    ];
    for jump in jumps {
        // The shorter way is one that a magnet would sweep.
        for distance in [4000., 900.] {
            let (mut app, player) = player_and_coins();
            let jumper = jump(&mut app, player);
            app.edit::<Transform>(jumper).translation = Vec3::new(distance, 0., 0.);
            app.edit::<ChunkMagnet>(jumper).radius = 95.;
            app.frames(1).set_frame(1. / 60.);
            assert_eq!(puffs_and_coins(&mut app), [0, 19], "{distance}");
        }
    }
}

#[test]
fn a_magnet_sweeps_up_to_ten_times_its_reach_and_jumps_further() {
    for (distance, coins) in [(950., 14), (5000., 19)] {
        let (mut app, player) = player_and_coins();
        app.edit::<Transform>(player).translation.x = distance;
        assert_eq!(puffs_and_coins(&mut app)[1], coins);
    }
}
