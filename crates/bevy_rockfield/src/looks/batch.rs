//! Hands rocks' pieces to their field's batches.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_rubble_core::{
    Piece,
    internal::{
        batches::{BatchOwner, Batches, Quad},
        determinism::sort_key,
        looks::Batched,
    },
};

use crate::model::{Rock, Rockfield};

pub(super) fn gather(
    mut batches: ResMut<Batches>,
    fields: Query<(&Rockfield, Option<&RenderLayers>)>,
    rocks: Query<
        (&Rock, &Piece, &Transform, Option<&Visibility>),
        (With<Batched<Rock>>, Without<Sprite>),
    >,
) {
    rocks.iter().for_each(|(rock, piece, transform, visibility)| {
        if visibility != Some(&Visibility::Hidden) {
            let quad = Quad::new(piece, transform);
            // Rocks at one z all get one key, which costs nothing to sort.
            let key = sort_key(transform.translation.z);
            batches.batch(BatchOwner::Field(rock.field), &piece.detail.image).push(key, quad);
        }
    });
    for (owner, batch) in batches.iter_mut() {
        if let BatchOwner::Field(field) = owner
            && let Ok((field, layers)) = fields.get(field)
        {
            batch.z = Some(field.depth.max).filter(|z| z.is_finite()).unwrap_or(0.);
            batch.layers = layers.cloned().unwrap_or_default();
        }
    }
}
