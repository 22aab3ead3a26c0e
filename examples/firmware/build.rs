//! Picks the board by the target, and gives the linker its memory map.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = if env::var("TARGET")?.starts_with("thumbv6m") { "microbit" } else { "mps2" };
    let out = env::var("OUT_DIR")?;
    fs::copy(format!("memory/{board}.x"), Path::new(&out).join("memory.x"))?;
    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!(r#"cargo::rustc-check-cfg=cfg(board, values("microbit", "mps2"))"#);
    println!(r#"cargo::rustc-cfg=board="{board}""#);
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    // The script comes with defmt, so a project without that has none.
    if fs::read_to_string("Cargo.toml")?.lines().any(|line| line.starts_with("defmt")) {
        println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    }
    Ok(())
}
