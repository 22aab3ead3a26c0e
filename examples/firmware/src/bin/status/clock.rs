//! The time since the start, from a counter of the board's.

use core::time::Duration;

use crate::uart::Register;

pub struct Clock {
    count: u32,
    time: Duration,
}

impl Clock {
    pub fn start() -> Self {
        Self { count: counter::start(), time: Duration::ZERO }
    }

    /// Call it at least once an hour, or the counter goes round unseen.
    pub fn now(&mut self) -> Duration {
        let before = core::mem::replace(&mut self.count, counter::read());
        self.time += counter::TICK * self.count.wrapping_sub(before);
        self.time
    }
}

#[cfg(board = "microbit")]
mod counter {
    use super::{Duration, Register};

    const fn timer(offset: usize) -> Register {
        // SAFETY: the offsets below are those of TIMER0 in the nRF51 reference manual.
        unsafe { Register::at(0x4000_8000 + offset) }
    }

    const START: Register = timer(0x000);
    const CAPTURE: Register = timer(0x040);
    const BIT_MODE: Register = timer(0x508);
    const PRESCALER: Register = timer(0x510);
    const CAPTURED: Register = timer(0x540);

    pub const TICK: Duration = Duration::from_micros(1);

    /// Counts in 32 bits, at a sixteenth of 16 MHz.
    pub fn start() -> u32 {
        BIT_MODE.write(3);
        PRESCALER.write(4);
        START.write(1);
        read()
    }

    pub fn read() -> u32 {
        CAPTURE.write(1);
        CAPTURED.read()
    }
}

#[cfg(board = "mps2")]
mod counter {
    use super::{Duration, Register};

    // SAFETY: this is CLK100HZ in the board's application note, which always counts.
    const COUNTER: Register = unsafe { Register::at(0x4002_8014) };

    pub const TICK: Duration = Duration::from_millis(10);

    pub fn start() -> u32 {
        read()
    }

    pub fn read() -> u32 {
        COUNTER.read()
    }
}
