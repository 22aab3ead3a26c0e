// A Raspberry Pi Pico in rp2040js, with the parts of the chip mended that the emulator lacks.

import { readFileSync } from 'node:fs';
import { RP2040 } from 'rp2040js';

const FLASH = 0x1000_0000;
const UARTDR = 0x00;
const UARTDMACR = 0x48;
const UARTTXINTR = 1 << 5;

/**
 * @param {Buffer} elf The firmware, as Cargo has built it.
 * @returns {RP2040} A chip that is about to run the first 256 bytes of its flash, as after its boot ROM has checked them.
 */
export function pico(elf) {
  const chip = new RP2040();
  const rom = readFileSync(new URL('target/rp2040py/device/bootrom.py', import.meta.url), 'utf8');
  chip.loadBootrom(Uint32Array.from(rom.match(/0x[0-9A-F]{8}/g), Number));
  flash(chip, elf);
  chip.core.PC = FLASH;
  chip.onBreak = () => {
    throw new Error(`the firmware has stopped at 0x${chip.core.PC.toString(16)}`);
  };
  mendSev(chip);
  mendUart(chip, chip.uart[0]);
  return chip;
}

/**
 * Copies each segment that is to be loaded.
 * @param {RP2040} chip
 * @param {Buffer} elf
 */
function flash(chip, elf) {
  for (let index = 0; index < elf.readUInt16LE(44); index++) {
    const header = elf.readUInt32LE(28) + index * elf.readUInt16LE(42);
    const [type, offset, , address, size] = [0, 4, 8, 12, 16].map((at) => elf.readUInt32LE(header + at));
    if (type === 1 && size > 0) {
      chip.flash.set(elf.subarray(offset, offset + size), address - FLASH);
    }
  }
}

/**
 * The emulator only logs SEV. It must set the event that ends the next WFE, or Embassy sleeps through its work.
 * @param {RP2040} chip
 */
function mendSev(chip) {
  const ignore = () => {};
  chip.logger = {
    debug: ignore,
    warn: ignore,
    info: (_, message) => {
      chip.core.eventRegistered ||= message === 'SEV';
    },
    error: (part, message) => {
      throw new Error(`${part}: ${message}`);
    },
  };
}

/**
 * The emulator's UART lacks the register UARTDMACR, in which Embassy notes a line error. It also raises the
 * transmit interrupt for ever, where the real one does so when a byte has left.
 * @param {RP2040} chip
 * @param {RP2040['uart'][0]} uart
 */
function mendUart(chip, uart) {
  const read = uart.readUint32.bind(uart);
  const write = uart.writeUint32.bind(uart);
  let dmaControl = 0;
  uart.checkInterrupts = () => chip.setInterrupt(uart.irq, (uart.interruptStatus & uart.interruptMask) !== 0);
  uart.readUint32 = (offset) => (offset === UARTDMACR ? dmaControl : read(offset));
  uart.writeUint32 = (offset, value) => {
    if (offset === UARTDMACR) {
      dmaControl = value;
      return;
    }
    write(offset, value);
    if (offset === UARTDR) {
      uart.interruptStatus |= UARTTXINTR;
      uart.checkInterrupts();
    }
  };
}
