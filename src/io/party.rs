//! What stands behind a pump.

use core::convert::Infallible;
use core::time::Duration;

use crate::console::Console;
use crate::protocol::{Adapter, BlockRecord, Client, ClientEvent, Endpoint, EndpointError};
use crate::scanner::{Scanner, Sink};
use crate::screen::{Cell, ScreenError};
use crate::storage::Storage;
use crate::terminal::{Terminal, TerminalError};

/// What a pump serves. Make one with [`terminal`], [`console`], [`endpoint`] or [`client`].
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

    /// Called when the port turns out to have no input, so that deadlines can pass.
    fn idle(&mut self) {}

    /// Whether the input so far ends inside a synchronized update.
    fn is_in_update(&self) -> bool {
        false
    }
}

/// A terminal as a party. `sink` shares its pass, and may be `&mut ()`.
pub fn terminal(
    terminal: &mut Terminal<impl Storage<Cell>, impl Storage>,
    sink: &mut impl Sink,
) -> impl Party<Error = TerminalError> {
    TerminalParty(terminal, sink)
}

/// A console as a party. `sink` shares its pass, and may be `&mut ()`.
pub fn console(
    console: &mut Console<impl Storage<Cell>, impl Storage>,
    sink: &mut impl Sink,
) -> impl Party<Error = ScreenError> {
    ConsoleParty(console, sink)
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
///
/// Its [deadline](Client::deadline) passes when the pump finds no input: in
/// [`catch_up`](super::Pump::catch_up), when a read fails or times out, and each time that an async
/// read is polled in vain. A read that blocks for ever gives it no chance.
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

    fn is_in_update(&self) -> bool {
        self.0.screen().modes().synchronized_output
    }
}

struct ConsoleParty<'a, 'k, C, S, K>(&'a mut Console<C, S>, &'k mut K);

impl<C: Storage<Cell>, S: Storage, K: Sink> Party for ConsoleParty<'_, '_, C, S, K> {
    type Error = ScreenError;

    fn receive(&mut self, input: &[u8]) -> Result<usize, ScreenError> {
        self.0.feed_with(input, self.1)
    }

    fn output(&self) -> &[u8] {
        self.0.replies()
    }

    fn consume_output(&mut self, len: usize) {
        self.0.consume_replies(len);
    }

    fn is_in_update(&self) -> bool {
        self.0.screen().modes().synchronized_output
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

    fn idle(&mut self) {
        if self.0.deadline().is_some() {
            self.0.feed(&[], self.1(), &mut self.2);
        }
    }
}
