//! What must hold over a list of steps. Property tests and fuzz targets each make their own lists.

#![allow(dead_code, reason = "each test uses a part")]

pub mod chaos;
pub mod document;
pub mod screen;
pub mod session;
