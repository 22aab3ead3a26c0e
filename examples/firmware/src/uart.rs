//! The board's UART as an embedded-io port. A HAL's UART is one already.
//!
//! It polls, which is enough under QEMU, whose UART waits for its reader. On hardware, fill a queue
//! from the interrupt or use flow control, or bytes are lost while a Message or the log is dealt with.

use core::convert::Infallible;

use crate::board;

pub struct Uart(());

impl Uart {
    pub fn new() -> Self {
        board::start_uart();
        Self(())
    }
}

impl embedded_io::ErrorType for Uart {
    type Error = Infallible;
}

impl embedded_io::Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        while !buffer.is_empty() && !board::has_byte() {}
        let waiting = buffer.iter_mut().take_while(|_| board::has_byte());
        Ok(waiting.map(|byte| *byte = board::take_byte()).count())
    }
}

impl embedded_io::ReadReady for Uart {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(board::has_byte())
    }
}

impl embedded_io::Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        bytes.iter().copied().for_each(board::put_byte);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

/// The address of one of the UART's registers.
#[derive(Clone, Copy)]
pub struct Register(*mut u32);

impl Register {
    /// # Safety
    ///
    /// The address is that of a device's register, which it is safe to read and to write.
    pub const unsafe fn at(address: usize) -> Self {
        Self(address as *mut u32)
    }

    pub fn read(self) -> u32 {
        // SAFETY: see `at`.
        unsafe { self.0.read_volatile() }
    }

    pub fn write(self, value: u32) {
        // SAFETY: see `at`.
        unsafe { self.0.write_volatile(value) }
    }
}
