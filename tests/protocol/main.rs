//! The protocol's terminal side, through its public API.

#[path = "../oracles/mod.rs"]
mod oracles;
#[path = "../support/mod.rs"]
mod support;

mod exhaustion;
mod host;
mod lifecycle;
mod model;
mod session;
mod vectors;
mod wire;
