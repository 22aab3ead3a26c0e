//! The terminal, and the client that talks to it.

mod chaos;
mod client;
mod model;
mod rules;
mod selection;
mod styled;

use support::rigs::terminal::{Rig, frames};
