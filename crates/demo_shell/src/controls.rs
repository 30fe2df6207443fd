//! What the player plays with.

use bevy::{
    input::{
        InputSystems,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};

/// The way that the arrow keys or WASD point, or zero.
pub fn steering(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::*;
    let held = |pair| f32::from(keys.any_pressed(pair));
    let x = held([ArrowRight, KeyD]) - held([ArrowLeft, KeyA]);
    Vec2::new(x, held([ArrowUp, KeyW]) - held([ArrowDown, KeyS])).normalize_or_zero()
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, go_by_labels.before(InputSystems));
}

/// Makes the key that is labelled Z be `KeyZ`, wherever the keyboard has it. Other scripts' letters go by their places.
fn go_by_labels(mut presses: MessageMutator<KeyboardInput>) {
    use KeyCode::*;
    const LETTERS: [KeyCode; 26] = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO,
        KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ];
    for press in presses.read() {
        if let Key::Character(label) = &press.logical_key
            && let [letter @ b'a'..=b'z'] = label.to_ascii_lowercase().as_bytes()
        {
            press.key_code = LETTERS[usize::from(letter - b'a')];
        }
    }
}
