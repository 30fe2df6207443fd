//! What is worked out from art: once, ahead of time, and off the main thread.

use core::{hash::Hash, ops::DerefMut};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use bevy::{
    asset::UntypedAssetId, platform::collections::HashMap, prelude::*, tasks::AsyncComputeTaskPool,
};

/// A result. Whoever needs it first works it out, or waits for the thread that has begun to. So it never depends
/// on timing.
pub(crate) type Job<V> = Arc<LazyLock<V, Box<dyn FnOnce() -> V + Send>>>;

/// Results by key. They go when their art changes or goes, or when there are too many.
pub(crate) struct ArtCache<K, V> {
    entries: Mutex<HashMap<K, Entry<V>>>,
    /// The most that the entries' weights may add up to.
    limit: usize,
}

struct Entry<V> {
    job: Job<V>,
    art: Vec<UntypedAssetId>,
    weight: usize,
}

/// What it takes to work out a result.
pub(crate) struct Work<F> {
    /// The assets that it comes from.
    pub art: Vec<UntypedAssetId>,
    /// About how many bytes it will take.
    pub weight: usize,
    pub run: F,
}

impl<K: Clone + Eq + Hash, V: Send + Sync + 'static> ArtCache<K, V> {
    pub fn new(limit: usize) -> Self {
        Self { entries: Mutex::default(), limit }
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<K, Entry<V>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The job for `key`. If there is none, `work` makes one, unless the art is still loading. With `ahead`, another
    /// thread then starts on it.
    pub fn job<F>(
        &self,
        key: &K,
        ahead: bool,
        work: impl FnOnce() -> Option<Work<F>>,
    ) -> Option<Job<V>>
    where
        F: FnOnce() -> V + Send + 'static,
    {
        let mut entries = self.entries();
        if let Some(entry) = entries.get(key) {
            return Some(entry.job.clone());
        }
        let Work { art, weight, run } = work()?;
        // In hash order. Dropping the least recent would miss every time on a round of slightly too many.
        let mut excess = entries
            .values()
            .map(|entry| entry.weight)
            .sum::<usize>()
            .saturating_add(weight)
            .saturating_sub(self.limit);
        entries.retain(|_, entry| {
            let stays = excess == 0;
            excess = excess.saturating_sub(entry.weight);
            stays
        });
        let job = lone_job(run);
        entries.insert(key.clone(), Entry { job: job.clone(), art, weight });
        if let Some(pool) = AsyncComputeTaskPool::try_get().filter(|_| ahead) {
            let job = Arc::downgrade(&job);
            pool.spawn(async move { _ = job.upgrade().map(|job| _ = LazyLock::force(&job)) })
                .detach();
        }
        Some(job)
    }

    /// Forgets what came from some `art`.
    pub fn forget(&self, art: UntypedAssetId) {
        self.entries().retain(|_, entry| !entry.art.contains(&art));
    }
}

/// An asset that was made on another thread, and is added to the world when it is first shown.
pub(crate) struct LazyAsset<A: Asset>(Mutex<Option<A>>, OnceLock<Handle<A>>);

impl<A: Asset> LazyAsset<A> {
    pub fn new(asset: A) -> Self {
        Self(Mutex::new(Some(asset)), OnceLock::new())
    }

    pub fn handle(&self, assets: &mut impl DerefMut<Target = Assets<A>>) -> Handle<A> {
        let add = || {
            self.0
                .lock()
                .ok()
                .and_then(|mut it| it.take())
                .map(|it| assets.add(it))
                .unwrap_or_default()
        };
        self.1.get_or_init(add).clone()
    }
}

/// A job that nothing else shares.
pub(crate) fn lone_job<V>(run: impl FnOnce() -> V + Send + 'static) -> Job<V> {
    Arc::new(LazyLock::new(Box::new(run)))
}
