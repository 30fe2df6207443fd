//! Rules out, four at a time, the rocks that are sure to stay whole in this step. Most are.

use core::array::from_fn;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::thinning::Thinning;
use crate::model::{Drift, Rock, RockPresence, Rockfield, RockfieldState};

/// How many rocks are looked at together: the bits of a `u64`.
pub(super) const BLOCK: usize = 64;

/// The running fields. Their rocks are mixed in the tables, so each must be quick to find.
pub(super) type Fields<'a> = EntityHashMap<Field<'a>>;

/// Columns of a table. The first has up to [`BLOCK`] rocks, and the others may go on past it.
type Rows<'a> = (&'a [Rock], &'a [RockPresence], &'a [Transform], &'a [Drift]);

pub(super) struct Field<'a> {
    pub thinning: Thinning<'a>,
    pub state: &'a RockfieldState,
}

impl<'a> Field<'a> {
    pub fn new(field: &'a Rockfield, state: &'a RockfieldState, dt: f32) -> Self {
        Self { thinning: Thinning::new(field, state, dt), state }
    }

    /// A bit for each of `four` of its rocks that is sure to stay whole, if it is steady.
    #[inline(always)]
    fn leaves_alone(&self, (rocks, presences, poses, drifts): Rows, four: [usize; 4]) -> u64 {
        // Each fourth number is the one next in memory, so that each vector is one load.
        let mut positions =
            four.map(|row| Vec3A::from_vec4(poses[row].translation.extend(poses[row].scale.x)));
        self.state.turn.as_ref().inspect(|turn| positions = positions.map(|it| turn.to_field(it)));
        u64::from(self.thinning.leaves_alone(
            positions,
            four.map(|row| Vec3A::from_vec4(drifts[row].velocity.extend(drifts[row].spin.x))),
            Vec4::from_array(four.map(|row| rocks[row].rank)),
            Vec4::from_array(four.map(|row| presences[row].0)),
        ))
    }
}

/// A bit for each rock that is sure to stay whole.
///
/// It waits mostly for memory, so it reads all columns side by side, once and in order.
#[inline(never)]
pub(super) fn settled(fields: &Fields, (rocks, presences, poses, drifts): Rows) -> u64 {
    // Equal lengths spare checks of bounds.
    let count = rocks.len();
    let rows = (rocks, &presences[..count], &poses[..count], &drifts[..count]);
    let field_of = |row: usize| fields.get(&rocks[row].field).filter(|it| it.thinning.is_steady());
    let (first, mut all) = (field_of(0), 0);
    for four in (0..count / 4).map(|four| from_fn(|i| 4 * four + i)) {
        if four.iter().fold(true, |same, &row| same & (rocks[row].field == rocks[0].field)) {
            all |= first.map_or(0, |field| field.leaves_alone(rows, four)) << four[0];
        } else {
            for row in four {
                all |= field_of(row).map_or(0, |it| it.leaves_alone(rows, [row; 4]) & 1) << row;
            }
        }
    }
    all
}
