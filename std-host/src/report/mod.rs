//! Shows a screen to other programs and to people, as JSON or as an [SVG picture](Svg).

mod json;
pub(crate) mod svg;
mod timeline;

pub use svg::Svg;

pub(crate) use json::{ScreenJson, ScreenText};
pub(crate) use timeline::Timeline;

use glasstty::screen::{Cell, Screen};
use glasstty::storage::CappedVec;

/// The screen of every terminal in this crate.
pub(crate) type HeapScreen = Screen<CappedVec<Cell>>;
