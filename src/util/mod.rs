//! Small pieces that know nothing of terminals.

pub(crate) mod base64;
mod code;
pub(crate) mod decimal;
mod either;
pub(crate) mod hash;
pub(crate) mod word;

pub(crate) use code::Code;
pub(crate) use either::Either;
