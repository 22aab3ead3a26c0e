//! Arm's MPS2 board with the AN386 image: a Cortex-M4, and a CMSDK UART.

use crate::uart::Register;

const fn register(offset: usize) -> Register {
    // SAFETY: the offsets below are those of UART0 in the board's application note.
    unsafe { Register::at(0x4000_4000 + offset) }
}

const DATA: Register = register(0x00);
const STATE: Register = register(0x04);
const CONTROL: Register = register(0x08);
const BAUD_DIVIDER: Register = register(0x10);

/// The bits of `STATE` that say "full", and of `CONTROL` that say "enabled".
const TX: u32 = 1;
const RX: u32 = 2;

pub fn start_uart() {
    BAUD_DIVIDER.write(25_000_000 / 115_200);
    CONTROL.write(TX | RX);
}

pub fn has_byte() -> bool {
    STATE.read() & RX != 0
}

pub fn take_byte() -> u8 {
    DATA.read() as u8
}

pub fn put_byte(byte: u8) {
    while STATE.read() & TX != 0 {}
    DATA.write(byte.into());
}
