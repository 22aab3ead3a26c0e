//! What the fuzz targets check. `cargo test` runs the same checks on the seeds.

pub mod checks;
#[path = "../../tests/models/mod.rs"]
mod models;
#[path = "../../tests/oracles/mod.rs"]
mod oracles;
#[path = "../../tests/rigs/mod.rs"]
mod rigs;
