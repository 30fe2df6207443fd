//! What particles share: their look, and what they follow.

use bevy::{math::Affine3A, platform::collections::HashMap, prelude::*};

use crate::model::shared::Shared;

/// Tells brushes apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BrushKey {
    /// The [`Shared::address`] of their own look.
    pub look: usize,
    /// A hash of what matters in how their thrower looked.
    pub appearance: u64,
    /// Their kind, which may have a look.
    pub kind: u32,
    /// Whether they are in a 2D world.
    pub is_flat: bool,
    /// The entity in whose frame they fly.
    pub anchor: Option<Entity>,
}

/// What some particles share.
pub struct Brush {
    /// Its name.
    pub key: BrushKey,
    /// Their own look, if they have one.
    pub look: Shared,
    /// How their thrower looked.
    pub appearance: Shared,
    /// Where the anchor was last seen.
    pub frame: Affine3A,
    /// The pictures that the looks have made of all that.
    #[cfg(feature = "sprites")]
    pub paint: Option<crate::model::palette::Palette>,
}

impl Brush {
    /// One that has no paint yet.
    pub fn new(key: BrushKey, look: Shared, appearance: Shared, frame: Affine3A) -> Self {
        Self {
            key,
            look,
            appearance,
            frame,
            #[cfg(feature = "sprites")]
            paint: None,
        }
    }
}

/// The brushes in use. Each keeps its number until its last user has gone.
#[derive(Default)]
pub(crate) struct Brushes {
    pub by_number: Vec<Option<Brush>>,
    users: Vec<u32>,
    free: Vec<u32>,
    numbers: HashMap<BrushKey, u32>,
}

impl Brushes {
    /// Adds a user to a brush, and returns its number.
    pub fn hold(&mut self, key: BrushKey, make: impl FnOnce() -> Brush) -> u32 {
        let number = *self.numbers.entry(key).or_insert_with(|| {
            let number = self.free.pop().unwrap_or_else(|| {
                self.by_number.push(None);
                self.users.push(0);
                self.users.len() as u32 - 1
            });
            self.by_number[number as usize] = Some(make());
            number
        });
        self.users[number as usize] += 1;
        number
    }

    pub fn release(&mut self, number: u32) {
        self.users[number as usize] -= 1;
        if self.users[number as usize] == 0
            && let Some(brush) = self.by_number[number as usize].take()
        {
            self.numbers.remove(&brush.key);
            self.free.push(number);
        }
    }
}
