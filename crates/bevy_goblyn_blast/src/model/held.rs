//! Requests that wait for a loaded game's art, without which their victims would give plain chunks.

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::{
    blast::Blast,
    requests::{Chip, Shatter, Slice},
};

#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[reflect(Clone, Default)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) struct HeldRequest {
    #[entities]
    pub victim: Entity,
    #[entities]
    pub blast: Blast,
    pub kind: RequestKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone)]
#[type_path = "bevy_goblyn_blast"]
pub(crate) enum RequestKind {
    Shatter,
    Chip,
    /// Its plane goes through the blast's source.
    Slice {
        normal: Vec3,
        speed: Option<f32>,
    },
}

impl Default for HeldRequest {
    fn default() -> Self {
        Self { victim: Entity::PLACEHOLDER, blast: default(), kind: RequestKind::Shatter }
    }
}

impl HeldRequest {
    pub fn trigger_again(self, commands: &mut Commands) {
        let Self { victim: entity, blast, kind } = self;
        match kind {
            RequestKind::Shatter => commands.trigger(Shatter { entity, blast }),
            RequestKind::Chip => commands.trigger(Chip { entity, blast }),
            RequestKind::Slice { normal, speed } => {
                commands.trigger(Slice { entity, point: blast.source, normal, speed });
            }
        }
    }
}
