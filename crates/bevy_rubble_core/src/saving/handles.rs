//! A handle, as it is written.

use bevy::{
    asset::{AssetPath, uuid::Uuid},
    prelude::*,
};
use serde::{Deserialize, Serialize};

/// `Path` and `Uuid` are as Bevy writes them.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum SavedHandle {
    Path(AssetPath<'static>),
    Uuid(Uuid),
    /// An image's file, and its loader's settings.
    Image(AssetPath<'static>, Sealed),
    /// An asset that was made in code: its key in `SaveMemory`, and how to make it again if it is
    /// gone.
    Made(u64, Box<SavedHandle>),
    /// An asset's index among the shared values.
    Value(usize),
    /// The corners of a box that stands for a mesh which could not be saved.
    Box(Vec3, Vec3),
    /// Any other asset that could not be saved.
    Lost,
}

/// RON with a hash of itself. It is for what goes to the GPU, where a wrong number is a panic.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sealed(String, u64);

#[cfg(feature = "sprites")]
impl Sealed {
    pub fn new(value: &impl Serialize) -> Option<Self> {
        let text = ron::to_string(value).ok()?;
        let hash = Self::hash(&text);
        Some(Self(text, hash))
    }

    pub fn open<T: serde::de::DeserializeOwned>(&self) -> Result<T, String> {
        let value = ron::from_str(&self.0).ok().filter(|_| Self::hash(&self.0) == self.1);
        value.ok_or_else(|| "the settings of an `Image` are damaged".into())
    }

    fn hash(text: &str) -> u64 {
        text.bytes().fold(0, |hash, byte| crate::law::random::scramble(hash ^ u64::from(byte)))
    }
}
