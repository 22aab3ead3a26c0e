//! Gives the linker its memory map, and the images the loop that the manual shows.

use std::error::Error;
use std::{env, fs};

const MANUAL: &str = "../../docs/firmware.md";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rerun-if-changed={MANUAL}");
    let manual = fs::read_to_string(MANUAL)?;
    let section = manual.split("## The loop").nth(1).ok_or("the manual has no loop")?;
    let code = section.split("```").nth(1).and_then(|code| code.strip_prefix("rust"));
    let path = format!("{}/manual.rs", env::var("OUT_DIR")?);
    Ok(fs::write(path, code.ok_or("the manual's loop has no code")?)?)
}
