//! Pumps bytes between an embedded-io port and a terminal, an endpoint or a client.
//!
//! A short read or write, a write of nothing and an error all lose no byte: the next call goes on
//! where this one stopped. So does a call after an async one was cancelled, if the port allows that.
//!
//! ```
//! use embedded_io::{Read, Write};
//! use glasstty::io::{self, Pump, PumpError};
//! use glasstty::screen::Cell;
//! use glasstty::{Error, console::Console};
//!
//! fn serve<P: Read + Write>(
//!     uart: &mut P,
//!     console: &mut Console<&mut [Cell], &mut [u8]>,
//! ) -> Result<(), PumpError<P::Error, Error>> {
//!     let mut pump = Pump::new([0; 64]);
//!     loop {
//!         pump.step(uart, &mut io::console(console, &mut ()))?;
//!         // Draw what has changed.
//!     }
//! }
//! ```

mod flow;
mod keys;
mod line;
mod peer;
mod pump;

pub use flow::FlowControl;
pub use keys::KeyError;
pub use line::Charset;
pub use peer::{Peer, client, console, endpoint};
pub use pump::Pump;

use core::fmt;

/// Why a pump stopped. It can be called again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum PumpError<P, E> {
    /// The port failed.
    Port(P),
    /// The port read nothing, which says that its input has ended.
    EndOfInput,
    /// The port took nothing of a write.
    WriteZero,
    /// The peer takes no input.
    Peer(E),
}

impl<P: fmt::Display, E: fmt::Display> fmt::Display for PumpError<P, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Port(error) => write!(f, "the port failed: {error}"),
            Self::EndOfInput => f.write_str("the port's input has ended"),
            Self::WriteZero => f.write_str("the port takes no output"),
            Self::Peer(error) => error.fmt(f),
        }
    }
}

impl<P: core::error::Error, E: core::error::Error> core::error::Error for PumpError<P, E> {}
