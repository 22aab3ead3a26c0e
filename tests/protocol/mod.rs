//! The protocol's terminal side, through its public API.

mod exhaustion;
mod lifecycle;
mod model;
mod session;
mod vectors;
mod wire;
