//! Which terrain is in use: the game's own, or the built-in ones.

use core::marker::PhantomData;

use bevy::{
    ecs::system::{ReadOnlySystemParam, SystemParam, SystemParamItem, SystemState},
    prelude::*,
};

use super::{
    motion::fly,
    terrain::{return_to_floor, step},
};
use crate::{
    law::{Both, Terrain, TerrainChange, TerrainHit},
    model::{BlastState, HeightTerrain, TileTerrain},
};

/// Makes the system parameter `T` the [`Terrain`], in place of the built-in ones. Add one, in any order.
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
pub(super) struct Source {
    step: fn(&mut World, bool) -> Result<(), String>,
    lend: fn(&mut World, &mut dyn FnMut(&dyn Terrain)),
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
                    borrow(&terrain);
                }
            },
        }
    }

    fn in_use(world: &World) -> Self {
        world.get_resource().copied().unwrap_or(Self::of::<BuiltIn>())
    }
}

/// Calls `work`, with the terrain if one is `wanted` and there is one.
pub(super) fn with_terrain<R>(
    world: &mut World,
    wanted: bool,
    mut work: impl FnMut(Option<&dyn Terrain>) -> R,
) -> R {
    let mut result = None;
    if wanted && world.resource::<BlastState>().has_terrain {
        (Source::in_use(world).lend)(world, &mut |terrain| result = Some(work(Some(terrain))));
    }
    result.unwrap_or_else(|| work(None))
}

/// Whether each built-in terrain is there and can be used.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub(super) struct Usable {
    tiles: bool,
    heights: bool,
}

#[derive(SystemParam)]
struct BuiltIn<'w> {
    tiles: Option<Res<'w, TileTerrain>>,
    heights: Option<Res<'w, HeightTerrain>>,
    usable: Res<'w, Usable>,
}

impl BuiltIn<'_> {
    #[inline]
    fn both(&self) -> Both<'_, TileTerrain, HeightTerrain> {
        Both(
            self.tiles.as_deref().filter(|_| self.usable.tiles),
            self.heights.as_deref().filter(|_| self.usable.heights),
        )
    }
}

impl Terrain for BuiltIn<'_> {
    #[inline]
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<TerrainHit> {
        self.both().sweep(from, to, radius)
    }

    fn push_out(&self, center: Vec3, radius: f32) -> Option<Vec3> {
        self.both().push_out(center, radius)
    }

    #[inline]
    fn is_empty_within(&self, min: Vec3, max: Vec3) -> bool {
        self.both().is_empty_within(min, max)
    }

    fn bottom(&self) -> f32 {
        self.both().bottom()
    }

    fn change(&self) -> TerrainChange {
        if self.usable.is_changed() || self.heights.as_ref().is_some_and(Res::is_changed) {
            return TerrainChange::Everywhere;
        }
        self.tiles.as_ref().map_or(TerrainChange::Nowhere, |tiles| tiles.change())
    }
}

/// Finds whether there is a terrain, and if so has the chunks flown through it. That is a command, so
/// that a game's terrain can read what it likes, and be ambiguous with none of the game's systems.
pub(super) fn fly_in_terrain(
    mut commands: Commands,
    mut state: ResMut<BlastState>,
    mut usable: ResMut<Usable>,
    (own, tiles, heights): (
        Option<Res<Source>>,
        Option<Res<TileTerrain>>,
        Option<Res<HeightTerrain>>,
    ),
    mut reported: Local<[bool; 2]>,
) {
    let space = state.settings.space;
    let problems = [
        tiles.map(|tiles| {
            tiles.validate().err().map(|error| format!("TileTerrain ignored: {error}"))
        }),
        heights.map(|heights| match heights.validate() {
            Err(error) => Some(format!("HeightTerrain ignored: {error}")),
            Ok(()) => space.is_flat().then(|| {
                format!("HeightTerrain ignored: it is 3D, but BlastSettings' `space` is {space:?}")
            }),
        }),
    ];
    for (problem, reported) in problems.iter().zip(&mut *reported) {
        let problem = problem.as_ref().and_then(Option::as_ref);
        if let (Some(problem), false) = (problem, core::mem::replace(reported, problem.is_some())) {
            error!("{problem}");
        }
    }
    let [tiles, heights] = problems.map(|problem| problem == Some(None));
    usable.set_if_neq(Usable { tiles, heights });

    if own.is_some() || tiles || heights {
        commands
            .run_system_cached_with(step_in_use, !core::mem::replace(&mut state.has_terrain, true));
    } else if state.has_terrain {
        commands.run_system_cached(return_to_floor);
        commands.run_system_cached(fly);
    }
}

fn step_in_use(In(is_new): In<bool>, world: &mut World, mut reported: Local<bool>) {
    let outcome = (Source::in_use(world).step)(world, is_new);
    if let (Err(error), false) = (&outcome, core::mem::replace(&mut *reported, outcome.is_err())) {
        error!("Chunks hold still, since their terrain cannot be read: {error}");
    }
    if let Some(mut tiles) = world.get_resource_mut::<TileTerrain>() {
        tiles.bypass_change_detection().forget_edits();
    }
}
