//! All that a launch needs from a victim, taken while it is still there.

use core::cmp::Ordering;

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_rubble_core::internal::{
    Checked, SIGNED, by_value, check_option, check_vector, sort_key, world_pose,
};

use crate::{Blast, Blastable, CutFrom, VictimFloor, VictimVelocity};

/// One victim's chunks, waiting to be launched.
#[derive(Clone, Debug, Default, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct Burst {
    #[entities]
    pub victim: Option<Entity>,
    #[entities]
    pub blast: Blast,
    pub blastable: Blastable,
    pub position: Vec3,
    pub velocity: Vec3,
    pub floor: Option<f32>,
    /// The pose of the sprite that a grid cuts.
    pub sprite: Transform,
    /// A look, so it is not saved.
    #[cfg(feature = "sprites")]
    #[reflect(ignore)]
    pub picture: Option<Box<crate::Piece>>,
}

/// Marks a victim whose bad settings have been logged.
#[derive(Component)]
pub(crate) struct Reported;

impl Burst {
    /// What `blast` makes of `victim`. `None` if it is not a victim.
    pub fn of(world: &World, victim: Entity, position: Vec3, blast: &Blast) -> Option<Self> {
        let entity = world.get_entity(victim).ok()?;
        let mut burst = Self {
            victim: Some(victim),
            blast: blast.clone(),
            blastable: entity.get::<Blastable>()?.clone(),
            position,
            velocity: entity.get::<VictimVelocity>().map_or(Vec3::ZERO, |velocity| velocity.0),
            floor: entity.get::<VictimFloor>().map(|floor| floor.0),
            ..default()
        };
        if burst.blastable.grid.is_some() {
            let named = entity.get::<CutFrom>().map(|named| named.0);
            let shown =
                named.filter(|&named| world.get::<Transform>(named).is_some()).unwrap_or(victim);
            burst.sprite = pose(world, shown)?.compute_transform();
            // A scale of zero leaves no rotation to recover.
            burst.sprite.rotation =
                Quat::from_vec4(Vec4::from(burst.sprite.rotation).normalize_or(Vec4::W));
            #[cfg(feature = "sprites")]
            {
                burst.picture = bevy_rubble_core::internal::picture_of(world, shown).map(Box::new);
            }
        }
        Some(burst)
    }

    /// Checks all but the blast, which is checked when it is triggered.
    pub fn validate(&self) -> Checked {
        self.blastable.validate()?;
        check_vector("position", self.position)?;
        check_vector("velocity", self.velocity)?;
        check_option("floor", self.floor, SIGNED)?;
        check_vector("the sprite's position", self.sprite.translation)?;
        check_vector("the sprite's scale", self.sprite.scale)
    }

    /// An order that depends on values alone.
    pub fn order(&self, other: &Self) -> Ordering {
        let values = |burst: &Self| {
            (
                burst.blast.anonymous(),
                burst.blastable.clone(),
                burst.velocity,
                burst.floor,
                burst.sprite,
            )
        };
        (position_key(self.position).cmp(&position_key(other.position)))
            .then_with(|| by_value(&values(self), &values(other)))
    }
}

pub(crate) fn position_key(position: Vec3) -> (u64, u32) {
    let [x, y, z] = position.to_array().map(sort_key);
    (u64::from(x) << 32 | u64::from(y), z)
}

pub(crate) fn pose(world: &World, entity: Entity) -> Option<GlobalTransform> {
    world_pose(entity, |entity| Some((world.get(entity)?, world.get(entity))))
}

/// Logs a victim's bad setting, unless that has been done.
pub(crate) fn report(victim: Entity, error: crate::InvalidSetting) -> impl FnOnce(&mut World) {
    move |world| {
        if let Ok(mut entity) = world.get_entity_mut(victim)
            && !entity.contains::<Reported>()
        {
            error!("Blastable {victim} is left whole: {error}");
            entity.insert(Reported);
        }
    }
}
