//! A scripted game that uses every feature of both simulations.

use super::*;

pub const SCREEN: Rect = Rect { min: Vec2::new(-640., -360.), max: Vec2::new(640., 360.) };

pub fn both() -> (RockfieldPlugin, GoblynBlastPlugin) {
    default()
}

pub fn field(count: u32) -> impl Bundle {
    (Rockfield::new(count), RockfieldView::Rect(SCREEN))
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Ship;

pub fn plugin(app: &mut App) {
    app.register_type::<Ship>().add_plugins(both());
    app.add_observer(|hit: On<BlastHit>, mut commands: Commands| {
        commands.trigger(Shatter::new(hit.entity, hit.blast.clone()));
    });
    app.add_observer(|event: On<Shattered>, mut commands: Commands| {
        if event.blast.owner.is_some() {
            commands.trigger(Blast::new(event.position, 60.).with_rethrow(true));
        }
    });
}

pub fn populate(app: &mut App, space: BlastSpace, rocks: u32) {
    let settings =
        BlastSettings::default().with_space(space).with_depth(1.0..=2.0).with_floor(-400.);
    app.insert_resource(RubbleRng::new(9)).insert_resource(settings.with_max_chunks(4 * rocks));
    let ship = app.spawn((Ship, Transform::default()));
    let second = RockfieldView::Rect(Rect::new(300., 0., 1300., 600.));
    app.spawn((
        Rockfield::new(rocks)
            .with_refill(true)
            .with_depth(-1.0..=0.0)
            .with_clear_zone(Vec3::ZERO, 50.),
        RockfieldView::Union(vec![RockfieldView::Rect(SCREEN), second]),
    ));
    let rain = Rockfield::from_density(1e-7).with_heading(Vec3::new(1., -3., 1.), 200.0..=400.0);
    app.spawn((
        rain.with_face_velocity(true).with_parallax(0.5),
        RockfieldView::BoxAround { entity: ship, size: Vec3::splat(400.) },
    ));
}

/// Adds walls or hills, a field whose rocks throw chunks with every flight setting, and fields with zones.
pub fn add_effects_and_terrain(app: &mut App) {
    let sparks = Blastable::new(3)
        .with_drag(2.)
        .with_gravity_scale(0.5)
        .with_face_velocity(true)
        .with_priority(1);
    let sparks = sparks.with_lifetime(2.).with_lifetime_spread(0.5).with_size_spread(0.5);
    let victim =
        Blastable::from_grid(default()).with_outward_speed(50.0..=200.0).with_bounce(0.5, 0.8);
    app.spawn((field(30), BlastableRocks, victim.with_extra(sparks)));
    let clearing = [Zone::disc(Vec3::X * 200., 150.).with_share(0.).with_edge(99.)];
    let places = Rockfield::from_density(5e-5)
        .with_zones(clearing)
        .with_any_direction(0.0..=200.0)
        .with_wind(Vec3::Y * 40.);
    let places = places
        .with_kinds([RockKind::new(3.), RockKind::new(1.).with_radius(4.0..=6.0)])
        .with_time_scale(1.5);
    for settings in [places.clone().with_persistent(true), places.with_density_transition(0.5)] {
        app.spawn((settings, RockfieldView::Rect(SCREEN), BlastableRocks));
    }
    if app.world().resource::<BlastSettings>().space == BlastSpace::YUp {
        let hills = |xz: Vec2| 90. * ops::sin(xz.x / 70.) * ops::cos(xz.y / 90.) - 300.;
        app.insert_resource(HeightTerrain::from_fn(
            Rect::new(-900., -900., 900., 900.),
            UVec2::splat(33),
            hills,
        ));
        return;
    }
    let mut tiles = TileTerrain::new(Vec2::ZERO, 40.);
    let shapes =
        [TerrainTile::Solid, TerrainTile::OneWay, TerrainTile::Slope { left: 0.25, right: 1. }];
    for x in -20..20 {
        tiles.set(IVec2::new(x, -10), TerrainTile::Solid);
        tiles.set(IVec2::new(x, x * 7 % 9), shapes[x.rem_euclid(3) as usize]);
    }
    app.insert_resource(tiles);
}

/// Adds the fields that `add_effects_and_terrain` leaves out, for `act_on_the_rest`.
pub fn add_the_rest(app: &mut App) {
    let zones = [
        Zone::ring(Vec3::ZERO, 100., 300.).with_edge(50.),
        Zone::new(ZoneShape::Box { center: Vec3::X * 400., size: Vec3::splat(200.) })
            .with_share(0.5),
    ];
    let still = Rockfield::from_density(3e-5).with_any_direction(0.0..=0.0).with_no_overlap(true);
    let still = still.with_zones(zones).with_elsewhere(0.2);
    for settings in [still.clone().with_persistent(true), still] {
        app.spawn((settings, RockfieldView::Rect(SCREEN)));
    }
    app.world_mut().resource_mut::<BlastSettings>().time_scale = 0.8;
}

/// Uses each launch, and changes the terrain, the fields and what they remember.
pub fn act_on_the_rest(app: &mut App, round: u32) {
    let source = Vec2::from_angle(round as f32).extend(0.) * 200.;
    let cone = Launch::Cone { direction: Vec3::new(1., 2., 0.5), angle: 40. };
    app.trigger(Blast::new(source, 300.).with_launch(cone));
    app.trigger(Blast::new(-source, 300.).with_launch(Launch::Radial).with_stops_at_walls(true));
    if let Some(mut tiles) = app.world_mut().get_resource_mut::<TileTerrain>() {
        tiles.set(IVec2::new(round.cast_signed() * 2 - 8, -10), TerrainTile::Empty);
    }
    for field in app.find::<With<Rockfield>>() {
        let mut settings = app.edit::<Rockfield>(field);
        settings.wind.x += 10.;
        for zone in settings.zones.iter_mut() {
            zone.set_center(zone.center() + Vec3::Y * 9.);
        }
        if settings.density_transition.is_some() {
            settings.set_density([3e-5, 6e-5][round as usize % 2]);
        }
    }
    for entity in app.find::<With<RockId>>() {
        let rock = app.get::<Rock>(entity);
        let id = app.get::<RockId>(entity);
        match (rock.variant % 16 + round) % 16 {
            0 => _ = app.trigger(DestroyRock::new(rock.field, id)),
            8 => _ = app.insert(entity, RememberedRock),
            _ => {}
        }
    }
}

/// Does what the game does in `frame`, and leaves any blast waiting.
pub fn act(app: &mut App, frame: u32) {
    let ship = app.find::<With<Ship>>()[0];
    app.edit::<Transform>(ship).translation.x += 4.;
    if frame % 10 != 1 {
        return;
    }
    for entity in app.find::<(With<Rock>, With<Drift>, Without<VictimVelocity>)>() {
        let rock = app.get::<Rock>(entity);
        let drift = app.get::<Drift>(entity);
        if app.world().get::<BlastableRocks>(rock.field).is_some() {
            app.edit::<Drift>(entity).velocity.x += f32::from(rock.variant % 5 == 0) * 90.;
            continue;
        }
        let victim = match rock.variant % 3 {
            0 => Blastable::new(3).with_bounce(0.5, 0.8).with_height(9.).with_radius(rock.radius),
            1 => Blastable::from_grid(default()).with_lifetime(1.).with_shrink(0.5).with_fade(0.3),
            _ => Blastable::new(5).with_tough(true).with_kind(2).with_keep(true),
        };
        app.insert(entity, (victim, VictimVelocity(drift.velocity), VictimFloor(-380.)));
    }
    let source = Vec2::from_angle(frame as f32).extend(0.) * 300.;
    app.trigger(Blast::new(source, 330.).with_owner(ship).with_rethrow(true));
    app.trigger(ThrowChunks::new(source, Blastable::new(2), default()));
    if frame % 30 == 21 {
        app.move_roots(Vec3::X * 8.).trigger(ShiftOrigin::new(Vec3::X * 8.));
    }
}

pub fn play(app: &mut App, frames: std::ops::Range<u32>) {
    for frame in frames {
        app.update();
        act(app, frame);
    }
}

/// Every bit of every rock and chunk, in an order that owes nothing to entities or queries.
pub fn describe(app: &mut App) -> Vec<String> {
    let world = app.world_mut();
    let mut rocks = world.query::<(&Rock, &Drift, &Transform)>();
    let mut chunks = world.query::<(&Chunk, Option<&Flight>, Option<&Resting>, &Transform)>();
    let mut lines: Vec<_> = (rocks.iter(world))
        .map(|(rock, drift, pose)| format!("{:?}", (rock.radius, rock.variant, drift, pose)))
        .chain(chunks.iter(world).map(|chunk| format!("{chunk:?}")))
        .collect();
    lines.sort();
    lines
}

/// Asserts that nothing was logged but for the floors and depths, which the script sets in every space.
#[track_caller]
pub fn assert_no_faults() {
    let is_idle = |line: &String| line.contains("`floor`") || line.contains("`depth` does nothing");
    assert_eq!(logged().into_iter().find(|line| !is_idle(line)), None);
}
