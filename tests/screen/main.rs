//! The screen and its history, through their public API.

mod behaviour;
mod clusters;
mod damage;
mod dump;
mod flicker;
mod generator;
mod input;
mod invariants;
mod links;
mod queries;
mod real_xterm;
mod settings;
mod terminfo;
mod xterm_js;

use support::rigs::screen::Terminal;
