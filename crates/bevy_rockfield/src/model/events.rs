//! What the game asks of a field, and what it is told.

use bevy::prelude::*;

/// Despawns a field's rocks at once. New ones keep entering at the edges. In a persistent field
/// they stay destroyed.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn smart_bomb(mut commands: Commands, field: Single<Entity, With<Rockfield>>) {
///     commands.trigger(ClearRocks::new(*field));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ClearRocks {
    /// The field.
    pub entity: Entity,
}

impl ClearRocks {
    /// Clears `field`.
    pub fn new(field: Entity) -> Self {
        Self { entity: field }
    }
}

/// Despawns a field's rocks and starts it anew, with its seed, prewarming and clear zone. Its clock
/// goes back to 0, and a persistent field forgets all that the game changed.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn new_round(mut commands: Commands, field: Single<Entity, With<Rockfield>>) {
///     commands.trigger(RestartRockfield::new(*field));
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RestartRockfield {
    /// The field.
    pub entity: Entity,
}

impl RestartRockfield {
    /// Restarts `field`.
    pub fn new(field: Entity) -> Self {
        Self { entity: field }
    }
}

/// A rock has drifted out of its field, or has shrunk away by a zone or a fall in density. It is
/// despawned once observers have read it, unless one keeps it by removing [`Rock`](crate::Rock).
///
/// A rock that is destroyed, cleared or despawned with its field gets no such event.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// #[derive(Resource, Default)]
/// struct Dodged(u32);
///
/// App::new()
///     .init_resource::<Dodged>()
///     .add_observer(|_: On<RockLeft>, mut dodged: ResMut<Dodged>| dodged.0 += 1);
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RockLeft {
    /// The rock.
    pub entity: Entity,
}
