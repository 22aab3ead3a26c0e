//! The screen and its history, through their public API.

mod behaviour;
mod damage;
mod flicker;
mod generator;
mod input;
mod invariants;
mod queries;
mod xterm_js;

use support::rigs::screen::Terminal;
