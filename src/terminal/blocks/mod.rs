//! How Blocks are stored and laid out.
//!
//! A Block keeps its source text, and is laid out only where it is looked at, so a change far back in
//! the history moves nothing.

pub(super) mod landmarks;
pub(super) mod layout;
pub(super) mod list;
pub(super) mod source;
pub(super) mod styled;
pub(super) mod wrap;
