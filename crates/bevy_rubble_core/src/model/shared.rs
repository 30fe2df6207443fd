//! Art that the simulation carries without reading it.

use core::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value, such as a look, that many entities share; or nothing. It is never changed in place.
///
/// `RubbleSave` writes the value once, and its number for each holder. Bevy's own serializer writes
/// none.
#[derive(Clone, Default, Reflect)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "rubble"]
// Boxed twice, so that each holder keeps one word.
pub struct Shared(pub(crate) Option<Arc<Box<dyn Reflect>>>);

impl Shared {
    /// Shares `value`.
    pub fn new(value: impl Reflect) -> Self {
        Self(Some(Arc::new(Box::new(value))))
    }

    /// The value, if there is one and it is a `T`.
    #[inline]
    pub fn get<T: Reflect>(&self) -> Option<&T> {
        self.0.as_ref()?.downcast_ref()
    }

    /// A number that only its clones have too, for as long as one is kept. With no value, 0.
    #[inline]
    pub fn address(&self) -> usize {
        self.0.as_ref().map_or(0, |value| Arc::as_ptr(value).addr())
    }

    /// Whether it has no value.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl PartialEq for Shared {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => {
                Arc::ptr_eq(a, b) || a.reflect_partial_eq(b.as_partial_reflect()) == Some(true)
            }
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

// Without these, the settings that hold one would lose both traits.
impl core::panic::UnwindSafe for Shared {}
impl core::panic::RefUnwindSafe for Shared {}

/// It shows nothing, since art must not decide an order or a checksum.
impl fmt::Debug for Shared {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl Serialize for Shared {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_none()
    }
}

impl<'de> Deserialize<'de> for Shared {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::<usize>::deserialize(deserializer).map(|_| Self(None))
    }
}
