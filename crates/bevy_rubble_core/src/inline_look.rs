//! A look that is written inside a simulation's settings.

use core::fmt;
#[cfg(feature = "sprites")]
use std::sync::Arc;

use crate::checks::Checked;
#[cfg(feature = "sprites")]
use crate::looks::look::Look;

/// An optional look, which the simulation only carries. Without the `sprites` feature it is empty, and
/// reads and drops a preset's, so that a server loads the same files.
#[derive(Clone, Default)]
pub struct InlineLook(#[cfg(feature = "sprites")] pub Option<Arc<Look>>);

// A look is never changed in place. Without these, the settings that hold one would lose both traits.
impl core::panic::UnwindSafe for InlineLook {}
impl core::panic::RefUnwindSafe for InlineLook {}

/// It shows nothing, since a look must not decide an order or a checksum.
impl fmt::Debug for InlineLook {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

#[cfg(feature = "sprites")]
mod with_sprites {
    use super::*;

    impl InlineLook {
        /// The look's `validate()`.
        pub fn validate(&self) -> Checked {
            self.0.as_deref().map_or(Ok(()), Look::validate)
        }
    }

    impl PartialEq for InlineLook {
        fn eq(&self, other: &Self) -> bool {
            self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
                || self.0 == other.0
        }
    }

    #[cfg(feature = "presets")]
    impl serde::Serialize for InlineLook {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.0.as_deref().serialize(serializer)
        }
    }

    #[cfg(feature = "presets")]
    impl<'de> serde::Deserialize<'de> for InlineLook {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Option::deserialize(deserializer).map(|look| Self(look.map(Arc::new)))
        }
    }
}

#[cfg(not(feature = "sprites"))]
mod without_sprites {
    use super::*;

    impl InlineLook {
        /// There is nothing to check.
        pub fn validate(&self) -> Checked {
            Ok(())
        }
    }

    impl PartialEq for InlineLook {
        fn eq(&self, _: &Self) -> bool {
            true
        }
    }

    #[cfg(feature = "presets")]
    impl serde::Serialize for InlineLook {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_none()
        }
    }

    #[cfg(feature = "presets")]
    impl<'de> serde::Deserialize<'de> for InlineLook {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            serde::de::IgnoredAny::deserialize(deserializer).map(|_| Self())
        }
    }
}
