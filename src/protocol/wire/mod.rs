//! The wire format in both directions: frames, the JSON in them, and the Messages that it spells.
//!
//! Nothing here knows of sessions. The endpoint and the client are both built on it.

pub(super) mod decoder;
pub(super) mod diagnostic;
pub(super) mod frame;
pub(super) mod json;
pub(super) mod message;
