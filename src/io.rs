//! Pumps bytes between an embedded-io port and a terminal, an endpoint or a client.
//!
//! A short read or write, a write of nothing and an error all lose no byte: the next call goes on
//! where this one stopped. So does a call after an async one was cancelled, if the port allows that.
//!
//! ```
//! use embedded_io::{Read, Write};
//! use glasstty::io::{self, Pump, PumpError};
//! use glasstty::screen::Cell;
//! use glasstty::terminal::{Terminal, TerminalError};
//!
//! fn serve<P: Read + Write>(
//!     uart: &mut P,
//!     terminal: &mut Terminal<&mut [Cell], &mut [u8]>,
//! ) -> Result<(), PumpError<P::Error, TerminalError>> {
//!     let mut pump = Pump::new([0; 64]);
//!     loop {
//!         pump.step(uart, &mut io::terminal(terminal, &mut ()))?;
//!         // Draw the rows that have changed.
//!     }
//! }
//! ```

use core::convert::Infallible;
use core::fmt;
use core::ops::Range;
use core::time::Duration;

use crate::protocol::{Adapter, BlockRecord, Client, ClientEvent, Endpoint, EndpointError};
use crate::scanner::{Scanner, Sink};
use crate::screen::Cell;
use crate::storage::{Storage, grown};
use crate::terminal::{Terminal, TerminalError};

/// How far a buffer that can grow is grown.
const READ_BYTES: usize = 4096;

/// Why a pump stopped. It can be called again.
///
/// ```
/// use glasstty::io::PumpError;
///
/// fn is_worth_retrying<P, E>(error: &PumpError<P, E>) -> bool {
///     matches!(error, PumpError::Port(_) | PumpError::WriteZero)
/// }
/// assert!(!is_worth_retrying(&PumpError::<(), ()>::EndOfInput));
/// ```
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
    /// The party takes no input.
    Party(E),
}

impl<P: fmt::Display, E: fmt::Display> fmt::Display for PumpError<P, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Port(error) => write!(f, "the port failed: {error}"),
            Self::EndOfInput => f.write_str("the port's input has ended"),
            Self::WriteZero => f.write_str("the port takes no output"),
            Self::Party(error) => error.fmt(f),
        }
    }
}

impl<P: core::error::Error, E: core::error::Error> core::error::Error for PumpError<P, E> {}

/// What a pump serves. Make one with [`terminal`], [`endpoint`] or [`client`].
///
/// ```
/// # use glasstty::{history::History, protocol::{Endpoint, Limits}, screen::*, terminal::Terminal};
/// use glasstty::io::{self, Party};
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE.with_query_answers());
/// # let endpoint = Endpoint::new([0; 2048], [0; 2048], [0; 2048], Limits::FIRMWARE);
/// # let mut terminal = Terminal::new(screen, History::new([0; 2048], 100), endpoint, [0; 2048]);
/// let sink = &mut ();
/// let mut party = io::terminal(&mut terminal, sink);
/// party.receive(b"\x1b[5n")?;
/// assert_eq!(party.output(), b"\x1b[0n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Party {
    /// Why it takes no input.
    type Error;

    /// Takes some of the input, and says how much. It is called only while there is no output.
    fn receive(&mut self, input: &[u8]) -> Result<usize, Self::Error>;

    /// The next bytes to send.
    fn output(&self) -> &[u8];

    /// Drops the first `len` of those, which have been sent.
    fn consume_output(&mut self, len: usize);
}

/// The input that has been read and not yet taken.
///
/// ```
/// use core::time::Duration;
/// use glasstty::io::{self, Pump};
/// use glasstty::protocol::{BlockRecord, Client};
///
/// let mut client = Client::new([0; 512], [0; 512], [BlockRecord::UNUSED; 4]);
/// client.negotiate("demo-", Duration::from_secs(1))?;
/// let mut wire = [0; 256];
/// Pump::new([0; 32]).send(&mut &mut wire[..], &mut io::client(&mut client, || Duration::ZERO, |_| {}))?;
/// assert!(wire.starts_with(b"\x1b]9002;") && client.output().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pump<S> {
    unread: Range<usize>,
    needs_flush: bool,
    buffer: S,
}

/// Writes the two methods once, for blocking ports and for async ones.
macro_rules! pump_methods {
    ($io:ident, $(#[$step_doc:meta])* $step:ident, $(#[$send_doc:meta])* $send:ident $(, $async:ident, $await:ident)?) => {
        $(#[$step_doc])*
        pub $($async)? fn $step<P: $io::Read + $io::Write, T: Party>(
            &mut self,
            port: &mut P,
            party: &mut T,
        ) -> Result<(), PumpError<P::Error, T::Error>> {
            self.$send(port, party)$(.$await)??;
            if self.unread.is_empty() {
                let buffer = grown(&mut self.buffer, READ_BYTES);
                self.unread = 0..port.read(buffer)$(.$await)?.map_err(PumpError::Port)?.min(buffer.len());
                if self.unread.is_empty() {
                    return Err(PumpError::EndOfInput);
                }
            }
            while let Some(input @ [_, ..]) = self.buffer.slice().get(self.unread.clone()) {
                self.unread.start += party.receive(input).map_err(PumpError::Party)?;
                self.$send(port, party)$(.$await)??;
            }
            Ok(())
        }

        $(#[$send_doc])*
        pub $($async)? fn $send<P: $io::Write, T: Party>(
            &mut self,
            port: &mut P,
            party: &mut T,
        ) -> Result<(), PumpError<P::Error, T::Error>> {
            // `write_all` panics on a write of nothing, and does not say how far it came.
            while !party.output().is_empty() {
                match port.write(party.output())$(.$await)?.map_err(PumpError::Port)? {
                    0 => return Err(PumpError::WriteZero),
                    len => party.consume_output(len),
                }
                self.needs_flush = true;
            }
            if self.needs_flush {
                port.flush()$(.$await)?.map_err(PumpError::Port)?;
                self.needs_flush = false;
            }
            Ok(())
        }
    };
}

impl<S: Storage> Pump<S> {
    /// `buffer` takes each read, and must not be empty. 64 bytes are plenty for a UART.
    pub const fn new(buffer: S) -> Self {
        Self { unread: 0..0, needs_flush: false, buffer }
    }

    pump_methods! {
        embedded_io,
        /// Sends what waits, reads once, gives the party all of that, and sends what it answers.
        step,
        /// Only sends what waits, such as a client's Operations.
        send
    }

    #[cfg(feature = "embedded-io-async")]
    pump_methods! {
        embedded_io_async,
        /// [`step`](Self::step) for an async port.
        step_async,
        /// [`send`](Self::send) for an async port.
        send_async,
        async,
        await
    }
}

/// A terminal as a party. `sink` shares its pass, and may be `&mut ()`.
pub fn terminal(
    terminal: &mut Terminal<impl Storage<Cell>, impl Storage>,
    sink: &mut impl Sink,
) -> impl Party<Error = TerminalError> {
    TerminalParty(terminal, sink)
}

/// An endpoint as a party.
pub fn endpoint<'a>(
    scanner: &'a mut Scanner,
    endpoint: &'a mut Endpoint<impl Storage, impl Storage, impl Storage>,
    adapter: &'a mut dyn Adapter,
) -> impl Party<Error = EndpointError> {
    EndpointParty(scanner, endpoint, adapter)
}

/// A client as a party. `now` is asked after each read, and `receive` is shown each event.
pub fn client(
    client: &mut Client<impl Storage, impl Storage<BlockRecord>>,
    now: impl FnMut() -> Duration,
    receive: impl FnMut(ClientEvent<'_>),
) -> impl Party<Error = Infallible> {
    ClientParty(client, now, receive)
}

struct TerminalParty<'a, 'k, C, S, K>(&'a mut Terminal<C, S>, &'k mut K);

impl<C: Storage<Cell>, S: Storage, K: Sink> Party for TerminalParty<'_, '_, C, S, K> {
    type Error = TerminalError;

    fn receive(&mut self, input: &[u8]) -> Result<usize, TerminalError> {
        self.0.feed_with(input, self.1)
    }

    fn output(&self) -> &[u8] {
        self.0.replies()
    }

    fn consume_output(&mut self, len: usize) {
        self.0.consume_replies(len);
    }
}

struct EndpointParty<'a, M, S, R>(&'a mut Scanner, &'a mut Endpoint<M, S, R>, &'a mut dyn Adapter);

impl<M: Storage, S: Storage, R: Storage> Party for EndpointParty<'_, M, S, R> {
    type Error = EndpointError;

    fn receive(&mut self, input: &[u8]) -> Result<usize, EndpointError> {
        Ok(self.0.feed(input, &mut self.1.sink(self.2)?))
    }

    fn output(&self) -> &[u8] {
        self.1.replies()
    }

    fn consume_output(&mut self, len: usize) {
        self.1.consume_replies(len);
    }
}

struct ClientParty<'a, S, R, N, F>(&'a mut Client<S, R>, N, F);

impl<S: Storage, R: Storage<BlockRecord>, N: FnMut() -> Duration, F: FnMut(ClientEvent<'_>)> Party
    for ClientParty<'_, S, R, N, F>
{
    type Error = Infallible;

    fn receive(&mut self, input: &[u8]) -> Result<usize, Infallible> {
        self.0.feed(input, self.1(), &mut self.2);
        Ok(input.len())
    }

    fn output(&self) -> &[u8] {
        self.0.output()
    }

    fn consume_output(&mut self, len: usize) {
        self.0.consume_output(len);
    }
}
