//! The clock, the host's end of the serial line, and the UART.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use embedded_io_async::{ErrorType, Read, Write};

/// As the firmware gives its UART.
const UART_BYTES: usize = 256;
/// What a host may still send after an XOFF: the buffer of a USB adapter.
const BYTES_IN_FLIGHT: usize = 512;

#[derive(Default)]
pub struct Wire {
    pub now: Duration,
    pub byte_time: Duration,
    /// What the host has yet to send, and when it was last free to send a byte.
    pub unsent: VecDeque<u8>,
    free_since: Duration,
    /// After an XOFF: how much more it sends.
    allowance: Option<usize>,
    uart: VecDeque<u8>,
    /// What the host has received, without XON and XOFF.
    pub sent: Vec<u8>,
    pub stops: usize,
    pub bells: usize,
}

impl Wire {
    /// A host that the device stopped before it restarted.
    pub fn stopped() -> Self {
        Self { allowance: Some(0), ..Self::default() }
    }

    pub fn is_sending(&self) -> bool {
        !self.unsent.is_empty() && self.allowance != Some(0)
    }

    pub fn pass(&mut self, time: Duration) {
        self.now += time;
        while self.is_sending() && self.free_since + self.byte_time <= self.now {
            self.free_since += self.byte_time;
            self.allowance = self.allowance.map(|left| left - 1);
            self.uart.extend(self.unsent.pop_front());
            assert!(self.uart.len() <= UART_BYTES, "the UART has lost a byte");
        }
        if !self.is_sending() {
            self.free_since = self.now;
        }
    }
}

pub struct Uart(pub Rc<RefCell<Wire>>);

impl ErrorType for Uart {
    type Error = Infallible;
}

impl Read for Uart {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        poll_fn(|_| match std::io::Read::read(&mut self.0.borrow_mut().uart, buffer).unwrap() {
            0 => Poll::Pending,
            len => Poll::Ready(Ok(len)),
        })
        .await
    }
}

impl Write for Uart {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        let wire = &mut *self.0.borrow_mut();
        match bytes[0] {
            0x11 => wire.allowance = None,
            0x13 => {
                wire.allowance = wire.allowance.or(Some(BYTES_IN_FLIGHT));
                wire.stops += 1;
            }
            byte => wire.sent.push(byte),
        }
        Ok(1)
    }

    async fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
