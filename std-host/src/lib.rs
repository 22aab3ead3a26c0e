//! The parts of [glasstty] for a host: running a real program in a [`pty`], reading and writing a
//! [`recording`] of its output, and drawing a screen as [`svg`].

pub mod pty;
pub mod recording;
pub mod svg;
