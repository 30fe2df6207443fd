//! Warnings that are logged once.

use std::sync::{Mutex, PoisonError};

use bevy::{platform::collections::HashSet, prelude::*};

/// The warnings that this app has logged. It has a lock, so that systems which may warn do not
/// conflict.
#[derive(Resource, Default)]
pub struct Warnings(Mutex<HashSet<&'static str>>);

impl Warnings {
    /// Does [`once`](Self::once) if `is_due`.
    #[inline]
    pub fn once_if(&self, is_due: bool, message: &'static str) {
        if is_due {
            self.once(message);
        }
    }

    /// Logs `message`, unless this app has already.
    pub fn once(&self, message: &'static str) {
        if self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(message) {
            warn!("{message}");
        }
    }
}
