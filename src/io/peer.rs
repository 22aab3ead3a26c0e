//! What stands behind a pump.

use core::convert::Infallible;
use core::time::Duration;

use crate::Error;
use crate::protocol::{Adapter, BlockRecord, Client, ClientEvent, Endpoint, EndpointError};
use crate::scanner::{Scanner, Sink};
use crate::screen::Cell;
use crate::storage::Storage;
use crate::terminal::{BlockPart, Terminal};

/// What a pump serves. Make one with [`console`], [`endpoint`] or [`client`].
pub trait Peer {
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

    /// Whether the input so far ends inside a synchronized update. A peer that can say so returns from
    /// [`receive`](Self::receive) at the end of each update.
    fn is_in_update(&self) -> bool {
        false
    }
}

/// A console, or a terminal with Blocks, as a peer. `sink` shares its pass, and may be `&mut ()`.
pub fn console(
    terminal: &mut Terminal<impl Storage<Cell>, impl Storage, impl BlockPart>,
    sink: &mut impl Sink,
) -> impl Peer<Error = Error> {
    terminal.screen_mut().expect_replies_to_be_sent();
    TerminalPeer(terminal, sink)
}

/// An endpoint as a peer.
pub fn endpoint<'a>(
    scanner: &'a mut Scanner,
    endpoint: &'a mut Endpoint<impl Storage, impl Storage, impl Storage>,
    adapter: &'a mut dyn Adapter,
) -> impl Peer<Error = EndpointError> {
    EndpointPeer(scanner, endpoint, adapter)
}

/// A client as a peer. `now` is asked after each read, and `receive` is shown each event.
///
/// Its [deadline](Client::deadline) passes when the pump finds no input: in
/// [`catch_up`](super::Pump::catch_up), when a read fails or times out, and each time that an async
/// read is polled in vain. A read that blocks for ever gives it no chance.
pub fn client(
    client: &mut Client<impl Storage, impl Storage<BlockRecord>>,
    now: impl FnMut() -> Duration,
    receive: impl FnMut(ClientEvent<'_>),
) -> impl Peer<Error = Infallible> {
    ClientPeer(client, now, receive)
}

struct TerminalPeer<'a, 'k, C, S, B: BlockPart, K>(&'a mut Terminal<C, S, B>, &'k mut K);

impl<C: Storage<Cell>, S: Storage, B: BlockPart, K: Sink> Peer
    for TerminalPeer<'_, '_, C, S, B, K>
{
    type Error = Error;

    fn receive(&mut self, input: &[u8]) -> Result<usize, Error> {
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

struct EndpointPeer<'a, M, S, R>(&'a mut Scanner, &'a mut Endpoint<M, S, R>, &'a mut dyn Adapter);

impl<M: Storage, S: Storage, R: Storage> Peer for EndpointPeer<'_, M, S, R> {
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

struct ClientPeer<'a, S, R, N, F>(&'a mut Client<S, R>, N, F);

impl<S: Storage, R: Storage<BlockRecord>, N: FnMut() -> Duration, F: FnMut(ClientEvent<'_>)> Peer
    for ClientPeer<'_, S, R, N, F>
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
