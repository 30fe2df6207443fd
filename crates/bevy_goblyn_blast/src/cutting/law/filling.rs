//! Which of a model's surfaces have an inside. Saved games have these choices, and those from
//! before a choice existed take its default.

use bevy::prelude::*;

/// What lies behind one surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub enum Fill {
    /// A solid, or else a back.
    #[default]
    Solid,
    /// A solid if it is closed. Its material draws its back.
    TwoSided,
    /// Nothing, since that would be seen.
    Empty,
}

/// What becomes of a shell that faces inward, and is no cavity. It is a mistake, or else a toon
/// outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub enum Inward {
    #[default]
    Turned,
    /// The model is all of its victim, so it is turned unless it has a shell that faces outward.
    TurnedIfAlone,
    Kept,
}

/// How one model is filled.
#[derive(Clone, Debug, Default, Hash, Reflect)]
#[reflect(Clone, Default, no_auto_register)]
#[type_path = "bevy_goblyn_blast"]
pub struct Filling {
    /// For each surface.
    pub fills: Vec<Fill>,
    pub inward: Inward,
    /// Whether shells that overlap a great deal are capped one by one.
    pub simplifies_heaps: bool,
    /// Whether only a wall is filled.
    pub is_hollow: bool,
}

impl Filling {
    pub fn of(&self, surface: usize) -> Fill {
        self.fills.get(surface).copied().unwrap_or_default()
    }
}
