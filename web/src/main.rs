//! The editor and every windowed example in one program, so that a visitor downloads Bevy once. The page picks one.

mod checks;
mod editor;

#[path = "../../examples/asteroid_ring.rs"]
mod asteroid_ring;
#[path = "../../examples/belt.rs"]
mod belt;
#[path = "../../examples/blast.rs"]
mod blast;
#[path = "../../examples/break_anything.rs"]
mod break_anything;
#[path = "../../examples/fireworks.rs"]
mod fireworks;
#[path = "../../examples/goblyn_stomp/main.rs"]
mod goblyn_stomp;
#[path = "../../examples/rockdodger/main.rs"]
mod rockdodger;
#[path = "../../examples/rockfield.rs"]
mod rockfield;
#[path = "../../examples/shooting_range.rs"]
mod shooting_range;
#[path = "../../examples/side_view.rs"]
mod side_view;
#[path = "../../examples/split_screen.rs"]
mod split_screen;
#[path = "../../examples/stress.rs"]
mod stress;
#[path = "../../examples/three_d.rs"]
mod three_d;

use rubble_demo_shell::{Covered, Page};
use wasm_bindgen::prelude::*;

fn main() {}

#[wasm_bindgen(raw_module = "../site/scores")]
extern "C" {
    #[wasm_bindgen(js_name = readBest)]
    fn read_best(game: &str) -> u32;

    #[wasm_bindgen(js_name = keepBest)]
    fn keep_best(game: &str, score: u32);
}

/// Says how many CSS pixels at each side of the canvas the stick and the buttons cover.
#[wasm_bindgen(js_name = setCovered)]
pub fn set_covered(left: f32, right: f32, bottom: f32) {
    Covered { left, right, bottom }.set();
}

/// Starts the example called `name`, and returns while it runs.
#[wasm_bindgen(js_name = runDemo)]
pub fn run_demo(name: &str, is_touch_screen: bool) {
    Page { is_touch_screen, read_best, keep_best }.set();
    let _ = match name {
        "asteroid_ring" => asteroid_ring::main(),
        "belt" => belt::main(),
        "blast" => blast::main(),
        "break_anything" => break_anything::main(),
        "fireworks" => fireworks::main(),
        "goblyn_stomp" => goblyn_stomp::main(),
        "rockdodger" => rockdodger::main(),
        "rockfield" => rockfield::main(),
        "side_view" => side_view::main(),
        "split_screen" => split_screen::main(),
        "stress" => stress::main(),
        "shooting_range" => shooting_range::main(),
        "three_d" => three_d::main(),
        other => panic!("`{other}` is in the site's list of demos, and not in this one"),
    };
}
