//! The serial line: a queue in each direction, and XON/XOFF.

use core::convert::Infallible;

use embassy_futures::join::join;
use embassy_futures::select::{Either, select};
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::pipe::Pipe;
use embassy_sync::signal::Signal;
use embedded_io_async::{ErrorType, Read, ReadReady, Write};
use glasstty::io::FlowControl;

/// Half of it is 180 ms at 115,200 baud, which is several full drawings.
const RECEIVED_BYTES: usize = 4096;

/// Stands between the UART and the terminal. A reference to it is the pump's port.
pub struct Line {
    received: Pipe<CriticalSectionRawMutex, RECEIVED_BYTES>,
    unsent: Pipe<CriticalSectionRawMutex, 64>,
    has_input: Signal<CriticalSectionRawMutex, ()>,
    has_new_level: Signal<CriticalSectionRawMutex, ()>,
}

impl Line {
    #[expect(clippy::new_without_default, reason = "it is made for a static")]
    pub const fn new() -> Self {
        Self {
            received: Pipe::new(),
            unsent: Pipe::new(),
            has_input: Signal::new(),
            has_new_level: Signal::new(),
        }
    }

    /// Moves bytes between the queues and the two halves of a UART, for ever.
    pub async fn serve(&self, receiver: impl Read, transmitter: impl Write) {
        join(self.receive(receiver), self.transmit(transmitter)).await;
    }

    /// Waits until input has come since this last returned.
    pub(crate) async fn input(&self) {
        self.has_input.wait().await;
    }

    async fn receive(&self, mut receiver: impl Read) {
        let mut buffer = [0; 32];
        loop {
            // An error is a break or a damaged byte. The text after it is still wanted.
            let len = receiver.read(&mut buffer).await.unwrap_or(0);
            self.received.write_all(&buffer[..len]).await;
            self.has_input.signal(());
            self.has_new_level.signal(());
        }
    }

    async fn transmit(&self, mut transmitter: impl Write) {
        let (mut flow, mut buffer) = (FlowControl::new(RECEIVED_BYTES), [0; 8]);
        // This sends the first XON. A host that was stopped before a restart sends nothing until then.
        self.has_new_level.signal(());
        loop {
            let next = select(self.has_new_level.wait(), self.unsent.read(&mut buffer)).await;
            let control = flow.update(self.received.len());
            let len = if let Either::Second(len) = next { len } else { 0 };
            // A UART has no way to fail at sending.
            let _ = transmitter.write_all(control.as_slice()).await;
            let _ = transmitter.write_all(&buffer[..len]).await;
        }
    }
}

impl ErrorType for &Line {
    type Error = Infallible;
}

impl ReadReady for &Line {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!self.received.is_empty())
    }
}

impl Read for &Line {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let len = self.received.read(buffer).await;
        self.has_new_level.signal(());
        Ok(len)
    }
}

impl Write for &Line {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(self.unsent.write(bytes).await)
    }

    /// The other task sends whatever is queued, so there is no need to wait for it.
    async fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
