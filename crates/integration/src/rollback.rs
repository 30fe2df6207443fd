//! Runs both simulations under `bevy_ggrs`.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_ggrs::{LoadWorld, LoadWorldSystems::Mapping, RollbackEntityMap, prelude::*};
use bevy_goblyn_blast::prelude::*;
use bevy_rockfield::prelude::*;

/// Add it after `GgrsPlugin`. Every peer must insert the same `RubbleRng`.
pub fn plugin(app: &mut App) {
    let plugins = (RockfieldPlugin::new(GgrsSchedule), GoblynBlastPlugin::new(GgrsSchedule));
    plugins.visit_state(&mut RollBack(app.add_plugins(plugins.clone())));
}

struct RollBack<'a>(&'a mut App);

impl StateVisitor for RollBack<'_> {
    fn component<C: StateType>(&mut self, role: StateRole) {
        self.0
            .rollback_component_with_clone::<C>()
            .add_systems(LoadWorld, remap::<C>.in_set(Mapping));
        (role == StateRole::Marker).then(|| self.0.require_rollback::<C>());
    }

    fn resource<R: StateType + Resource>(&mut self, _: StateRole) {
        self.0
            .rollback_resource_with_clone::<R>()
            .add_systems(LoadWorld, remap::<R>.in_set(Mapping));
    }
}

/// `bevy_ggrs`'s own mapping skips the entities that it has brought back, and has some pairs the wrong way round.
fn remap<C: StateType>(map: Res<RollbackEntityMap>, alive: Query<()>, mut all: Query<&mut C>) {
    let pairs = map
        .iter()
        .filter(|(a, b)| a != b)
        .map(|(a, b)| if alive.contains(a) { (b, a) } else { (a, b) });
    let mut map: EntityHashMap<_> = pairs.collect();
    for mut it in all.iter_mut() {
        C::map_entities(it.bypass_change_detection(), &mut map);
    }
}
