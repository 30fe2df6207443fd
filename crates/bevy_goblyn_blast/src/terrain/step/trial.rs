//! A copy of a chunk, which can be flown without touching the world: to look ahead, or to catch up.

use super::changes::course;
use crate::{
    law::Impact,
    model::{BlastSettings, Chunk, ChunkTraits, Flight},
    terrain::{
        law::{AnyLevel, Level, Progress},
        model::TerrainPath,
    },
};

#[derive(Clone)]
pub(crate) struct Trial {
    pub chunk: Chunk,
    pub traits: Option<ChunkTraits>,
    pub flight: Flight,
    pub path: TerrainPath,
    /// Whether it has fallen out of the terrain, or cannot be flown.
    pub is_lost: bool,
}

impl Trial {
    pub fn new(
        chunk: Chunk,
        traits: Option<ChunkTraits>,
        flight: Flight,
        path: Option<&TerrainPath>,
    ) -> Self {
        Self { chunk, traits, flight, path: path.cloned().unwrap_or_default(), is_lost: false }
    }

    /// Flies it for `dt` seconds, as the `motion` stage would. Returns whether it is still in the air.
    /// `after` is the seconds of this step that follow those. Without it, nothing in the terrain moves.
    #[inline]
    pub fn fly(
        &mut self,
        terrain: Option<AnyLevel>,
        settings: &BlastSettings,
        (dt, after): (f32, Option<f32>),
        mut on_impact: impl FnMut(Impact),
    ) -> bool {
        let (mut body, forces, mut rests) =
            (self.flight.body(), ChunkTraits::forces(self.traits.as_ref(), settings), false);
        let on_impact = |impact: Impact| {
            rests |= impact.rests;
            on_impact(impact);
        };
        self.is_lost |= !body.is_usable() || !forces.are_usable();
        match terrain {
            _ if self.is_lost || dt <= 0. => return !self.is_lost,
            Some(level) => {
                let level = Level { moment: level.moment.filter(|_| after.is_none()), ..level };
                let course =
                    course(level, settings, (&self.chunk, self.traits.as_ref()), &self.flight);
                self.is_lost = Progress::Lost
                    == match after {
                        Some(after) => {
                            self.path.0.fly_among_movers(&mut body, &course, (dt, after), on_impact)
                        }
                        None => self.path.0.fly(&mut body, &course, dt, on_impact),
                    };
            }
            None if settings.space.is_weightless() => body = body.under(forces, dt),
            None => _ = body.fly(forces, self.chunk.bounce, dt, on_impact),
        }
        self.flight.set_body(body);
        !rests && !self.is_lost
    }
}
