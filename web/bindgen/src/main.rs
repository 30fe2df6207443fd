//! `wasm-bindgen --target web INPUT --out-dir OUTPUT`, without the minutes that the whole tool takes to
//! build. The lock file keeps it at the version of the `wasm-bindgen` crate, as it must be.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: rubble_bindgen INPUT.wasm OUTPUT_FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(input).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true);
    Ok(bindgen.generate(output)?)
}
