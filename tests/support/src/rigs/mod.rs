//! Each part set up with its storage and its loop, for the tests and the fuzz targets.

#![allow(dead_code, reason = "each test uses a part")]

pub mod endpoint;
pub mod screen;
pub mod terminal;
