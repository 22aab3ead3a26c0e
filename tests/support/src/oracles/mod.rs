//! Slow, plain implementations that the real ones must agree with. The fuzz targets use them too.
#![allow(dead_code, reason = "each test and each fuzz target uses a part")]

pub mod events;
pub mod frames;
pub mod json;
pub mod scanner;
