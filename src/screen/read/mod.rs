//! What a host reads: rows, and their runs of one style.

pub(super) mod appearance;
pub(super) mod origin;
pub(super) mod row;
pub(super) mod run;
pub(super) mod trimmed;
