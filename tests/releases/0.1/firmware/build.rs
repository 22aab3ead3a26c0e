//! Picks the board by the target, and gives the linker its memory map.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = if env::var("TARGET")?.starts_with("thumbv6m") { "microbit" } else { "mps2" };
    let out = env::var("OUT_DIR")?;
    fs::copy(format!("memory/{board}.x"), Path::new(&out).join("memory.x"))?;
    println!("cargo::rerun-if-changed=memory");
    println!(r#"cargo::rustc-check-cfg=cfg(board, values("microbit", "mps2"))"#);
    println!(r#"cargo::rustc-cfg=board="{board}""#);
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    Ok(())
}
