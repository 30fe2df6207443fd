//! Has chunks take turns to leave trails, when those are far more than the budget. Otherwise nested
//! trails spend 30 times as long on chunks that are removed in the next step.

use bevy::prelude::*;

use crate::model::{BlastSettings, Blastable, EmitWhen, EmitterList, Emitting, Flight};

/// How many times the room in the budget trails may ask for, before they take turns.
const OVERBOOKING: f32 = 4.;
/// The seconds that a chunk with no lifetime is counted for.
const USUAL_LIFE: f32 = 1.;

pub(crate) type Trails<'w, 's> = Query<'w, 's, (&'static Emitting, &'static Flight)>;

/// The steps from one turn of a chunk to its next.
pub(super) fn turns(trails: &Trails, settings: &BlastSettings) -> u32 {
    let kept_alive =
        |own: &Blastable| own.count() as f32 * own.lifetime_in(settings).unwrap_or(USUAL_LIFE);
    let mut wanted = 0.;
    for (emitting, flight) in trails {
        for emitter in EmitterList::of(&emitting.emitters).iter().filter(|emitter| emitter.enabled)
        {
            let throws_a_second = match emitter.when {
                EmitWhen::Every(period) => 1. / period,
                EmitWhen::Moved(gap) => flight.velocity.length() / gap,
                EmitWhen::Lands | EmitWhen::Expires => continue,
            };
            let entities = emitter
                .throws
                .emissions()
                .filter(|own| !emitter.throws.has_particles(own, settings));
            // In whole chunks, whose sum does not depend on the order of the query.
            wanted += f64::from(
                (throws_a_second * entities.map(kept_alive).sum::<f32>()).round().min(1e9),
            );
        }
    }
    // What is emitted never takes the place of a chunk that emits.
    let crowd = trails.count() as u32;
    let room = settings.max_chunks.saturating_sub(crowd).max(1);
    // Someone has a turn in every step.
    ((wanted as f32 / (OVERBOOKING * room as f32)) as u32).min(crowd).max(1)
}
