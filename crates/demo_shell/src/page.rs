//! The web page that a game may be on.

use std::sync::{Mutex, OnceLock};

use bevy::prelude::*;

static PAGE: OnceLock<Page> = OnceLock::new();
static COVERED: Mutex<Covered> = Mutex::new(Covered { left: 0., right: 0., bottom: 0. });

/// What a page does for a game. It also lists the keys, so the game need not.
pub struct Page {
    /// Whether the screens should speak of taps, not keys.
    pub is_touch_screen: bool,
    /// Gives the best score that was kept for a game.
    pub read_best: fn(&str) -> u32,
    /// Keeps a game's best score for the next visit.
    pub keep_best: fn(&str, u32),
}

impl Page {
    /// Says that games are on this page, before one starts.
    pub fn set(self) {
        PAGE.get_or_init(|| self);
    }

    pub(crate) fn get() -> Option<&'static Self> {
        PAGE.get()
    }
}

/// How much of each side of the window a page's stick and buttons cover, in logical pixels.
#[derive(Clone, Copy)]
pub struct Covered {
    /// From the left edge.
    pub left: f32,
    /// From the right edge.
    pub right: f32,
    /// From the bottom edge.
    pub bottom: f32,
}

impl Covered {
    /// Has games keep their action out of these margins.
    pub fn set(self) {
        *COVERED.lock().unwrap() = self;
    }

    /// The rest of a `window`, as shares of its size, from its bottom left corner.
    pub(crate) fn clear_part_of(window: &Window) -> Rect {
        let Self { left, right, bottom } = *COVERED.lock().unwrap();
        // However small the window, some of it is left for the game.
        let most = Vec2::splat(0.45);
        let min = (vec2(left, bottom) / window.size()).min(most);
        let max = 1. - (vec2(right, 0.) / window.size()).min(most);
        Rect { min, max }
    }
}
