//! The screen and its history, through their public API.

mod behaviour;
mod clusters;
mod damage;
mod dump;
mod firmware;
mod generator;
mod heap;
mod input;
mod invariants;
mod links;
mod mirror;
mod no_loss;
mod queries;
mod real_xterm;
mod settings;
mod terminfo;
mod updates;
mod xterm_js;

use support::rigs::screen::Terminal;
