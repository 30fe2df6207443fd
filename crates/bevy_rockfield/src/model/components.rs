//! A rock's components.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::facing;

/// A rock of a [`Rockfield`](crate::Rockfield), which despawns it once it has left the view.
///
/// Spawn one to add a rock of your own to a field; it gets the field's look. Remove this
/// component to take a rock out of its field and keep it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn hurl(commands: &mut Commands, field: Entity, from: Transform) {
///     commands.spawn((Rock::new(field, 30.), Drift::new(from.up() * 80.), from));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect, MapEntities)]
#[require(Transform)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub struct Rock {
    /// The radius in world units. The rock's scale stays 1, so a collider of this size fits.
    pub radius: f32,
    /// The field that it belongs to.
    #[entities]
    pub field: Entity,
    /// A random number that stays with the rock, for choosing art or loot: `variant % choices`.
    pub variant: u32,
    /// Its place in the field's order of entry, from 1. The game's own rocks have 0.
    pub(crate) serial: u64,
    /// Its index in the field's [`kinds`](crate::Rockfield::kinds). Without kinds, 0.
    pub kind: u32,
    /// In a thinned field, it is there while this is below the share where it is. From 1 up it is
    /// on its way out, since the density has fallen.
    pub(crate) rank: f32,
}

impl Rock {
    /// A rock for `field`, with variant 0 and kind 0.
    pub fn new(field: Entity, radius: f32) -> Self {
        Self { radius, field, variant: 0, serial: 0, kind: 0, rank: 0. }
    }

    bevy_rubble_core::builders! {
        with_variant => variant: u32,
        with_kind => kind: u32,
    }
}

impl Default for Rock {
    /// A rock of no size and no field.
    fn default() -> Self {
        Self::new(Entity::PLACEHOLDER, 0.)
    }
}

/// How much of a rock is there, from 0 to 1. Rocks have it if their field has zones, a
/// `density_transition` or a 3D camera.
///
/// It grows after a rock appears in sight, and shrinks before the rock goes. Looks scale the
/// picture by it, and the `Transform`'s scale stays 1.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn solid_radius(rock: &Rock, presence: Option<&RockPresence>) -> f32 {
///     rock.radius * presence.map_or(1., |presence| presence.0)
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Deref, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
pub struct RockPresence(pub f32);

impl Default for RockPresence {
    /// Whole.
    fn default() -> Self {
        Self(1.)
    }
}

/// Moves and turns an entity's `Transform`. Change it to push a rock, or remove it to hand the
/// rock to a physics engine.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// fn push_away(from: Vec3, mut rocks: Query<(&Transform, &mut Drift), With<Rock>>) {
///     for (pose, mut drift) in &mut rocks {
///         if pose.translation.distance(from) < 200. {
///             drift.velocity += (pose.translation - from).normalize_or_zero() * 150.;
///         }
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[require(Transform)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
#[non_exhaustive]
pub struct Drift {
    /// World units/s, in the turning frame if its field has an [`Orbit`](crate::Orbit). Default:
    /// zero.
    pub velocity: Vec3,
    /// Angular velocity about the world's axes, in radians/s; z is the one for 2D. Default: zero.
    pub spin: Vec3,
    /// Whether the entity points its +x along its velocity, with its field's wind, while it moves.
    /// Default: `false`.
    pub face_velocity: bool,
}

impl Drift {
    /// Drifts at `velocity`, in units/s, with no spin.
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, ..default() }
    }

    bevy_rubble_core::builders! {
        with_spin => spin: Vec3,
        with_face_velocity => face_velocity: bool,
    }

    /// Points `transform` along `heading`, if [`face_velocity`](Self::face_velocity) asks for it.
    #[inline]
    pub(crate) fn face(&self, heading: Vec3, transform: &mut Transform) {
        if self.face_velocity {
            transform.rotation = facing(heading).unwrap_or(transform.rotation);
        }
    }
}

/// Keeps a rock, with all its components, when it leaves its field's views. It flies on unseen, and
/// is there when a view comes back. Zones leave it alone, so add it to a rock that you pull out of
/// one. It works in any field, up to [`MAX_REMEMBERED`](crate::Rockfield::MAX_REMEMBERED).
///
/// A persistent field adds this to a rock that the game has pushed, moved or resized. Add it
/// yourself when you change a component of your own, or to a rock of your own.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_rockfield::prelude::*;
/// # #[derive(Component)]
/// # struct Ore(u32);
/// fn mine(commands: &mut Commands, rock: Entity, ore: &mut Ore) {
///     ore.0 = ore.0.saturating_sub(1);
///     commands.entity(rock).insert(RememberedRock);
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_rockfield"]
pub struct RememberedRock;
