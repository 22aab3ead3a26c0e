//! The pumps, over a port that misbehaves in every way that it may.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use embedded_io::{ErrorKind, ErrorType};
use glasstty::io::{self, Charset, FlowControl, KeyError, Peer, Pump, PumpError};
use glasstty::protocol::{Client, ClientEvent, ContentSupport, Endpoint, Store};
use glasstty::scanner::Scanner;
use glasstty::screen::Size;
use glasstty::terminal::Terminal;
use proptest::prelude::*;

#[derive(Default)]
struct Port {
    input: VecDeque<u8>,
    unflushed: Vec<u8>,
    output: Vec<u8>,
    /// For each call: 0 does nothing, 1 fails, 2 is not ready, and more is the most bytes to move.
    moods: Vec<usize>,
}

impl Port {
    fn with(input: impl AsRef<[u8]>) -> Self {
        Self { input: input.as_ref().to_vec().into(), ..Self::default() }
    }

    fn mood(&mut self) -> Result<usize, ErrorKind> {
        self.moods
            .pop()
            .map_or(Ok(usize::MAX), |mood| if mood == 1 { Err(ErrorKind::Other) } else { Ok(mood) })
    }

    async fn ready(&mut self) {
        poll_fn(|_| self.moods.pop_if(|mood| *mood == 2).map_or(Poll::Ready(()), |_| Poll::Pending))
            .await
    }
}

impl ErrorType for Port {
    type Error = ErrorKind;
}

impl embedded_io::Read for Port {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let len = self.mood()?.min(buffer.len()).min(self.input.len());
        buffer[..len].fill_with(|| self.input.pop_front().unwrap());
        Ok(len)
    }
}

impl embedded_io::ReadReady for Port {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(self.mood()? != 0 && !self.input.is_empty())
    }
}

impl embedded_io::Write for Port {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        let len = self.mood()?.min(bytes.len());
        self.unflushed.extend(&bytes[..len]);
        Ok(len)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.mood().map(|_| self.output.append(&mut self.unflushed))
    }
}

impl embedded_io_async::Read for Port {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        self.ready().await;
        embedded_io::Read::read(self, buffer)
    }
}

impl embedded_io_async::Write for Port {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.ready().await;
        embedded_io::Write::write(self, bytes)
    }

    async fn flush(&mut self) -> Result<(), ErrorKind> {
        self.ready().await;
        embedded_io::Write::flush(self)
    }
}

/// Pumps all the input, going on after every error, and returns the output.
fn pump(peer: &mut impl Peer, input: &[u8], moods: &[usize], is_async: bool) -> Vec<u8> {
    let (mut pump, mut port) = (
        Pump::new([0; 16]),
        Port { input: input.to_vec().into(), moods: moods.to_vec(), ..Port::default() },
    );
    loop {
        // A step that is not ready is cancelled.
        let result = match is_async {
            true => poll_once(pump.step_async(&mut port, peer)),
            false => Poll::Ready(pump.step(&mut port, peer)),
        };
        if matches!(result, Poll::Ready(Err(PumpError::EndOfInput))) && port.input.is_empty() {
            return port.output;
        }
    }
}

fn poll_once<T>(future: impl Future<Output = T>) -> Poll<T> {
    pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

proptest! {
    #![proptest_config(support::seeded(200))]

    #[test]
    fn keys_and_replies_never_cut_each_other(
        moods in prop::collection::vec(0..5_usize, 0..600),
        calls in prop::collection::vec(0..6_u8, 0..300),
    ) {
        let (mut terminal, mut pump) = (Terminal::on_heap(Size::new(2, 10), 0), Pump::new([0; 16]));
        let (mut port, mut typed) = (Port { moods, ..Port::with("\x1b[6n".repeat(20)) }, 0);
        let sink = &mut ();
        let peer = &mut io::console(&mut terminal, sink);
        for call in calls {
            match call {
                0 => _ = pump.step(&mut port, peer),
                1 => _ = poll_once(pump.step_async(&mut port, peer)),
                2 => _ = pump.catch_up(&mut port, peer),
                3 => _ = poll_once(pump.catch_up_async(&mut port, peer)),
                _ => typed += usize::from(pump.queue_key(b"<key>").is_ok()),
            }
        }
        port.moods.clear();
        while pump.catch_up(&mut port, peer).unwrap() {}
        let sent = String::from_utf8(port.output).unwrap();
        let (keys, replies) = (sent.matches("<key>").count(), sent.matches("\x1b[1;1R").count());
        prop_assert_eq!((keys, replies, sent.len()), (typed, 20, 5 * typed + 6 * 20));
    }

    #[test]
    fn a_translated_line_loses_nothing_in_any_buffer(
        moods in prop::collection::vec(0..9_usize, 0..100),
        len in 3..40_usize,
    ) {
        let (mut terminal, mut buffer) = (Terminal::on_heap(Size::new(3, 10), 0), vec![0; len]);
        let mut pump = Pump::new(&mut buffer[..]).with_charset(Charset::CP437).with_lone_line_feeds();
        let mut port = Port { moods, ..Port::with(b"\xC9\xCD\xCD\xBB\xB0\xB1\n\x1b[6n\x82\x9Bx\r\n\xDB\xE3") };
        for _ in 0..200 {
            _ = pump.step(&mut port, &mut io::console(&mut terminal, &mut ()));
        }
        prop_assert_eq!(terminal.screen().to_string(), "╔══╗░▒\né¢x\n█π");
        prop_assert_eq!(port.output, b"\x1b[2;1R");
    }

    #[test]
    fn each_kind_of_line_end_moves_down_once(
        moods in prop::collection::vec(0..9_usize, 0..100),
        len in 3..40_usize,
        takes_line_feeds: bool,
    ) {
        let (mut terminal, mut buffer) = (Terminal::on_heap(Size::new(8, 10), 0), vec![0; len]);
        let mut pump = Pump::new(&mut buffer[..]).with_lone_carriage_returns();
        if takes_line_feeds {
            pump = pump.with_lone_line_feeds();
        }
        let mut port = Port { moods, ..Port::with("a\rb\r\nc\r\rd\r\n\ne\nf") };
        for _ in 0..200 {
            _ = pump.catch_up(&mut port, &mut io::console(&mut terminal, &mut ()));
        }
        let last = if takes_line_feeds { "f" } else { " f" };
        prop_assert_eq!(terminal.screen().to_string(), format!("a\nb\nc\n\nd\n\ne\n{last}"));
    }

    #[test]
    fn no_byte_is_lost(moods in prop::collection::vec(0..9_usize, 0..2000), is_async: bool) {
        let mut client = Client::on_heap();
        client.negotiate("p-", Duration::MAX).unwrap();
        let query = client.output().to_vec();
        let input = [b"one\x1b[6n", &query[..], b"\x1b[ctwo", &query[..], b"\x1b[5n"].concat();

        let mut terminal = Terminal::on_heap(Size::new(2, 10), 0);
        let replies = pump(&mut io::console(&mut terminal, &mut ()), &input, &moods, is_async);
        prop_assert_eq!(terminal.screen().to_string(), "onetwo");
        let mut endpoint = Endpoint::on_heap().with_support();
        let mut store = Store::new([0; 0]).with_content_support(ContentSupport::ALL);
        let frames = pump(&mut io::endpoint(&mut Scanner::new(), &mut endpoint, &mut store), &input, &moods, is_async);
        let (first, second) = frames.split_at(frames.len() / 2);
        prop_assert_eq!(&replies, &[b"\x1b[1;4R", first, b"\x1b[?64;6;21;22;28c", second, b"\x1b[0n"].concat());

        let (mut keys, mut is_supported) = (Vec::<u8>::new(), false);
        let receive = |event: ClientEvent<'_>| match event {
            ClientEvent::Keys(bytes) => keys.extend(bytes),
            event => is_supported = event == ClientEvent::Supported,
        };
        let sent = pump(&mut io::client(&mut client, || Duration::ZERO, receive), &replies, &moods, is_async);
        prop_assert_eq!((sent, &keys[..], is_supported), (query, &b"\x1b[1;4R\x1b[?64;6;21;22;28c\x1b[0n"[..], true));
    }
}

#[test]
fn each_stop_has_its_error() {
    let (mut terminal, mut pump) = (Terminal::on_heap(Size::new(2, 10), 0), Pump::new([0; 4]));
    let mut port =
        Port { input: b"\x1b[5nx".to_vec().into(), moods: vec![0, 9, 1, 0], ..Port::default() };
    let mut step = |terminal: &mut Terminal<_, _>| {
        pump.step(&mut port, &mut io::console(terminal, &mut ())).unwrap_err()
    };
    let errors = [(); 3].map(|()| step(&mut terminal));
    assert_eq!(
        errors,
        [PumpError::EndOfInput, PumpError::Port(ErrorKind::Other), PumpError::WriteZero]
    );
    terminal.finish(&mut ()).unwrap();
    assert_eq!(step(&mut terminal), PumpError::Peer(glasstty::Error::Finished));
}

#[test]
fn a_latin_1_host_gets_its_keys_in_latin_1_and_a_refused_key_leaves_nothing() {
    let mut terminal = Terminal::on_heap(Size::new(2, 10), 0);
    let mut pump = Pump::new([0; 16]).with_charset(Charset::LATIN_1);
    let mut port = Port::with(b"gr\xFC\xDFe\n\xA3");
    assert_eq!(pump.queue_key("\x1bé".as_bytes()), Ok(()));
    assert_eq!(pump.queue_key("\x1b€".as_bytes()), Err(KeyError::NotInCharset));
    assert_eq!(pump.queue_key(&[b'x'; 31]), Err(KeyError::QueueFull));
    assert_eq!(pump.queue_key(b"\x1b[M \xC8!"), Ok(()));
    assert_eq!(pump.catch_up(&mut port, &mut io::console(&mut terminal, &mut ())), Ok(true));
    assert_eq!(terminal.screen().to_string(), "grüße\n     £");
    assert_eq!(port.output, b"\x1b\xE9\x1b[M \xC8!");
}

#[test]
fn catching_up_stops_after_4_kib_and_at_the_end_of_an_update_that_it_began_in() {
    let (mut terminal, mut pump) = (Terminal::on_heap(Size::new(2, 10), 0), Pump::new([0; 64]));
    let mut port = Port::with("\r".repeat(5000) + "\x1b[?2026hal");
    let mut catch_up = |port: &mut Port| {
        let has_input = pump.catch_up(port, &mut io::console(&mut terminal, &mut ())).unwrap();
        let screen = terminal.screen();
        (has_input, port.input.len(), screen.modes().synchronized_output, screen.to_string())
    };
    assert_eq!(catch_up(&mut port), (true, 914, false, "".into()));
    assert_eq!(catch_up(&mut port), (true, 0, true, "al".into()));
    assert_eq!(catch_up(&mut port), (false, 0, true, "al".into()));
    port.input.extend(b"l\x1b[?2026l\x1b[?2026h\rnext");
    assert_eq!(catch_up(&mut port), (true, 0, false, "all".into()));
    assert_eq!(catch_up(&mut port), (true, 0, true, "next".into()));
    // iTerm2's spelling, and a full reset.
    port.input.extend(b"!\x1bP=2s\x1b\\\x1bP=1s\x1b\\\rthird");
    assert_eq!(catch_up(&mut port), (true, 0, false, "next!".into()));
    assert_eq!(catch_up(&mut port), (true, 0, true, "third".into()));
    port.input.extend(b"\x1bcshell");
    assert_eq!(catch_up(&mut port), (true, 0, false, "".into()));
}

#[test]
fn the_deadlines_of_a_client_pass_on_a_silent_line() {
    // A read that ends, one that times out, one that is pending, and catching up.
    for (way, mood) in [0, 1, 2, 9].into_iter().enumerate() {
        let (mut client, mut pump) = (Client::on_heap(), Pump::new([0; 16]));
        client.negotiate("p-", Duration::from_secs(1)).unwrap();
        let (now, events) = (Cell::new(Duration::ZERO), RefCell::new(Vec::new()));
        let note = |event: ClientEvent<'_>| events.borrow_mut().push(format!("{event:?}"));
        let peer = &mut io::client(&mut client, || now.get(), note);
        pump.step(&mut Port::with("\x1b"), peer).unwrap();
        for (millis, expected) in [(1, 0), (999, 1), (1000, 2)] {
            now.set(Duration::from_millis(millis));
            let port = &mut Port { moods: vec![mood], ..Port::default() };
            match way {
                0 | 1 => assert!(pump.step(port, peer).is_err()),
                2 => assert!(poll_once(pump.step_async(port, peer)).is_pending()),
                _ => assert_eq!(pump.catch_up(port, peer), Ok(false)),
            }
            assert_eq!(*events.borrow(), ["Keys([27])", "Unsupported"][..expected], "{way}");
        }
    }
}

/// embassy-rp 0.10's buffered UART. Its interrupt moves bytes from the FIFO into a queue. A damaged byte
/// masks the interrupt until a read returns, and `read_ready` looks only at the queue.
#[derive(Default)]
struct BufferedUart {
    /// `None` is a damaged byte.
    fifo: VecDeque<Option<u8>>,
    queue: VecDeque<u8>,
    has_error: bool,
    is_masked: bool,
}

impl BufferedUart {
    fn interrupt(&mut self) {
        while !self.is_masked {
            match self.fifo.pop_front() {
                Some(Some(byte)) => self.queue.push_back(byte),
                Some(None) => {
                    self.has_error = true;
                    self.is_masked = true;
                }
                None => break,
            }
        }
    }
}

impl ErrorType for BufferedUart {
    type Error = ErrorKind;
}

impl embedded_io::ReadReady for BufferedUart {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        Ok(!self.queue.is_empty())
    }
}

impl embedded_io_async::Read for BufferedUart {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        poll_fn(|_| {
            let result = match std::io::Read::read(&mut self.queue, buffer).unwrap() {
                0 if std::mem::take(&mut self.has_error) => Err(ErrorKind::Other),
                0 => return Poll::Pending,
                len => Ok(len),
            };
            self.is_masked = false;
            Poll::Ready(result)
        })
        .await
    }
}

impl embedded_io_async::Write for BufferedUart {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        Ok(bytes.len())
    }

    async fn flush(&mut self) -> Result<(), ErrorKind> {
        Ok(())
    }
}

#[test]
fn the_manuals_loop_hears_all_that_follows_a_line_error_and_never_waits() {
    // Each `?` is a damaged byte, and each piece comes during one turn of the loop.
    for (pieces, errors) in [
        (&["ab", "", "cd"][..], 0),
        (&["?", "ab", "cd"], 1),
        (&["ab", "?", "", "cd"], 1),
        (&["a?b", "???c", "d"], 4),
    ] {
        let (mut terminal, mut pump) = (Terminal::on_heap(Size::new(2, 10), 0), Pump::new([0; 32]));
        let (mut uart, mut results) = (BufferedUart::default(), Vec::new());
        for piece in pieces.iter().chain(&[""; 5]) {
            uart.fifo.extend(piece.bytes().map(|byte| (byte != b'?').then_some(byte)));
            uart.interrupt();
            results.push(poll_once(
                pump.catch_up_async(&mut uart, &mut io::console(&mut terminal, &mut ())),
            ));
        }
        assert_eq!(terminal.screen().to_string(), "abcd", "{pieces:?}");
        let failure = Poll::Ready(Err(PumpError::Port(ErrorKind::Other)));
        assert_eq!(results.iter().filter(|&&result| result == failure).count(), errors);
        assert!(results.iter().all(Poll::is_ready) && results.ends_with(&[Poll::Ready(Ok(false))]));
    }
}

#[test]
fn catching_up_waits_for_the_read_of_a_port_that_is_ready() {
    let (mut terminal, mut pump) = (Terminal::on_heap(Size::new(2, 10), 0), Pump::new([0; 32]));
    let (mut port, sink) = (Port { moods: vec![2, 9], ..Port::with("ab") }, &mut ());
    assert!(
        poll_once(pump.catch_up_async(&mut port, &mut io::console(&mut terminal, sink)))
            .is_pending()
    );
}

#[test]
fn flow_control_starts_with_one_xon_unless_the_queue_is_half_full() {
    for (queued, first) in [(0, 0x11), (63, 0x11), (64, 0x13)] {
        let mut flow = FlowControl::new(128);
        assert_eq!([queued; 2].map(|queued| flow.update(queued)), [Some(first), None]);
    }
}

#[test]
fn flow_control_keeps_a_queue_from_overflowing_even_if_an_xoff_is_lost() {
    // The host sends 16 more bytes after an XOFF, and the reader takes 100 bytes in every 1,000 turns.
    let (mut flow, mut queued, mut allowance) = (FlowControl::new(128), 0_usize, usize::MAX);
    let (mut stops, mut received) = (0, 0);
    for turn in 0..20_000 {
        if allowance > 0 {
            (allowance, queued, received) = (allowance - 1, queued + 1, received + 1);
        }
        assert!(queued <= 128);
        if turn % 1000 == 999 {
            queued = queued.saturating_sub(100);
        }
        match flow.update(queued) {
            Some(0x13) => {
                stops += 1;
                allowance = if stops == 3 { allowance } else { allowance.min(16) };
            }
            Some(0x11) => allowance = usize::MAX,
            other => assert_eq!(other, None),
        }
    }
    assert!(received > 1500 && stops == 21, "{received} {stops}");
}
