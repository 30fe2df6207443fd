//! Every windowed example in one program, so that a visitor downloads Bevy once. The page picks one.

mod checks;
mod link;
mod page;

#[path = "../../examples/asteroid_ring.rs"]
mod asteroid_ring;
#[path = "../../examples/belt.rs"]
mod belt;
#[path = "../../examples/blast.rs"]
mod blast;
#[path = "../../examples/goblyn_stomp/main.rs"]
mod goblyn_stomp;
#[allow(dead_code, reason = "its `main` is for the desktop")]
#[path = "../../examples/playground/main.rs"]
mod playground;
#[path = "../../examples/rockdodger/main.rs"]
mod rockdodger;
#[path = "../../examples/rockfield.rs"]
mod rockfield;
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
pub fn run_demo(name: &str) {
    let _ = match name {
        "asteroid_ring" => asteroid_ring::main(),
        "belt" => belt::main(),
        "blast" => blast::main(),
        "goblyn_stomp" => goblyn_stomp::main(),
        "rockdodger" => rockdodger::main(),
        "rockfield" => rockfield::main(),
        "side_view" => side_view::main(),
        "split_screen" => split_screen::main(),
        "stress" => stress::main(),
        "three_d" => three_d::main(),
        "playground" => playground::app(link::download).add_plugins(link::plugin).run(),
        other => panic!("`{other}` is in the site's list of demos, and not in this one"),
    };
}
