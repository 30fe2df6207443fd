//! What is worked out from art: once, ahead of time, and off the main thread.

use core::{
    hash::{BuildHasher, Hash},
    ops::DerefMut,
};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use bevy::{
    asset::UntypedAssetId,
    ecs::change_detection::Tick,
    platform::{
        collections::{HashMap, HashSet},
        hash::FixedHasher,
    },
    prelude::*,
    tasks::AsyncComputeTaskPool,
};

/// A result. Whoever needs it first works it out, or waits for the thread that has begun to. So it
/// never depends on timing.
pub(crate) type Job<V> = Arc<LazyLock<V, Box<dyn FnOnce() -> V + Send>>>;

/// The most bytes of results that a cache keeps for later breaks. Pieces keep theirs alive.
const MAX_CACHED: usize = 1 << 28;
/// What each result counts for beyond its own bytes, which limits their number.
const OVERHEAD: usize = 1 << 16;
/// The bytes of results that are started ahead in a frame, or else one result. The main thread
/// copies their art, and in a browser it does all the work.
const AHEAD_A_FRAME: usize = 1 << 20;

/// When a result is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Now,
    /// Another thread starts on it, if there is room in the cache and in this frame.
    Ahead,
}

/// The assets that a result comes from.
pub(crate) struct Origin<D> {
    pub assets: Vec<UntypedAssetId>,
    /// When any asset of their type last changed.
    pub changed: Tick,
    /// Hashes what they hold. An asset's event comes a frame after it is changed, which is too late
    /// for a break.
    pub digest: D,
}

struct Entry<V> {
    job: Job<V>,
    bytes: usize,
    digest: u64,
    /// The [`Origin::changed`] at which the digest was last right.
    checked: Tick,
}

#[derive(Default)]
struct Entries<V> {
    /// By their assets, and a hash of all else that they depend on.
    by_key: HashMap<(Vec<UntypedAssetId>, u64), Entry<V>>,
    bytes: usize,
    started_ahead: usize,
}

impl<V> Entries<V> {
    fn retain(&mut self, mut keep: impl FnMut(&[UntypedAssetId], usize) -> bool) {
        self.by_key.retain(|(assets, _), entry| keep(assets, entry.bytes));
        self.bytes = self.by_key.values().map(|entry| entry.bytes).sum();
    }
}

/// Results. They go when their art changes or goes, or when one that is needed now wants their
/// room.
#[derive(Default)]
pub(crate) struct ArtCache<V>(Mutex<Entries<V>>);

impl<V: Send + Sync + 'static> ArtCache<V> {
    /// The job for some art in a `style`, whose result takes about some `bytes`. If there is none,
    /// `prepare` copies what it needs and returns the work.
    pub fn job<F: FnOnce() -> V + Send + 'static>(
        &self,
        origin: Origin<impl Fn() -> u64>,
        style: impl Hash,
        need: Need,
        bytes: usize,
        prepare: impl FnOnce() -> F,
    ) -> Option<Job<V>> {
        let Origin { assets, changed, digest } = origin;
        let key = (assets, FixedHasher.hash_one(style));
        let entries = &mut *self.0.lock().ok()?;
        if let Some(entry) = entries.by_key.get_mut(&key) {
            if need == Need::Ahead {
                return Some(entry.job.clone());
            }
            if entry.checked == changed || entry.digest == digest() {
                entry.checked = changed;
                return Some(entry.job.clone());
            }
            entries.bytes -= entry.bytes;
            entries.by_key.remove(&key);
        }

        let bytes = bytes + OVERHEAD;
        let is_full = entries.bytes + bytes > MAX_CACHED;
        match need {
            // Or too many idle victims would drive out each other's cuts for ever.
            Need::Ahead if is_full || entries.started_ahead >= AHEAD_A_FRAME => return None,
            Need::Ahead => entries.started_ahead += bytes,
            Need::Now if is_full => {
                // In hash order. Dropping the least recent would miss every time on a round of
                // slightly too many.
                let mut total = bytes;
                entries.retain(|_, bytes| {
                    total += bytes;
                    total <= MAX_CACHED
                });
            }
            Need::Now => {}
        }
        let job = lone_job(prepare());
        entries
            .by_key
            .insert(key, Entry { job: job.clone(), bytes, digest: digest(), checked: changed });
        entries.bytes += bytes;
        if let Some(pool) = AsyncComputeTaskPool::try_get().filter(|_| need == Need::Ahead) {
            let job = Arc::downgrade(&job);
            pool.spawn(async move { _ = job.upgrade().map(|job| _ = LazyLock::force(&job)) })
                .detach();
        }
        Some(job)
    }

    /// Lets more be started ahead.
    pub fn begin_frame(&self) {
        if let Ok(mut entries) = self.0.lock() {
            entries.started_ahead = 0;
        }
    }

    /// Whether no more will be started ahead in this frame.
    pub fn is_frame_full(&self) -> bool {
        self.0.lock().is_ok_and(|entries| entries.started_ahead >= AHEAD_A_FRAME)
    }

    /// Forgets what came from any of some `assets`.
    pub fn forget(&self, assets: &HashSet<UntypedAssetId>) {
        if let Ok(mut entries) = self.0.lock() {
            entries.retain(|from, _| !from.iter().any(|asset| assets.contains(asset)));
        }
    }
}

/// An asset that was made on another thread, and is added to the world when it is first shown.
pub(crate) struct LazyAsset<A: Asset>(Mutex<Option<A>>, OnceLock<Handle<A>>);

impl<A: Asset> LazyAsset<A> {
    pub fn new(asset: A) -> Self {
        Self(Mutex::new(Some(asset)), OnceLock::new())
    }

    /// What `read` makes of it, without adding it to the world.
    pub fn read<T>(&self, assets: &Assets<A>, read: impl FnOnce(&A) -> T) -> Option<T> {
        match self.1.get() {
            Some(handle) => assets.get(handle).map(read),
            None => self.0.lock().ok()?.as_ref().map(read),
        }
    }

    pub fn handle(&self, assets: &mut impl DerefMut<Target = Assets<A>>) -> Handle<A> {
        let add = || {
            self.0
                .lock()
                .ok()
                .and_then(|mut slot| slot.take())
                .map(|asset| assets.add(asset))
                .unwrap_or_default()
        };
        self.1.get_or_init(add).clone()
    }
}

/// A job that nothing else shares.
pub(crate) fn lone_job<V>(run: impl FnOnce() -> V + Send + 'static) -> Job<V> {
    Arc::new(LazyLock::new(Box::new(run)))
}
