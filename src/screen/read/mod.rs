//! What a host reads: rows, their runs of one style, and their glyphs.

pub(super) mod appearance;
pub(super) mod glyph;
pub(super) mod origin;
pub(super) mod row;
pub(super) mod run;
pub(super) mod trimmed;
