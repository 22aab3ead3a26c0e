//! What the tests, the fuzz targets and the benchmarks share.

#[cfg(feature = "checks")]
pub mod checks;
mod data;
pub mod framebuffer;
pub mod models;
pub mod oracles;
mod process;
pub mod rigs;
mod x_server;

pub use data::{READ_SIZES, corpus, seeded, vectors};
pub use process::{example, is_running, peak_bytes, wait_until};
pub use x_server::XServer;
