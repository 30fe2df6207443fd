//! What is left of a victim that chips.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::Shared;

/// What is left of a victim with [`chips`](crate::Blastable::chips). It is added at the first loss,
/// and changes at each. Remove it, and the victim is whole again. It is not `Remains`, which are
/// pictures of chunks that have expired.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_goblyn_blast::prelude::*;
/// fn give_way(walls: Query<(Entity, &Remainder), Changed<Remainder>>, mut commands: Commands) {
///     for (wall, _) in walls.iter().filter(|(_, remainder)| remainder.share() < 0.4) {
///         commands.trigger(Shatter::new(wall, Blast::default().with_speed(0.)));
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub struct Remainder {
    #[entities]
    pub(crate) parts: Vec<PinnedPart>,
    /// By their numbers in the cut.
    pub(crate) pieces: Vec<StandingPiece>,
}

/// One of a victim's parts, as it was cut at the first loss. Later cuts must give the same pieces.
#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct PinnedPart {
    /// The entity that draws it, or the first that does.
    #[entities]
    pub entity: Entity,
    /// Only looks read it.
    pub cut: Shared,
}

impl Default for PinnedPart {
    fn default() -> Self {
        Self { entity: Entity::PLACEHOLDER, cut: default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct StandingPiece {
    /// In the victim's frame. A piece that has gone has none.
    pub outline: Vec<Vec3>,
    /// Whether it is of the base or the rim.
    pub is_held: bool,
}

impl Remainder {
    /// The share of its pieces that are left, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.outlines().count() as f32 / self.pieces.len().max(1) as f32
    }

    /// The corners of the convex outline of each piece that is left, in the victim's own frame:
    /// enough for a compound collider. A part that moves within the victim is where it was at the
    /// last loss.
    pub fn outlines(&self) -> impl Iterator<Item = &[Vec3]> {
        self.pieces.iter().map(|piece| &piece.outline[..]).filter(|outline| !outline.is_empty())
    }

    /// Whether the piece with this `number` has gone.
    #[cfg(feature = "sprites")]
    pub(crate) fn has_lost(&self, number: u32) -> bool {
        self.pieces.get(number as usize).is_some_and(|piece| piece.outline.is_empty())
    }
}
