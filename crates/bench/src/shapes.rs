//! Awkward worlds, each against an easy twin with the same amount of work to do.

use core::convert::identity;

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use crate::{THINGS, report, scenes::*, time};

const ROUNDS: usize = 11;

/// Twelve of `chunk` a step, among `resting` chunks.
fn trickle(resting: u32, budget: u32, chunk: Blastable) -> impl FnMut() -> f64 {
    const STEPS: u32 = 1000;
    let mut app = blast_app();
    blast_crowd(app.world_mut(), resting, None);
    step(&mut app);
    slam(app.world_mut());
    step(&mut app);
    app.insert_resource(BlastSettings::default().with_max_chunks(budget));
    move || {
        // A mean over many steps, so that the occasional pass over all chunks is counted.
        time(STEPS, || {
            for _ in 0..STEPS {
                app.world_mut().trigger(ThrowChunks::new(Vec3::ZERO, chunk.clone(), default()));
                step(&mut app);
            }
        })
    }
}

/// A step of a world that has run for five minutes, for each of its rocks.
fn rocks(fields: u32, views: u32, with: fn(Rockfield) -> Rockfield) -> impl FnMut() -> f64 {
    let mut app = rock_app();
    let size = VIEW / (views as f32).sqrt();
    let view = |index: u32| {
        let center = UVec2::new(index % 10, index / 10).as_vec2() * size * 2.;
        RockfieldView::Rect(Rect::from_center_size(center, size))
    };
    for seed in 0..fields {
        let field = with(Rockfield::new(THINGS / fields / views).with_seed(seed.into()));
        app.world_mut().spawn((field, RockfieldView::Union((0..views).map(view).collect())));
    }
    age(&mut app, step);
    move || {
        step(&mut app);
        time(8 * count::<Rock>(&mut app), || (0..8).for_each(|_| step(&mut app)))
    }
}

fn clearing() -> Zone {
    Zone::disc(Vec3::ZERO, 1000.).with_share(0.).with_edge(300.)
}

/// A step like that of [`rocks`], for a field of about `target` rocks. For a few, it gives the whole step.
fn places(target: u32, persistent: bool, has_zone: bool) -> impl FnMut() -> f64 {
    let mut app = rock_app();
    let size = if target < THINGS { VIEW / 10. } else { VIEW };
    let zones = has_zone.then(clearing);
    let field = Rockfield::from_density(target as f32 / size.element_product()).with_seed(1);
    let view = RockfieldView::Rect(Rect::from_center_size(Vec2::ZERO, size));
    app.world_mut().spawn((field.with_persistent(persistent).with_zones(zones), view));
    age(&mut app, step);
    move || {
        step(&mut app);
        let (steps, things) =
            if target < THINGS { (1000, 1) } else { (8, count::<Rock>(&mut app)) };
        time(steps * things, || (0..steps).for_each(|_| step(&mut app)))
    }
}

fn throws(from_one_point: bool) -> f64 {
    let mut app = blast_app();
    time(1000, || {
        for index in 0..1000 {
            let at = if from_one_point { Vec3::ZERO } else { spread(index).translation };
            let blast = gentle_blast().with_speed(spread(index).translation.x.abs());
            app.world_mut().trigger(ThrowChunks::new(at, Blastable::new(1), blast));
        }
        step(&mut app);
    })
}

/// Small blasts among tough victims, and perhaps one more, whose mask spares them all.
fn small_blasts(odd_one: Option<Blast>) -> impl FnMut() -> f64 {
    let mut app = victims(THINGS, Blastable::new(1).with_tough(true).with_groups(1));
    move || {
        time(THINGS, || {
            let small = (0..1000).map(|index| Blast::new(spread(index * 97).translation, 10.));
            let odd = odd_one.clone().map(|blast| blast.with_mask(2));
            small.chain(odd).for_each(|blast| app.world_mut().trigger(blast));
            step(&mut app);
        })
    }
}

fn kill(share_a_parent: bool) -> f64 {
    let mut app = victims(THINGS, Blastable::new(1));
    if share_a_parent {
        let victims = all::<Blastable>(&mut app);
        app.world_mut().spawn(Transform::default()).add_children(&victims);
    }
    app.world_mut().trigger(gentle_blast());
    time(THINGS, || step(&mut app))
}

pub fn measure() {
    use_threads(1);
    let (plain, brief) = (Blastable::new(12), Blastable::new(12).with_lifetime(0.5));
    let spare = BlastSettings::MAX_CHUNKS;
    let refilled = |field: Rockfield| field.with_refill(true);
    let zoned = |field: Rockfield| field.with_zones([clearing()]);
    report(
        ROUNDS,
        &mut [
            ("a full budget of 1M", &mut trickle(1_000_000, 1_000_000, plain.clone())),
            ("a full budget of 10,000", &mut trickle(10_000, 10_000, plain)),
            ("short lives among 1M", &mut trickle(1_000_000, spare, brief.clone())),
            ("short lives among 10,000", &mut trickle(10_000, spare, brief.clone())),
            ("fading among 1M", &mut trickle(1_000_000, spare, brief.clone().with_fade(0.5))),
            ("fading among 10,000", &mut trickle(10_000, spare, brief.with_fade(0.5))),
            ("one field", &mut rocks(1, 1, identity)),
            ("1,000 fields", &mut rocks(1000, 1, identity)),
            ("one field with refill", &mut rocks(1, 1, refilled)),
            ("1,000 fields with refill", &mut rocks(1000, 1, refilled)),
            ("3 fields", &mut rocks(3, 1, identity)),
            ("3 fields with a zone", &mut rocks(3, 1, zoned)),
            ("100 fields with a zone", &mut rocks(100, 1, zoned)),
            ("4 views", &mut rocks(1, 4, identity)),
            ("100 views", &mut rocks(1, 100, identity)),
            ("a persistent field", &mut places(THINGS, true, false)),
            ("a persistent field with a zone", &mut places(THINGS, true, true)),
            ("one field with a zone", &mut places(THINGS, false, true)),
            ("a whole step of 40 persistent rocks", &mut places(40, true, false)),
            ("a whole step of 40 rocks", &mut places(40, false, false)),
            ("1,000 throws from one point", &mut || throws(true)),
            ("1,000 throws apart", &mut || throws(false)),
            ("small blasts", &mut small_blasts(None)),
            ("small blasts and a huge one", &mut small_blasts(Some(Blast::new(Vec3::ZERO, 1e5)))),
            (
                "small blasts and a far one",
                &mut small_blasts(Some(Blast::new(Vec3::splat(1e7), 10.))),
            ),
            ("victims with one parent", &mut || kill(true)),
            ("victims with none", &mut || kill(false)),
        ],
    );
}
