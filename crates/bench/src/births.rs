//! Making and removing things in bulk, each time in a new world.

use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

use crate::{THINGS, report, scenes::*, time};

const ROUNDS: usize = 21;

fn spawn_batch<A: Component + Default, B: Component + Default>(app: &mut App) {
    app.world_mut()
        .spawn_batch((0..THINGS).map(|_| (Transform::default(), A::default(), B::default())));
}

fn despawn(app: &mut App, entities: Vec<Entity>) {
    for entity in entities {
        app.world_mut().despawn(entity);
    }
}

/// Times `work`, for each `C` that it makes or removes.
fn change<C: Component>(mut app: App, work: impl FnOnce(&mut App)) -> f64 {
    let before = count::<C>(&mut app);
    let nanos = time(1, || work(&mut app));
    let things = count::<C>(&mut app).abs_diff(before);
    assert!(things >= THINGS);
    nanos / f64::from(things)
}

fn bare_despawn<C: Component>(mut app: App) -> f64 {
    let entities = all::<C>(&mut app);
    change::<C>(app, |app| despawn(app, entities))
}

fn empty_field() -> App {
    let mut app = rock_app();
    app.world_mut().spawn(field(THINGS));
    app
}

fn full_field() -> App {
    let mut app = empty_field();
    step(&mut app);
    app
}

fn launch(app: &mut App) {
    app.world_mut().trigger(gentle_blast());
    step(app);
}

fn in_flight(lifetime: f32) -> App {
    let mut app = blast_app();
    blast_crowd(app.world_mut(), THINGS, Some(lifetime));
    step(&mut app);
    app
}

fn cull_rocks(app: &mut App) {
    let field = all::<Rockfield>(app)[0];
    app.world_mut()
        .entity_mut(field)
        .insert((Rockfield::new(0), RockfieldView::Rect(Rect::new(1e5, 0., 2e5, 1.))));
    step(app);
}

fn replace_victims() -> f64 {
    let mut app = victims(THINGS / 4, Blastable::new(4));
    let entities = all::<Blastable>(&mut app);
    change::<Chunk>(app, |app| {
        despawn(app, entities);
        spawn_batch::<Chunk, Flight>(app);
    })
}

pub fn measure() {
    use_threads(1);
    report(
        ROUNDS,
        &mut [
            ("spawn_batch of rocks", &mut || {
                change::<Rock>(rock_app(), spawn_batch::<Rock, Drift>)
            }),
            ("filling a field", &mut || change::<Rock>(empty_field(), step)),
            ("spawn_batch of chunks", &mut || {
                change::<Chunk>(blast_app(), spawn_batch::<Chunk, Flight>)
            }),
            ("launch from one victim", &mut || {
                change::<Chunk>(victims(1, Blastable::new(THINGS)), launch)
            }),
            ("despawn of victims and spawn_batch", &mut replace_victims),
            ("launch from 25,000 victims", &mut || {
                change::<Chunk>(victims(THINGS / 4, Blastable::new(4)), launch)
            }),
            ("despawn of rocks", &mut || bare_despawn::<Rock>(full_field())),
            ("rocks that leave", &mut || change::<Rock>(full_field(), cull_rocks)),
            ("despawn of chunks", &mut || bare_despawn::<Chunk>(in_flight(9.))),
            ("chunks that expire", &mut || change::<Chunk>(in_flight(0.01), step)),
            ("chunks over the budget", &mut || {
                change::<Chunk>(in_flight(9.), |app| step(app.insert_resource(slow_fall(0))))
            }),
        ],
    );
}
