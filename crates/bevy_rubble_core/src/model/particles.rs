//! Chunks that are no entities. Each is written once, at its birth, and a shader places it from the
//! clock.

pub(crate) mod brushes;
pub(crate) mod records;

use std::collections::{BTreeMap, VecDeque};

use bevy::{platform::collections::HashMap, prelude::*};

use brushes::{Brush, BrushKey, Brushes};
use records::{LINE, Particle, Records};

/// The lines that are kept for the next effect, once no particle is left.
const SPARE_LINES: usize = 256;

/// Every particle of the blasts. Only an app that can draw them has this.
#[derive(Resource, Default)]
pub struct Particles {
    pub(crate) records: Records,
    pub(crate) brushes: Brushes,
    pub(crate) groups: HashMap<GroupKey, Group>,
    /// By about how long their particles last, so that those of one queue end in turn.
    queues: BTreeMap<u32, Queue>,
    count: usize,
    /// How many throws there have been.
    thrown: u64,
    /// How many origin shifts there have been.
    shifts: u32,
}

/// What the particles of one throw share.
pub struct ParticleThrow {
    /// Their brush.
    pub brush: BrushKey,
    /// Where they are sorted.
    pub place: Vec3,
    /// In 3D, throws within about this many units are sorted as one.
    pub spread: f32,
    /// The most seconds that they last.
    pub lifetime: f32,
    /// When they were born.
    pub time: f64,
    /// When the step ended in which they were.
    pub clock: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GroupKey {
    pub brush: u32,
    queue: u32,
    /// A cell of space, or in 2D the bits of a z.
    cell: IVec3,
    shifts: u32,
}

/// Particles that are sorted as one.
pub(crate) struct Group {
    /// The number of its first throw, which settles a tie.
    pub first: u64,
    pub place: Vec3,
    /// From old to young.
    pub addresses: VecDeque<u32>,
}

#[derive(Default)]
struct Queue {
    throws: VecDeque<Thrown>,
    /// Where its next record goes.
    cursor: Option<u32>,
}

/// The next `count` particles of a group.
struct Thrown {
    group: GroupKey,
    count: u32,
    number: u64,
    clock: f64,
    deadline: f64,
}

/// Adds the particles of one throw.
pub struct Pen<'a> {
    records: &'a mut Records,
    cursor: &'a mut Option<u32>,
    addresses: &'a mut VecDeque<u32>,
    brush: u32,
}

impl Pen<'_> {
    /// Adds one.
    pub fn add(&mut self, particle: &Particle) {
        self.addresses.extend(self.records.add(self.cursor, particle, self.brush));
    }
}

impl Particles {
    /// How many are kept. Each is until about the end of the longest life that it could have had.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The brushes that are in use.
    pub fn brushes(&mut self) -> impl Iterator<Item = &mut Brush> {
        self.brushes.by_number.iter_mut().flatten()
    }

    /// Adds the particles that `write` gives. `brush` makes theirs, if it is new.
    pub fn add(
        &mut self,
        throw: &ParticleThrow,
        brush: impl FnOnce() -> Brush,
        write: impl FnOnce(&mut Pen),
    ) {
        let brush = self.brushes.hold(throw.brush, brush);
        let cell = match throw.brush.is_flat {
            true => IVec3::splat(throw.place.z.to_bits() as i32),
            false => (throw.place / throw.spread).round().as_ivec3(),
        };
        // The exponent and two more bits: four queues for each doubling.
        let queue = throw.lifetime.to_bits() >> 21;
        let key = GroupKey { brush, queue, cell, shifts: self.shifts };
        let queue = self.queues.entry(key.queue).or_default();
        let group = self.groups.entry(key).or_insert_with(|| Group {
            first: self.thrown,
            place: throw.place,
            addresses: default(),
        });

        let before = group.addresses.len();
        write(&mut Pen {
            records: &mut self.records,
            cursor: &mut queue.cursor,
            addresses: &mut group.addresses,
            brush,
        });
        let count = group.addresses.len() - before;
        queue.throws.push_back(Thrown {
            group: key,
            count: count as u32,
            number: self.thrown,
            clock: throw.clock,
            deadline: throw.time + f64::from(throw.lifetime),
        });
        self.count += count;
        self.thrown += 1;
    }

    /// Removes those that have ended by `clock`, and those from later steps, which a rollback has
    /// undone.
    pub fn keep_at(&mut self, clock: f64) {
        let mut queues = core::mem::take(&mut self.queues);
        for queue in queues.values_mut() {
            while let Some(thrown) = queue.throws.pop_front_if(|next| next.deadline <= clock) {
                self.remove(thrown.group, thrown.count, VecDeque::pop_front);
                self.brushes.release(thrown.group.brush);
            }
            while let Some(thrown) = queue.throws.pop_back_if(|last| last.clock > clock) {
                self.remove(thrown.group, thrown.count, VecDeque::pop_back);
                self.brushes.release(thrown.group.brush);
            }
            if let Some(cursor) = queue.cursor.take_if(|_| queue.throws.is_empty()) {
                self.records.release(cursor);
            }
        }
        queues.retain(|_, queue| !queue.throws.is_empty());
        self.queues = queues;
        if self.queues.is_empty() && self.records.texels.len() > SPARE_LINES * LINE {
            *self = default();
        }
    }

    /// Removes the oldest, until there are at most `budget`.
    pub fn keep_within(&mut self, budget: u32) {
        while self.count > budget as usize
            && let queues = self.queues.values_mut().filter(|queue| !queue.throws.is_empty())
            && let Some(queue) = queues.min_by_key(|queue| queue.throws[0].number)
        {
            let oldest = &mut queue.throws[0];
            let group = oldest.group;
            let going = oldest.count.min((self.count - budget as usize) as u32);
            oldest.count -= going;
            if queue.throws.pop_front_if(|oldest| oldest.count == 0).is_some() {
                self.brushes.release(group.brush);
            }
            self.remove(group, going, VecDeque::pop_front);
        }
    }

    /// Removes `count` from the end of a group that `pop` takes them from.
    fn remove(
        &mut self,
        key: GroupKey,
        count: u32,
        pop: impl Fn(&mut VecDeque<u32>) -> Option<u32>,
    ) {
        let Some(group) = self.groups.get_mut(&key) else { return };
        for address in (0..count).map_while(|_| pop(&mut group.addresses)) {
            self.records.release(address);
        }
        self.count -= count as usize;
        if group.addresses.is_empty() {
            self.groups.remove(&key);
        }
    }

    /// Removes all.
    pub fn clear(&mut self) {
        self.keep_at(f64::INFINITY);
    }

    /// Follows an origin shift.
    pub fn shift(&mut self, offset: Vec3) {
        for brush in self.brushes().filter(|brush| brush.key.anchor.is_some()) {
            brush.frame.translation += Vec3A::from(offset);
        }
        // What is thrown from now on must not join a group that has moved away from its cell.
        self.shifts = self.shifts.wrapping_add(1);
        for (key, group) in &mut self.groups {
            let brush = self.brushes.by_number[key.brush as usize].as_ref();
            let Some(brush) = brush.filter(|brush| brush.key.anchor.is_none()) else { continue };
            let along_arcs = if brush.key.is_flat { offset.with_z(0.) } else { offset };
            group.place += offset;
            for &address in &group.addresses {
                self.records.shift(address, along_arcs, offset.z);
            }
        }
    }
}
