//! Art that is shown in place of the game's own. A saved game has the game's.

use bevy::{asset::UntypedAssetId, platform::collections::HashMap, prelude::*};

/// Marks an entity that the looks have put among the game's, and can make again.
#[derive(Component, Clone)]
pub struct StandIn;

/// The game's own asset, by the one that has taken its place.
#[derive(Resource, Default)]
pub struct Originals(pub HashMap<UntypedAssetId, UntypedHandle>);

impl Originals {
    /// The asset that `shown` stands in for, if it does.
    pub fn of<A: Asset>(world: &World, shown: &Handle<A>) -> Option<Handle<A>> {
        world.get_resource::<Self>()?.0.get(&shown.id().untyped())?.clone().try_typed().ok()
    }
}
