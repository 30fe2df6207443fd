//! Visiting every row of a query.

use bevy::{
    ecs::query::{IterQueryData, QueryFilter},
    prelude::*,
    tasks::ComputeTaskPool,
    utils::Parallel,
};

/// With fewer rows than this, waking other threads costs more than it saves.
const MIN_ROWS_FOR_THREADS: usize = 65_536;

/// Has `step` visit every row of `query`, on several threads if there are many. It may add to a
/// list of outcomes, which come back in no useful order, and each thread has its own scratch space.
#[inline]
pub fn step_rows<'s, D: IterQueryData, F: QueryFilter, T: Send, Scratch: Default>(
    mut query: Query<'_, 's, D, F>,
    step: impl Fn(D::Item<'_, 's>, &mut Vec<T>, &mut Scratch) + Sync,
) -> Vec<T> {
    let mut outcomes = Vec::new();
    if query.count() < MIN_ROWS_FOR_THREADS || ComputeTaskPool::try_get().is_none() {
        let mut scratch = default();
        // Bevy makes this a tight loop for each table.
        query.iter_mut().for_each(
            #[inline(always)]
            |row| step(row, &mut outcomes, &mut scratch),
        );
    } else {
        let mut by_thread = Parallel::<Vec<T>>::default();
        query.par_iter_mut().for_each_init(
            // Boxed, since Bevy moves it for each row.
            || Box::new((by_thread.borrow_local_mut(), default())),
            #[inline(always)]
            |own, row| step(row, &mut own.0, &mut own.1),
        );
        by_thread.drain_into(&mut outcomes);
    }
    outcomes
}

/// Remembers what was last looked up for an entity. Rows that are neighbours mostly share their
/// field or their parent.
pub struct LastLookup<T>(Option<(Entity, T)>);

impl<T> Default for LastLookup<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> LastLookup<T> {
    /// What `look_up` gives for `entity`.
    #[inline]
    pub fn get(&mut self, entity: Entity, look_up: impl FnOnce(Entity) -> T) -> &T {
        self.0.take_if(|(last, _)| *last != entity);
        let (_, value) = self.0.get_or_insert_with(|| (entity, look_up(entity)));
        value
    }
}
