//! A screen with the keys extension.
#![no_std]
#![no_main]

use glasstty::screen::Extension;

footprint::screen_image!(footprint::screen::OPTIONS.with_extensions(&[Extension::KEYS]));
