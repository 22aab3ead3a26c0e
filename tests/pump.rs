//! The pumps, over a port that misbehaves in every way that it may.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use embedded_io::{ErrorKind, ErrorType};
use glasstty::io::{self, Party, Pump, PumpError};
use glasstty::protocol::{Client, ClientEvent, Endpoint};
use glasstty::scanner::Scanner;
use glasstty::screen::Size;
use glasstty::terminal::{Terminal, TerminalError};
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
fn pump(party: &mut impl Party, input: &[u8], moods: &[usize], is_async: bool) -> Vec<u8> {
    let (mut pump, mut port) = (
        Pump::new([0; 16]),
        Port { input: input.to_vec().into(), moods: moods.to_vec(), ..Port::default() },
    );
    loop {
        // A step that is not ready is cancelled.
        let result = match is_async {
            true => pin!(pump.step_async(&mut port, party))
                .poll(&mut Context::from_waker(Waker::noop())),
            false => Poll::Ready(pump.step(&mut port, party)),
        };
        if matches!(result, Poll::Ready(Err(PumpError::EndOfInput))) && port.input.is_empty() {
            return port.output;
        }
    }
}

proptest! {
    #![proptest_config(support::seeded(200))]

    #[test]
    fn no_byte_is_lost(moods in prop::collection::vec(0..9_usize, 0..2000), is_async: bool) {
        let mut client = Client::on_heap();
        client.negotiate("p-", Duration::MAX).unwrap();
        let query = client.output().to_vec();
        let input = [b"one\x1b[6n", &query[..], b"\x1b[ctwo", &query[..], b"\x1b[5n"].concat();

        let mut terminal = Terminal::on_heap(Size::new(2, 10), 0);
        let replies = pump(&mut io::terminal(&mut terminal, &mut ()), &input, &moods, is_async);
        prop_assert_eq!(terminal.screen().to_string(), "onetwo");
        let mut endpoint = Endpoint::on_heap().with_support();
        let frames = pump(&mut io::endpoint(&mut Scanner::new(), &mut endpoint, &mut ()), &input, &moods, is_async);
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
        pump.step(&mut port, &mut io::terminal(terminal, &mut ())).unwrap_err()
    };
    let errors = [(); 3].map(|()| step(&mut terminal));
    assert_eq!(
        errors,
        [PumpError::EndOfInput, PumpError::Port(ErrorKind::Other), PumpError::WriteZero]
    );
    terminal.finish(&mut ()).unwrap();
    assert_eq!(step(&mut terminal), PumpError::Party(TerminalError::Finished));
}
