//! A screen with every extension.
#![no_std]
#![no_main]

use glasstty::screen::Extension;

footprint::screen_image!(footprint::screen::OPTIONS.with_extensions(&[
    Extension::LAYOUT,
    Extension::CHARACTERS,
    Extension::STATE,
    Extension::styles(32, 768),
    Extension::REPLIES,
    Extension::KEYS
]));
