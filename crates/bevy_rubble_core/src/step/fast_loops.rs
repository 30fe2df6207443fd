//! The driver of the loops that move rocks and chunks.
//!
//! A stage is a plain function for one row. A plugin also gives a faster one that takes ordinary
//! rows four at a time, and must give the same bits. The driver alternates between the two, and
//! splits a large table among threads. `Query::par_iter_mut` cannot do that, since it gives no
//! slices, and slices are what make the loops fast.

use bevy::{prelude::*, tasks::ComputeTaskPool};

/// Below this many rows a thread, waking the thread costs more than it saves.
const MIN_ROWS_A_THREAD: usize = 32_768;

/// Slices of one table's columns, alone or in nested pairs.
pub trait Columns: Send + Sized {
    /// The rows before `row`, and the rest.
    fn split(self, row: usize) -> (Self, Self);
}

impl<T: Sync> Columns for &[T] {
    fn split(self, row: usize) -> (Self, Self) {
        self.split_at(row)
    }
}

impl<T: Send> Columns for &mut [T] {
    fn split(self, row: usize) -> (Self, Self) {
        self.split_at_mut(row)
    }
}

/// Scratch space, of which each thread gets its own.
pub struct PerThread<T>(pub T);

impl<T: Default + Send> Columns for PerThread<T> {
    fn split(self, _: usize) -> (Self, Self) {
        (self, Self(default()))
    }
}

impl<C: Columns> Columns for Option<C> {
    fn split(self, row: usize) -> (Self, Self) {
        self.map(|columns| columns.split(row)).unzip()
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    fn split(self, row: usize) -> (Self, Self) {
        let (a, b) = (self.0.split(row), self.1.split(row));
        ((a.0, b.0), (a.1, b.1))
    }
}

/// Steps every row of a table once. On one thread it allocates nothing. `moved` is the column that
/// the stage is about, such as the transforms.
///
/// - `fast(columns, row, moved)` steps rows from `row` on, whose part of `moved` it is given, for
///   as long as it may take them. It returns how many it took.
/// - `plain(columns, row, moved, outcomes)` steps any one row.
///
/// `outcomes` come in no useful order.
pub fn step_table<C: Columns, M: Send, T: Send + 'static>(
    columns: C,
    moved: &mut [M],
    outcomes: &mut Vec<T>,
    fast: impl Fn(&mut C, usize, &mut [M]) -> usize + Sync,
    plain: impl Fn(&mut C, usize, &mut M, &mut Vec<T>) + Sync,
) {
    let step = |(mut columns, moved): (C, &mut [M]), outcomes: &mut Vec<T>| {
        let mut row = 0;
        while row < moved.len() {
            row += fast(&mut columns, row, &mut moved[row..]);
            for one in moved[row..].iter_mut().take(4) {
                plain(&mut columns, row, one, outcomes);
                row += 1;
            }
        }
    };
    let rows = moved.len();
    let mut table = (columns, moved);
    let pool = ComputeTaskPool::try_get();
    let threads = pool.map_or(1, |pool| pool.thread_num()).min(rows / MIN_ROWS_A_THREAD);
    let Some(pool) = pool.filter(|_| threads > 1) else {
        return step(table, outcomes);
    };
    let step = &step;
    let found = pool.scope(|scope| {
        for thread in 0..threads {
            let slice;
            (slice, table) = table.split((rows + thread) / threads);
            scope.spawn(async move {
                let mut outcomes = Vec::new();
                step(slice, &mut outcomes);
                outcomes
            });
        }
    });
    outcomes.extend(found.into_iter().flatten());
}
