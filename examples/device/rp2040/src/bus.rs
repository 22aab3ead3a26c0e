//! The display's SPI bus.

use embassy_futures::block_on;
use embassy_rp::gpio::Output;
use embassy_rp::peripherals::SPI0;
use embassy_rp::spi::{Async, Spi};
use embedded_hal::spi::{ErrorKind, ErrorType, Operation, SpiDevice};

/// A command and its arguments are sent sooner than DMA is set up.
const FEWEST_BYTES_FOR_DMA: usize = 16;

/// Sends pixels by DMA, and waits for that. The HAL's blocking write takes more instructions than
/// all the drawing, and leaves the wire idle between two bytes.
pub struct Bus {
    pub spi: Spi<'static, SPI0, Async>,
    pub chip_select: Output<'static>,
}

impl ErrorType for Bus {
    type Error = ErrorKind;
}

impl SpiDevice for Bus {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), ErrorKind> {
        self.chip_select.set_low();
        let has_sent = operations.iter().all(|operation| match operation {
            Operation::Write(bytes) if bytes.len() < FEWEST_BYTES_FOR_DMA => {
                self.spi.blocking_write(bytes).is_ok()
            }
            Operation::Write(bytes) => block_on(self.spi.write(bytes)).is_ok(),
            // No wire comes back from the display.
            _ => false,
        });
        self.chip_select.set_high();
        if has_sent { Ok(()) } else { Err(ErrorKind::Other) }
    }
}
