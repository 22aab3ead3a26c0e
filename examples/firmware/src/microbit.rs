//! The BBC micro:bit: a Cortex-M0 with 16 KiB of RAM, and the UART of its nRF51822.

use crate::uart::Register;

const fn register(offset: usize) -> Register {
    // SAFETY: the offsets below are those of UART0 in the nRF51 reference manual.
    unsafe { Register::at(0x4000_2000 + offset) }
}

const START_RX: Register = register(0x000);
const START_TX: Register = register(0x008);
const RX_READY: Register = register(0x108);
const TX_READY: Register = register(0x11C);
const ENABLE: Register = register(0x500);
const TX_PIN: Register = register(0x50C);
const RX_PIN: Register = register(0x514);
const RX_DATA: Register = register(0x518);
const TX_DATA: Register = register(0x51C);
const BAUD_RATE: Register = register(0x524);

const fn gpio(offset: usize) -> Register {
    // SAFETY: the offsets below are those of the GPIO port in the same manual.
    unsafe { Register::at(0x5000_0000 + offset) }
}

/// The pins that lead to the board's USB chip.
const TX: usize = 24;
const RX: usize = 25;
const SET_HIGH: Register = gpio(0x508);
const TX_CONFIG: Register = gpio(0x700 + 4 * TX);
const RX_CONFIG: Register = gpio(0x700 + 4 * RX);
/// An output whose input buffer is off, and an input without a pull.
const OUTPUT: u32 = 0b11;
const INPUT: u32 = 0;

const BAUD_115200: u32 = 0x01D7_E000;

pub fn start_uart() {
    // The UART does not set up its pins. The line is high at rest, so it must not start out low.
    SET_HIGH.write(1 << TX);
    TX_CONFIG.write(OUTPUT);
    RX_CONFIG.write(INPUT);
    TX_PIN.write(TX as u32);
    RX_PIN.write(RX as u32);
    BAUD_RATE.write(BAUD_115200);
    ENABLE.write(4);
    START_RX.write(1);
    START_TX.write(1);
}

pub fn has_byte() -> bool {
    RX_READY.read() != 0
}

pub fn take_byte() -> u8 {
    // First, because reading the data raises the event again if more is waiting.
    RX_READY.write(0);
    RX_DATA.read() as u8
}

pub fn put_byte(byte: u8) {
    TX_READY.write(0);
    TX_DATA.write(byte.into());
    while TX_READY.read() == 0 {}
}
