//! A `look` inside other settings, for `serde(with)`. Without the `sprites` feature it is read and
//! dropped, so that a server loads the same files.

use serde::{Deserialize, Deserializer, Serializer};

#[cfg(feature = "sprites")]
use crate::model::look::Look;
use crate::model::shared::Shared;

/// Writes the look, or none.
pub fn serialize<S: Serializer>(look: &Shared, serializer: S) -> Result<S::Ok, S::Error> {
    #[cfg(feature = "sprites")]
    let look = &look.get::<Look>();
    serde::Serialize::serialize(look, serializer)
}

/// Reads a look, or none.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Shared, D::Error> {
    #[cfg(feature = "sprites")]
    return Option::<Look>::deserialize(deserializer)
        .map(|look| look.map(Shared::new).unwrap_or_default());
    #[cfg(not(feature = "sprites"))]
    serde::de::IgnoredAny::deserialize(deserializer).map(|_| Shared::default())
}
