//! Moves the bytes.

use core::ops::Range;

use super::keys::{KeyError, KeyQueue};
use super::line::{Charset, Line};
use super::{Peer, PumpError};
use crate::storage::{Storage, grown};

/// How far a buffer that can grow is grown.
const READ_BYTES: usize = 4096;
/// After this much input, catching up makes way for drawing and for keys.
const CATCH_UP_BYTES: usize = 4096;

/// The input that has been read and not yet taken, and the keys that have not been sent.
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
    keys: KeyQueue,
    line: Line,
    buffer: S,
}

/// Writes the methods once, for blocking ports and for async ones.
macro_rules! pump_methods {
    (
        $io:ident, $read:ident, $refill:ident, $try_refill:ident,
        $(#[$step_doc:meta])* $step:ident,
        $(#[$catch_up_doc:meta])* $catch_up:ident,
        $(#[$send_doc:meta])* $send:ident
        $(, $async:ident, $await:ident)?
    ) => {
        $(#[$step_doc])*
        pub $($async)? fn $step<P: $io::Read + $io::Write, T: Peer>(
            &mut self,
            port: &mut P,
            peer: &mut T,
        ) -> Result<(), PumpError<P::Error, T::Error>> {
            self.$send(port, peer)$(.$await)??;
            if self.unread.is_empty() {
                self.$refill(port, peer)$(.$await)??;
            }
            while let Some(input @ [_, ..]) = self.buffer.slice().get(self.unread.clone()) {
                self.unread.start += peer.receive(input).map_err(PumpError::Peer)?;
                self.$send(port, peer)$(.$await)??;
            }
            Ok(())
        }

        $(#[$catch_up_doc])*
        pub $($async)? fn $catch_up<P: $io::Read + $io::ReadReady + $io::Write, T: Peer>(
            &mut self,
            port: &mut P,
            peer: &mut T,
        ) -> Result<bool, PumpError<P::Error, T::Error>> {
            let (finishes_update, mut taken) = (peer.is_in_update(), 0);
            loop {
                self.$send(port, peer)$(.$await)??;
                if taken >= CATCH_UP_BYTES || (finishes_update && !peer.is_in_update()) {
                    return Ok(true);
                }
                if self.unread.is_empty() && !self.$try_refill(port, peer)$(.$await)?? {
                    return Ok(taken > 0);
                }
                let input = self.buffer.slice().get(self.unread.clone()).unwrap_or_default();
                let len = peer.receive(input).map_err(PumpError::Peer)?;
                self.unread.start += len;
                taken += len;
            }
        }

        $(#[$send_doc])*
        pub $($async)? fn $send<P: $io::Write, T: Peer>(
            &mut self,
            port: &mut P,
            peer: &mut T,
        ) -> Result<(), PumpError<P::Error, T::Error>> {
            loop {
                // Whichever of the two has been begun is finished first.
                let is_key = self.keys.is_begun() || peer.output().is_empty();
                let bytes = if is_key { self.keys.unsent() } else { peer.output() };
                if bytes.is_empty() {
                    break;
                }
                // `write_all` panics on a write of nothing, and does not say how far it came.
                match port.write(bytes)$(.$await)?.map_err(PumpError::Port)? {
                    0 => return Err(PumpError::WriteZero),
                    len if is_key => self.keys.consume(len),
                    len => peer.consume_output(len),
                }
                self.needs_flush = true;
            }
            if self.needs_flush {
                port.flush()$(.$await)?.map_err(PumpError::Port)?;
                self.needs_flush = false;
            }
            Ok(())
        }

        $($async)? fn $refill<P: $io::Read, T: Peer>(
            &mut self,
            port: &mut P,
            peer: &mut T,
        ) -> Result<(), PumpError<P::Error, T::Error>> {
            let buffer = grown(&mut self.buffer, READ_BYTES);
            let room = self.line.room(buffer);
            let most = room.len();
            match $read(port, room, peer)$(.$await)? {
                Ok(len @ 1..) => self.unread = 0..self.line.translate(buffer, len.min(most)),
                nothing => {
                    peer.idle();
                    return Err(nothing.map_or_else(PumpError::Port, |_| PumpError::EndOfInput));
                }
            }
            Ok(())
        }
    };
}

impl<S: Storage> Pump<S> {
    /// `buffer` takes each read, and must not be empty. 64 bytes are plenty for a UART.
    pub const fn new(buffer: S) -> Self {
        Self { unread: 0..0, needs_flush: false, keys: KeyQueue::new(), line: Line::PLAIN, buffer }
    }

    /// For a host that ends its lines with LF alone: each LF also returns the cursor. That spoils
    /// full-screen programs. A read then takes a third of the buffer, which needs 3 bytes or more.
    #[must_use]
    pub const fn with_lone_line_feeds(mut self) -> Self {
        self.line = self.line.with_returns();
        self
    }

    /// For a host that ends its lines with CR alone: each CR also moves down a line, and an LF right
    /// after it is dropped. That spoils progress bars and full-screen programs. A read then takes a
    /// third of the buffer, which needs 3 bytes or more.
    #[must_use]
    pub const fn with_lone_carriage_returns(mut self) -> Self {
        self.line = self.line.with_line_feeds();
        self
    }

    /// For a host that speaks `charset` instead of UTF-8, in its output and in the keys that it
    /// takes. A read then takes a third of the buffer, which needs 3 bytes or more.
    #[must_use]
    pub const fn with_charset(mut self, charset: Charset) -> Self {
        self.line = self.line.with_charset(charset);
        self
    }

    /// Queues the bytes of a key, or of a piece of a paste, for the next call to send. They go out
    /// in one piece, and never inside a reply. The queue holds 32 bytes, which any key fits in.
    /// After an error none of the bytes is queued.
    pub fn queue_key(&mut self, bytes: &[u8]) -> Result<(), KeyError> {
        self.keys.push(|queue| self.line.encode(bytes, queue))
    }

    pump_methods! {
        embedded_io, read, refill, try_refill,
        /// Sends what waits, reads once, gives the peer all of that, and sends what it answers.
        step,
        /// Sends what waits, and gives the peer the input that has already come, without waiting
        /// for more. Draw after it, so that one drawing serves all that came during the last.
        ///
        /// It also returns after 4 KiB, and at the end of a synchronized update in which it began.
        /// The result is `false` if there was no input: then it is safe to sleep until some comes.
        ///
        /// The port's `read_ready` must also announce a line error. That of embassy-rp's buffered
        /// UART does not, so use `catch_up_async` there.
        catch_up,
        /// Only sends what waits, such as keys or a client's Operations.
        send
    }

    #[cfg(feature = "embedded-io-async")]
    pump_methods! {
        embedded_io_async, read_async, refill_async, try_refill_async,
        /// [`step`](Self::step) for an async port.
        step_async,
        /// [`catch_up`](Self::catch_up) for an async port. It also finds a line error that
        /// `read_ready` does not announce, by starting a read and dropping it if it has to wait. So a
        /// read that is cancelled must lose nothing, as on a buffered UART.
        catch_up_async,
        /// [`send`](Self::send) for an async port.
        send_async,
        async,
        await
    }

    /// Reads if that takes no waiting, and returns whether it did.
    fn try_refill<P: embedded_io::Read + embedded_io::ReadReady, T: Peer>(
        &mut self,
        port: &mut P,
        peer: &mut T,
    ) -> Result<bool, PumpError<P::Error, T::Error>> {
        if !port.read_ready().map_err(PumpError::Port)? {
            peer.idle();
            return Ok(false);
        }
        self.refill(port, peer).map(|()| true)
    }

    /// Tries a read even if the port is not ready. After a line error, embassy-rp's buffered UART
    /// receives nothing more until a read has reported the error, and so never becomes ready.
    #[cfg(feature = "embedded-io-async")]
    async fn try_refill_async<P: embedded_io_async::Read + embedded_io::ReadReady, T: Peer>(
        &mut self,
        port: &mut P,
        peer: &mut T,
    ) -> Result<bool, PumpError<P::Error, T::Error>> {
        use core::task::Poll;

        let is_ready = port.read_ready().map_err(PumpError::Port)?;
        let mut refill = core::pin::pin!(self.refill_async(port, peer));
        core::future::poll_fn(|context| match refill.as_mut().poll(context) {
            Poll::Pending if !is_ready => Poll::Ready(Ok(false)),
            poll => poll.map_ok(|()| true),
        })
        .await
    }
}

fn read<P: embedded_io::Read>(
    port: &mut P,
    buffer: &mut [u8],
    _: &mut impl Peer,
) -> Result<usize, P::Error> {
    port.read(buffer)
}

#[cfg(feature = "embedded-io-async")]
async fn read_async<P: embedded_io_async::Read>(
    port: &mut P,
    buffer: &mut [u8],
    peer: &mut impl Peer,
) -> Result<usize, P::Error> {
    let mut read = core::pin::pin!(port.read(buffer));
    core::future::poll_fn(|context| {
        let poll = read.as_mut().poll(context);
        if poll.is_pending() {
            peer.idle();
        }
        poll
    })
    .await
}
