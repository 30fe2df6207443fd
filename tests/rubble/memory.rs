//! Allocation, size and long runs.

use allocation_counter::measure;

use super::*;

#[test]
fn a_step_where_nothing_is_born_or_dies_allocates_nothing() {
    let mut app = app_with(both());
    let still = Rockfield::new(500).with_velocity(Vec2::ZERO, Vec2::ZERO).with_refill(true);
    let field = app.spawn((still, RockfieldView::Union(vec![RockfieldView::Rect(SCREEN); 2])));
    app.spawn((Rock::new(field, 1.), Drift::new(Vec3::X)));
    for speed in [10., 1e5] {
        let victim = Blastable::new(200).with_lifetime(60.).with_shrink(60.);
        app.trigger(ThrowChunks::new(Vec3::ZERO, victim, Blast::default().with_speed(speed)));
    }
    app.frames(10);
    assert_eq!((app.count::<With<Flight>>(), app.count::<With<Resting>>()), (200, 200));
    let steps = measure(|| (0..100).for_each(|_| app.world_mut().run_schedule(PostUpdate)));
    assert_eq!(steps.count_total, 0);
}

#[test]
fn a_rock_takes_at_most_300_bytes_and_a_flying_chunk_328() {
    let mut app = app_with(both());
    app.insert_resource(BlastSettings::default().with_max_chunks(100_000)).set_frame(0.);
    app.spawn(field(100_000));
    let rock = measure(|| app.update()).bytes_current / app.count::<With<Rock>>() as i64;

    let mut app = app_with(both());
    app.insert_resource(BlastSettings::default().with_max_chunks(100_000));
    app.trigger(ThrowChunks::new(Vec3::ZERO, Blastable::new(100_000), default()));
    let chunk = measure(|| app.update()).bytes_current / app.count::<With<Flight>>() as i64;
    println!("bytes: {rock} a rock, {chunk} a chunk");
    assert!((100..=300).contains(&rock) && (100..=328).contains(&chunk));
}

#[test]
fn an_hour_of_blasts_and_roaming_keeps_entities_and_memory_flat() {
    const HZ: u32 = 10;
    let mut app = app_with(both());
    app.init_resource::<Assets<Image>>();
    app.insert_resource(BlastSettings::default().with_max_chunks(100))
        .set_frame(1. / f64::from(HZ));
    app.add_observer(|rock: On<Add, Rock>, mut commands: Commands| {
        commands.entity(rock.entity).insert(Blastable::new(6).with_bounce(0.4, 0.7));
    });
    let field = app.spawn(Rockfield::new(50).with_refill(true));
    let mut ten_minutes = |part: u32| {
        let mut most = 0;
        let bytes = measure(|| {
            for frame in part * 600 * HZ..(part + 1) * 600 * HZ {
                let time = frame as f32 / HZ as f32;
                let center = Vec2::new((time / 7.).sin(), (time / 11.).cos()) * 3000.;
                app.insert(field, RockfieldView::Rect(SCREEN.translate(center)));
                app.trigger(Blast::new(center.extend(0.), 150.).with_rethrow(true)).update();
                most = most.max(app.world().entities().count_spawned());
            }
        });
        assert_eq!(app.count::<With<Chunk>>(), 100);
        (most, bytes.bytes_current)
    };
    let (most_at_first, bytes_at_first) = ten_minutes(0);
    let later: Vec<_> = (1..6).map(ten_minutes).collect();
    assert!(
        later.iter().all(|&(most, _)| most < most_at_first * 11 / 10),
        "{most_at_first}, {later:?}"
    );
    // A leak of 4 bytes a frame would fail this.
    let grown: i64 = later.iter().map(|&(_, bytes)| bytes).sum();
    assert!(grown < 100_000, "{bytes_at_first}, {later:?}");
    assert_quiet();
}
