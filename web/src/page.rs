//! What the page does for the program.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../site/page")]
extern "C" {
    /// The part of the address after `#`.
    #[wasm_bindgen(js_name = readLink)]
    pub fn read_link() -> String;

    #[wasm_bindgen(js_name = writeLink)]
    pub fn write_link(link: &str);

    /// Shows `message` as plain text.
    pub fn warn(message: &str);

    pub fn download(name: &str, text: &str);
}
