//! The screen and its history, through their public API.

#[path = "../models/mod.rs"]
mod models;
#[path = "../oracles/mod.rs"]
mod oracles;
#[path = "../rigs/mod.rs"]
mod rigs;
#[path = "../support/mod.rs"]
mod support;

mod behaviour;
mod flicker;
mod generator;
mod input;
mod invariants;
mod queries;
mod xterm_js;

use rigs::screen::Terminal;
