//! `generator c|csharp|typescript` prints that language's side of the API.

use std::error::Error;
use std::io::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let api = generator::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/api"))?;
    let text = match std::env::args().nth(1).as_deref() {
        Some("c") => generator::c::header(&api),
        Some("csharp") => generator::csharp::source(&api),
        Some("typescript") => generator::typescript::module(&api),
        _ => return Err("usage: generator c|csharp|typescript".into()),
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
