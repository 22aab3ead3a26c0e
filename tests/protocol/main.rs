//! The protocol's terminal side, through its public API.

#[path = "../models/mod.rs"]
mod models;
#[path = "../oracles/mod.rs"]
mod oracles;
#[path = "../rigs/mod.rs"]
mod rigs;
#[path = "../support/mod.rs"]
mod support;

mod exhaustion;
mod lifecycle;
mod model;
mod session;
mod vectors;
mod wire;
