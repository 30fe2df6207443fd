//! Warns, once each, of settings that can have no effect.
//!
//! A `bounce`, `height` or `gravity_scale` with no gravity is left alone, so that one effect can
//! serve every space.

use bevy::prelude::*;
use bevy_rubble_core::internal::Warnings;

use super::launcher::Throw;
use crate::{
    law::Launch,
    model::{Blast, BlastState, Blastable},
};

pub(super) fn warn_of_idle_settings(throw: &Throw, state: &BlastState, warnings: &Warnings) {
    let settings = &state.settings;
    let space = settings.space;
    let usual = Blastable::default();
    let has_own_floor = throw.floor.is_some();
    warnings.once_if(has_own_floor && !space.has_floor(), "A `VictimFloor`, or a ThrowChunks' `floor`, does nothing, since only side view and 3D with gravity have a floor.");
    warnings.once_if(has_own_floor && space.has_floor() && !state.has_floor(), "A `VictimFloor`, or a ThrowChunks' `floor`, does nothing, since a terrain takes the floor's place.");
    warnings.once_if(settings.floor != 0. && !space.has_floor(), "BlastSettings' `floor` does nothing, since only side view and 3D with gravity have a floor.");
    warnings.once_if(
        settings.floor != 0. && space.has_floor() && !state.has_floor(),
        "BlastSettings' `floor` does nothing, since a terrain takes its place.",
    );
    warnings.once_if(
        settings.depth.is_some() && !space.is_flat(),
        "BlastSettings' `depth` does nothing, since its `space` is 3D.",
    );
    let Blast { launch, angle_scale, .. } = throw.blast;
    warnings.once_if(
        matches!(launch, Launch::Cone { direction, .. } if space.flatten(direction) == Vec3::ZERO),
        "A cone's `direction` is along z, which a 2D `space` ignores, so it points along +x.",
    );
    warnings.once_if(
        angle_scale.is_some() && launch != Launch::Fountain,
        "A Blast's `angle_scale` does nothing, since its `launch` is not a fountain.",
    );
    for own in throw.blastable.emissions() {
        warnings.once_if(
            own.lifetime_in(settings).is_none() && own.shrink.max(own.fade).max(own.lifetime_spread) > 0.,
            "A Blastable's `fade`, `shrink` or `lifetime_spread` does nothing, since it has no `lifetime` to end.",
        );
        warnings.once_if(
            own.face_velocity && own.spin != usual.spin && own.spin != default(),
            "A Blastable's `spin` does nothing, since it has `face_velocity`.",
        );
        warnings.once_if(
            own.cut.is_some() && own.chunks != usual.chunks && own.chunks != own.count(),
            "A Blastable's `chunks` does nothing, since its `cut` says how many it makes.",
        );
        warnings.once_if(
            own.grid.is_some() && own.chunks != usual.chunks && own.chunks != own.count(),
            "A Blastable's `chunks` does nothing, since its `grid` makes one for each cell.",
        );
    }
}

pub(super) fn warn_of_idle_blasts(blasts: &[Blast], state: &BlastState, warnings: &Warnings) {
    warnings.once_if(
        !state.has_terrain && blasts.iter().any(|blast| blast.stops_at_walls),
        "A Blast's `stops_at_walls` does nothing, since there is no terrain. Insert a TileTerrain, or add a TerrainPlugin.",
    );
}
