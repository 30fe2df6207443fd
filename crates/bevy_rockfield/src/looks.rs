//! Dresses rocks in their field's look.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_rubble_core::internal::{Batched, Dresser, LookStep, Undressed, is_off, unbatch_kept};

use crate::{Look, Piece, Rock, RockfieldState};

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        undress_on_change,
        follow_radius,
        dress,
        unbatch_kept::<Rock>,
        #[cfg(feature = "batch")]
        gather.run_if(resource_exists::<bevy_rubble_core::internal::Batches>),
    );
    app.add_systems(PostUpdate, systems.chain().in_set(LookStep::Rocks));
}

fn undress_on_change(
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

fn follow_radius(mut rocks: Query<(&Rock, &mut Piece), Changed<Rock>>) {
    for (rock, mut piece) in &mut rocks {
        let size = piece.size * (2. * rock.radius / piece.size.max_element());
        if size.is_finite() && size.min_element() > 0. {
            piece.size = size;
        }
    }
}

fn dress(
    mut dresser: Dresser,
    fields: Query<(&Look, &RockfieldState, Option<&RenderLayers>)>,
    rocks: Query<(Entity, &Rock), Undressed<Rock>>,
) {
    if fields.iter().all(|(look, state, _)| is_off(look) || !state.is_flat()) {
        return;
    }
    for (entity, rock) in &rocks {
        if let Ok((look, state, layers)) = fields.get(rock.field)
            && state.is_flat()
            && let Some(piece) = dresser.piece(look, rock.variant, rock.radius)
        {
            dresser.dress::<Rock>(entity, piece, look, layers);
        }
    }
}

#[cfg(feature = "batch")]
fn gather(
    mut batches: ResMut<bevy_rubble_core::internal::Batches>,
    fields: Query<(&crate::Rockfield, Option<&RenderLayers>)>,
    rocks: Query<
        (&Rock, &Piece, &Transform, Option<&Visibility>),
        (With<Batched<Rock>>, Without<Sprite>),
    >,
) {
    rocks.iter().for_each(|(rock, piece, transform, visibility)| {
        if visibility != Some(&Visibility::Hidden) {
            let quad = bevy_rubble_core::internal::Quad::new(piece, transform);
            // Rocks at one z all get one key, which costs nothing to sort.
            let key = bevy_rubble_core::internal::sort_key(transform.translation.z);
            batches.batch(Some(rock.field), &piece.detail.image).push(key, quad);
        }
    });
    for (owner, batch) in batches.iter_mut() {
        if let Some(Ok((field, layers))) = owner.map(|field| fields.get(field)) {
            batch.z = Some(field.depth.max).filter(|z| z.is_finite()).unwrap_or(0.);
            batch.layers = layers.cloned().unwrap_or_default();
        }
    }
}
