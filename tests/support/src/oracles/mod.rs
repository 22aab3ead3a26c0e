//! Slow, plain implementations that the real ones must agree with. The fuzz targets use them too.

pub mod events;
pub mod frames;
pub mod json;
pub mod scanner;
