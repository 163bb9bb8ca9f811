//! Writes the ES module for a built `.wasm` file: `wasm-glue FILE FOLDER`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("pass a file and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(file)
        .out_name("native")
        .web(true)?
        .typescript(true)
        .remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
