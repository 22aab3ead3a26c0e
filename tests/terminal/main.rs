//! The terminal, and the client that talks to it.

mod chaos;
mod client;
mod model;
mod rules;

use support::rigs::terminal::{Rig, frames};
