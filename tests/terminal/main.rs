//! The terminal, and the client that talks to it.

mod chaos;
mod client;
mod long_history;
mod model;
mod restarts;
mod rules;
mod selection;
mod styled;

use support::rigs::terminal::{Rig, frames};
