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

use wasm_bindgen::prelude::*;

fn main() {}

/// Starts the example called `name`, and returns while it runs.
#[wasm_bindgen(js_name = runDemo)]
pub fn run_demo(name: &str, is_touch_screen: bool) {
    rubble_demo_shell::Controls::set(match is_touch_screen {
        true => rubble_demo_shell::Controls::Touch,
        false => rubble_demo_shell::Controls::KeysOnPage,
    });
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
