//! What must hold over a list of steps. Property tests and fuzz targets each make their own lists.

pub mod blinks;
pub mod c_interface;
pub mod chaos;
pub mod content;
pub mod document;
pub mod dump;
pub mod flashes;
pub mod mirror;
pub mod screen;
pub mod session;
pub mod shadow;
