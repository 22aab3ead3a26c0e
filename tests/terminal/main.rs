//! The terminal, and the client that talks to it.

#[path = "../models/mod.rs"]
mod models;
#[path = "../oracles/mod.rs"]
mod oracles;
#[path = "../rigs/mod.rs"]
mod rigs;
#[path = "../support/mod.rs"]
mod support;

mod chaos;
mod client;
mod model;
mod rules;

use rigs::terminal::{Rig, frames};
