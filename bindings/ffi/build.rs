//! Writes the `extern "C"` function of each method in `src/api`.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/api");
    let api = generator::read(Path::new("src/api"))?;
    let exports = Path::new(&std::env::var("OUT_DIR")?).join("exports.rs");
    Ok(std::fs::write(exports, generator::rust::exports(&api))?)
}
