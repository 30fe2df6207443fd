//! Gives rocks the pieces of their field's look.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_rubble_core::{
    Look, Piece,
    internal::looks::{Batched, LookWriter, WithoutLook, is_off},
};

use crate::model::{Rock, RockfieldState};

pub(super) fn remove_outdated_pieces(
    mut commands: Commands,
    changed: Query<(), (With<RockfieldState>, Or<(Changed<Look>, Changed<RenderLayers>)>)>,
    rocks: Query<(Entity, &Rock), With<Piece>>,
) {
    if !changed.is_empty() {
        for (entity, _) in rocks.iter().filter(|(_, rock)| changed.contains(rock.field)) {
            commands.entity(entity).try_remove::<(Piece, Sprite, Batched<Rock>)>();
        }
    }
}

pub(super) fn follow_radius(mut rocks: Query<(&Rock, &mut Piece), Changed<Rock>>) {
    for (rock, mut piece) in &mut rocks {
        let size = piece.size * (2. * rock.radius / piece.size.max_element());
        if size.is_finite() && size.min_element() > 0. {
            piece.size = size;
        }
    }
}

pub(super) fn add_pieces(
    mut writer: LookWriter,
    fields: Query<(&Look, &RockfieldState, Option<&RenderLayers>)>,
    rocks: Query<(Entity, &Rock), WithoutLook<Rock>>,
) {
    if fields.iter().all(|(look, state, _)| is_off(look) || !state.is_flat()) {
        return;
    }
    for (entity, rock) in &rocks {
        if let Ok((look, state, layers)) = fields.get(rock.field)
            && state.is_flat()
            && let Some(piece) = writer.piece(look, rock.variant, rock.radius)
        {
            writer.attach::<Rock>(entity, piece, look, layers);
        }
    }
}
