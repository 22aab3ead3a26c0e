//! What the tests, the fuzz targets and the benchmarks share.

#[cfg(feature = "checks")]
pub mod checks;
mod data;
pub mod framebuffer;
pub mod models;
pub mod oracles;
mod process;
pub mod rigs;

pub use data::{READ_SIZES, corpus, seeded, vectors};
pub use process::{example, is_running, peak_bytes, wait_until};
