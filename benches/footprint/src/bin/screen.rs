//! A screen with no extension.
#![no_std]
#![no_main]

footprint::screen_image!(footprint::screen::OPTIONS);
