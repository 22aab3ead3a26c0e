//! Each part set up with its storage and its loop, for the tests and the fuzz targets.

pub mod c;
pub mod easel;
pub mod endpoint;
pub mod screen;
pub mod serial;
pub mod terminal;
