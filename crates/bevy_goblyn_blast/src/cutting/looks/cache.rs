//! What is worked out from art: once, ahead of time, and off the main thread.

use core::{
    hash::{BuildHasher, Hash},
    ops::DerefMut,
};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use bevy::{
    asset::UntypedAssetId,
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
    tasks::AsyncComputeTaskPool,
};

/// A result. Whoever needs it first works it out, or waits for the thread that has begun to. So it never depends
/// on timing.
pub(crate) type Job<V> = Arc<LazyLock<V, Box<dyn FnOnce() -> V + Send>>>;

/// The most bytes of results that a cache keeps for later breaks. Pieces keep theirs alive.
const MAX_CACHED: usize = 1 << 28;
/// What each result counts for beyond its own bytes, which limits their number.
const OVERHEAD: usize = 1 << 16;

/// Results, each with its bytes. They go when their art changes or goes, or when there are too many.
///
/// A key is the assets that a result comes from, and a hash of all else that it depends on.
#[derive(Default)]
pub(crate) struct ArtCache<V>(Mutex<HashMap<Key, (Job<V>, usize)>>);

type Key = (Vec<UntypedAssetId>, u64);

impl<V: Send + Sync + 'static> ArtCache<V> {
    /// The job for some `art` and `style`. If there is none, `work` gives about how many bytes the result will take and
    /// how to work it out, unless the art is still loading. With `ahead`, another thread then starts on it.
    pub fn job<F: FnOnce() -> V + Send + 'static>(
        &self,
        art: Vec<UntypedAssetId>,
        style: impl Hash,
        ahead: bool,
        work: impl FnOnce() -> Option<(usize, F)>,
    ) -> Option<Job<V>> {
        let key = (art, FixedHasher.hash_one(style));
        let mut entries = self.0.lock().ok()?;
        if let Some((job, _)) = entries.get(&key) {
            return Some(job.clone());
        }
        let (bytes, run) = work()?;
        // In hash order. Dropping the least recent would miss every time on a round of slightly too many.
        let mut total = bytes;
        entries.retain(|_, (_, bytes)| {
            total += *bytes + OVERHEAD;
            total <= MAX_CACHED
        });
        let job = lone_job(run);
        entries.insert(key, (job.clone(), bytes));
        if let Some(pool) = AsyncComputeTaskPool::try_get().filter(|_| ahead) {
            let job = Arc::downgrade(&job);
            pool.spawn(async move { _ = job.upgrade().map(|job| _ = LazyLock::force(&job)) })
                .detach();
        }
        Some(job)
    }

    /// Forgets what came from some `art`.
    pub fn forget(&self, art: UntypedAssetId) {
        if let Ok(mut entries) = self.0.lock() {
            entries.retain(|(from, _), _| !from.contains(&art));
        }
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
