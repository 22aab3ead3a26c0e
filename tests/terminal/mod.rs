//! The terminal, and the client that talks to it.

mod chaos;
mod client;
mod host;
mod long_history;
mod model;
mod prompts;
mod restarts;
mod rules;
mod selection;
mod styled;

use support::rigs::terminal::{Rig, frames};
