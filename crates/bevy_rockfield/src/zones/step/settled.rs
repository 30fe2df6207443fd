//! Rules out, four at a time, the rocks that are sure to stay whole in this step. Most are.

use core::{array::from_fn, cell::Cell};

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
    /// Scratch space: a bit for each of its rocks in the block at hand.
    rows: Cell<u64>,
}

impl<'a> Field<'a> {
    pub fn new(field: &'a Rockfield, state: &'a RockfieldState, dt: f32) -> Self {
        Self { thinning: Thinning::new(field, state, dt), state, rows: default() }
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
#[inline(never)]
pub(super) fn settled(fields: &Fields, (rocks, presences, poses, drifts): Rows) -> u64 {
    // Equal lengths spare checks of bounds.
    let count = rocks.len();
    let rows = (rocks, &presences[..count], &poses[..count], &drifts[..count]);
    if rocks.iter().any(|rock| rock.field != rocks[0].field) {
        return settled_of_mixed_fields(fields, rows);
    }
    let Some(field) = fields.get(&rocks[0].field).filter(|it| it.thinning.is_steady()) else {
        return 0;
    };
    let four = |four: usize| field.leaves_alone(rows, from_fn(|i| 4 * four + i)) << (4 * four);
    (0..count / 4).map(four).sum()
}

#[inline(always)]
fn settled_of_mixed_fields(fields: &Fields, rows @ (rocks, ..): Rows) -> u64 {
    for (row, rock) in rocks.iter().enumerate() {
        fields.get(&rock.field).inspect(|field| field.rows.update(|rows| rows | 1 << row));
    }
    let (mut rest, mut all) = (u64::MAX, 0);
    while let Some(rock) = rocks.get(rest.trailing_zeros() as usize) {
        rest &= rest - 1;
        let Some(field) = fields.get(&rock.field) else { continue };
        let mut own = field.rows.take();
        rest &= !own;
        while own != 0 && field.thinning.is_steady() {
            // The last of its rocks fills up the last four.
            let last = own.ilog2();
            let four = from_fn(|_| {
                let row = own.trailing_zeros().min(last);
                own &= own.wrapping_sub(1);
                row as usize
            });
            let settled = field.leaves_alone(rows, four);
            (0..4).for_each(|i| all |= (settled >> i & 1) << four[i]);
        }
    }
    all
}
