//! Which terrain is in use: the game's own, or the built-in ones.

use core::marker::PhantomData;

use bevy::{
    ecs::system::{ReadOnlySystemParam, SystemId, SystemParamItem, SystemState},
    prelude::*,
};

use super::{
    built_in::{BuiltIn, Usable, note_as_seen},
    changes::return_to_floor,
    flight::step,
    solids,
};
use crate::{
    model::BlastState,
    step::{Walls, fly},
    terrain::{
        law::{AnyLevel, Level, Solids, Terrain, is_behind_wall},
        model::TerrainBox,
    },
};

/// Makes the system parameter `T` the [`Terrain`], in place of tiles and hills. Add one, in any order.
///
/// `T` may read anything but chunks' `Flight` and `TerrainPath`. While it cannot be had, as when it
/// needs a missing resource, chunks hold still, with one error.
///
/// ```
/// # use bevy::{ecs::system::SystemParam, prelude::*};
/// # use bevy_goblyn_blast::prelude::*;
/// #[derive(Resource)]
/// struct Planet {
///     radius: f32,
/// }
///
/// #[derive(SystemParam)]
/// struct Surface<'w>(Res<'w, Planet>);
///
/// impl Terrain for Surface<'_> {
///     fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
///         let [start, end] = [from, to].map(|point| point.length() - self.0.radius - radius);
///         (end < 0. && end < start).then(|| TerrainHit::new(start / (start - end), to.normalize()))
///     }
/// }
///
/// App::new().insert_resource(Planet { radius: 300. }).add_plugins(TerrainPlugin::<Surface>::default());
/// ```
pub struct TerrainPlugin<T>(PhantomData<fn() -> T>);

impl<T> Default for TerrainPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: ReadOnlySystemParam + 'static> Plugin for TerrainPlugin<T>
where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<Source>() {
            error!(
                "{} replaces an earlier TerrainPlugin. To use both, make one terrain that asks each.",
                self.name()
            );
        }
        app.insert_resource(Source::of::<T>());
    }
}

/// How to use a terrain whose type only its plugin knows. As a resource, it is the game's own.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Source {
    step: fn(&mut World, bool) -> Result<(), String>,
    lend: fn(&mut World, &mut dyn FnMut(&World, &dyn Terrain)),
}

impl Source {
    fn of<T: ReadOnlySystemParam + 'static>() -> Self
    where
        for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
    {
        Self {
            step: step::<T>,
            lend: |world, borrow| {
                if let Ok(terrain) = SystemState::<T>::new(world).get(world) {
                    borrow(world, &terrain);
                }
            },
        }
    }

    fn in_use(world: &World) -> Self {
        world.get_resource().copied().unwrap_or(Self::of::<BuiltIn>())
    }
}

/// Calls `work`, with the terrain as it is at the end of the step, if it is `wanted` and there is one.
pub(crate) fn with_terrain<R>(
    world: &mut World,
    wanted: bool,
    mut work: impl FnMut(&World, Option<AnyLevel>) -> R,
) -> R {
    let mut result = None;
    if wanted && world.resource::<BlastState>().has_terrain {
        (Source::in_use(world).lend)(world, &mut |world, terrain| {
            let keeps_floor = world.resource::<BlastState>().keeps_floor;
            let level = Level::new(terrain, world.resource::<Solids>(), keeps_floor);
            result = Some(work(world, Some(level.frozen_at(1.))));
        });
    }
    result.unwrap_or_else(|| work(world, None))
}

/// The same, with its walls.
pub(crate) fn with_walls<R>(
    world: &mut World,
    wanted: bool,
    mut work: impl FnMut(Option<Walls>) -> R,
) -> R {
    with_terrain(world, wanted, |_, terrain| match terrain {
        Some(terrain) => {
            work(Some(&|source, center, radius| is_behind_wall(&terrain, source, center, radius)))
        }
        None => work(None),
    })
}

/// The systems that note a physics engine's colliders. With any, the floor does not apply.
#[derive(Resource, Default)]
pub(crate) struct Colliders(pub Vec<SystemId>);

/// Finds whether there is a terrain, and if so has the chunks flown through it. That is a command, so
/// that a game's terrain can read what it likes, and be ambiguous with none of the game's systems.
pub(crate) fn fly_in_terrain(
    mut commands: Commands,
    mut state: ResMut<BlastState>,
    usable: Res<Usable>,
    (own, colliders): (Option<Res<Source>>, Option<Res<Colliders>>),
    boxes: Query<(), With<TerrainBox>>,
) {
    let replaces_floor = own.is_some() || colliders.is_some() || *usable != default();
    let (had_terrain, had_floor) = (state.has_terrain, state.has_floor());
    if replaces_floor || !boxes.is_empty() {
        (state.has_terrain, state.keeps_floor) =
            (true, !replaces_floor && state.settings.space.has_floor());
        if state.has_floor() && !had_floor {
            commands.run_system_cached_with(return_to_floor, (true, had_floor));
        }
        let is_new = had_floor && !state.has_floor() || !had_terrain && replaces_floor;
        commands.run_system_cached_with(step_in_use, is_new);
    } else if had_terrain {
        commands.run_system_cached_with(return_to_floor, (false, had_floor));
        commands.run_system_cached(fly);
    }
}

fn step_in_use(In(is_new): In<bool>, world: &mut World, mut reported: Local<bool>) {
    let is_new = survey(world) || is_new;
    let outcome = (Source::in_use(world).step)(world, is_new);
    if let (Err(error), false) = (&outcome, core::mem::replace(&mut *reported, outcome.is_err())) {
        error!("Chunks hold still, since their terrain cannot be read: {error}");
    }
    note_as_seen(world);
}

/// Brings the solids up to date. Returns whether some have come or gone, and it is not known where.
fn survey(world: &mut World) -> bool {
    world.run_system_cached(solids::begin).ok();
    world.run_system_cached(solids::note_boxes).ok();
    for note in world.get_resource().map_or(Vec::new(), |it: &Colliders| it.0.clone()) {
        world.run_system(note).ok();
    }
    world.run_system_cached(solids::finish).unwrap_or(true)
}
