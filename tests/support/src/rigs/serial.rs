//! The loop of docs/firmware.md between a line at 115,200 baud and a display of 80 by 24 on SPI.
//! Time is simulated, and the processor takes none.

use std::convert::Infallible;
use std::time::Duration;

use embedded_graphics::mono_font::ascii::FONT_6X10;
use glasstty::io::{self, Pump};
use glasstty::screen::Size;
use glasstty::terminal::Terminal;

use super::easel::{Easel, Kit};

const BYTE_TIME: Duration = Duration::from_nanos(86_806);

#[derive(Debug, Default)]
pub struct Served {
    pub bus_time: Duration,
    /// From the last byte to the end of the drawing that shows it.
    pub lag: Duration,
    /// The most bytes that waited in the UART's queue.
    pub longest_queue: usize,
    pub text: String,
}

/// The screen is full at first, so that each line scrolls.
pub fn serve(output: &[u8], kit: Kit) -> Served {
    let size = Size::new(24, 80);
    let (mut terminal, mut easel) = (Terminal::on_heap(size, 0), Easel::new(size, &FONT_6X10, kit));
    terminal.feed(&[b'\n'; 24]).unwrap();
    easel.draw(&mut terminal);
    let (mut pump, mut uart) = (Pump::new([0; 32]), Uart { unread: output, queued: 0 });
    let mut served = Served::default();
    while !uart.unread.is_empty() {
        let arrived = (easel.now.as_nanos() / BYTE_TIME.as_nanos()) as usize;
        uart.queued = arrived.min(output.len()) - (output.len() - uart.unread.len());
        served.longest_queue = served.longest_queue.max(uart.queued);
        let has_had_input =
            pump.catch_up(&mut uart, &mut io::console(&mut terminal, &mut ())).unwrap();
        easel.draw(&mut terminal);
        served.bus_time += easel.bus_time();
        easel.now += if has_had_input { easel.bus_time() } else { BYTE_TIME / 4 };
    }
    served.lag = easel.now - BYTE_TIME * output.len() as u32;
    Served { text: terminal.screen().to_string(), ..served }
}

struct Uart<'a> {
    unread: &'a [u8],
    /// How many of those have come.
    queued: usize,
}

impl embedded_io::ErrorType for Uart<'_> {
    type Error = Infallible;
}

impl embedded_io::ReadReady for Uart<'_> {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(self.queued > 0)
    }
}

impl embedded_io::Read for Uart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let len = buffer.len().min(self.queued);
        self.queued -= len;
        embedded_io::Read::read(&mut self.unread, &mut buffer[..len])
    }
}

impl embedded_io::Write for Uart<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
