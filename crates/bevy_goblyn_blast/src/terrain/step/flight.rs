//! Hands the terrain in use to the mover: the built-in ones, or the game's own.

use core::marker::PhantomData;

use bevy::{
    ecs::system::{
        ReadOnlySystemParam, StaticSystemParam, SystemParamItem, SystemParamValidationError,
        SystemState,
    },
    prelude::*,
};

use super::level::{GameTerrain, Usable, UseTerrain};
use crate::{
    step::motion::Flights,
    terrain::{
        law::{Terrain, TerrainChange},
        model::{HeightTerrain, TileTerrain},
    },
};

/// Makes the system parameter `T` the [`Terrain`], in place of tiles and hills. Add one, in any
/// order.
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
        if app.world().contains_resource::<GameTerrain>() {
            error!(
                "{} replaces an earlier TerrainPlugin. To use both, make one terrain that asks each.",
                self.name()
            );
        }
        app.insert_resource(GameTerrain(&Self(PhantomData)));
    }
}

impl<T: ReadOnlySystemParam + 'static> UseTerrain for TerrainPlugin<T>
where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    fn fly(&self, world: &mut World) {
        world.run_system_cached(fly_in::<T>).ok();
    }

    fn lend(&self, world: &mut World, borrow: &mut dyn FnMut(&World, &dyn Terrain)) {
        if let Ok(terrain) = SystemState::<T>::new(world).get(world) {
            borrow(world, &terrain);
        }
    }
}

fn fly_in<T: ReadOnlySystemParam>(
    mut flights: Flights,
    terrain: Result<StaticSystemParam<T>, SystemParamValidationError>,
    mut was_missing: Local<bool>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    match &terrain {
        Ok(terrain) => flights.fly([Some(&**terrain), None], terrain.change()),
        Err(error) if !*was_missing => {
            error!("Chunks hold still, since their terrain cannot be read: {error}")
        }
        Err(_) => {}
    }
    *was_missing = terrain.is_err();
}

/// It flies them in a command, so that the terrain can read what it likes and be ambiguous with
/// none of the game's systems.
pub(crate) fn fly_in_games_own(mut commands: Commands, terrain: Option<Res<GameTerrain>>) {
    if let Some(&terrain) = terrain.as_deref() {
        commands.queue(move |world: &mut World| terrain.fly(world));
    }
}

pub(crate) fn fly_in_built_in(
    mut flights: Flights,
    usable: Res<Usable>,
    tiles: Option<Res<TileTerrain>>,
    heights: Option<Res<HeightTerrain>>,
) {
    flights.fly(usable.terrains(tiles.as_deref(), heights.as_deref()), TerrainChange::Nowhere);
}
