//! The loop of docs/firmware.md, as it stands there, with the console and all else on the stack.

use core::cell::Cell as Shared;
use core::convert::Infallible;

use embedded_hal::{delay, digital, i2c, spi};
use glasstty::history::History;
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::FixedStorage;

include!(concat!(env!("OUT_DIR"), "/manual.rs"));

/// Runs the loop on the input, scrolls back, and reports. `cells` are enough for the size.
#[inline(always)]
pub fn measure<D: DrawTarget<Color: From<Rgb888>>>(
    cells: impl FixedStorage<Cell>,
    size: Size,
    display: D,
    flush: impl Fn(&mut D),
) -> ! {
    let history = History::new(crate::bytes!(2048), usize::MAX);
    let mut console = Console::new(Screen::new(cells, size, Options::FIRMWARE), history);
    // The loop pauses when the input has ended. Then it gets some keys, one for each turn.
    let pauses = Shared::new(0_usize);
    let keys = [
        (Key::PageUp, Modifiers::SHIFT),
        (Key::PageDown, Modifiers::SHIFT),
        (Key::Up, Modifiers::CONTROL),
    ];
    let next_key = || core::hint::black_box(keys.get(pauses.get().checked_sub(1)?).copied());
    let pause = async || {
        if pauses.replace(pauses.get() + 1) == keys.len() {
            crate::report(0);
        }
    };
    let (mut uart, now) = (Uart(crate::input().1), || core::hint::black_box(Duration::ZERO));
    embassy_futures::block_on(run(&mut console, &mut uart, display, flush, next_key, now, pause))
}

/// Has this input, and drops what it is to send.
struct Uart(&'static [u8]);

impl embedded_io_async::ErrorType for Uart {
    type Error = Infallible;
}

impl ReadReady for Uart {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!self.0.is_empty())
    }
}

impl Read for Uart {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        if self.0.is_empty() {
            core::future::pending::<()>().await;
        }
        self.0.read(buffer).await
    }
}

impl Write for Uart {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        Ok(core::hint::black_box(bytes).len())
    }

    async fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

/// A bus, a pin and a delay for a display's driver. They do nothing, which the compiler is not told.
pub struct Wires;

impl spi::ErrorType for Wires {
    type Error = Infallible;
}

impl spi::SpiDevice for Wires {
    fn transaction(&mut self, operations: &mut [spi::Operation<'_, u8>]) -> Result<(), Infallible> {
        core::hint::black_box(operations);
        Ok(())
    }
}

impl i2c::ErrorType for Wires {
    type Error = Infallible;
}

impl i2c::I2c for Wires {
    fn transaction(
        &mut self,
        _: u8,
        operations: &mut [i2c::Operation<'_>],
    ) -> Result<(), Infallible> {
        core::hint::black_box(operations);
        Ok(())
    }
}

impl digital::ErrorType for Wires {
    type Error = Infallible;
}

impl digital::OutputPin for Wires {
    fn set_low(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl delay::DelayNs for Wires {
    fn delay_ns(&mut self, _: u32) {}
}
