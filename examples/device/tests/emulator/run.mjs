// Usage: node run.mjs ELF FOLDER < STEPS. Runs the device's firmware between a host, a keyboard and a display's bus.
//
// STEPS is a JSON list. Each step runs until the chip sleeps with nothing more to take, and the first includes the start.
// The result is a JSON list too. The bytes on the bus in step N go to FOLDER/N, each after the level of the pin DC.

import { readFileSync, writeFileSync } from 'node:fs';
import { GPIOPinState } from 'rp2040js';
import { pico } from './pico.mjs';

/**
 * @typedef {object} Step
 * @property {number[]} output What the host sends, at 115,200 baud.
 * @property {number[]} scancodes What the keyboard sends meanwhile.
 * @property {boolean} isBusTimed Whether a byte on the bus takes its time. If not, no instruction is spent on waiting.
 */

// All times are in nanoseconds.
const BYTE_TIME = 1e10 / 115_200;
/** Half a period of a keyboard's fastest clock, and a pause between two bytes. */
const HALF_BIT_TIME = 30e3;
const SCANCODE_PAUSE = 2e6;
/** Longer than any wait of the display's driver at the start. */
const QUIET_TIME = 400e6;
const LONGEST_STEP = 10e9;
const PINS = { keyboardClock: 2, keyboardData: 3, chipSelect: 17, dataOrCommand: 20 };

const [elf, folder] = process.argv.slice(2);
const chip = pico(readFileSync(elf));
const { clock, core, gpio, uart: [uart], spi: [spi] } = chip;

/**
 * Runs a generator, which yields the time to wait before it goes on.
 * @param {Generator<number>} task
 * @returns {() => boolean} Whether it has ended.
 */
function start(task) {
  let isDone = false;
  const alarm = clock.createAlarm(() => {
    const next = task.next();
    isDone = next.done;
    if (!isDone) alarm.schedule(next.value);
  });
  alarm.schedule(0);
  return () => isDone;
}

/** @param {number[]} output */
function* host(output) {
  for (const byte of output) {
    yield BYTE_TIME;
    if (Math.abs(uart.baudRate / 115_200 - 1) > 0.02) throw new Error(`the UART runs at ${uart.baudRate} baud`);
    if (uart.rxFIFO.full) throw new Error('the UART has lost a byte');
    uart.feedByte(byte);
  }
}

/**
 * Sends each byte with a start bit, odd parity and a stop bit.
 * @param {number[]} scancodes
 */
function* keyboard(scancodes) {
  for (const byte of scancodes) {
    yield SCANCODE_PAUSE;
    const bits = Array.from({ length: 8 }, (_, bit) => (byte >> bit) & 1);
    for (const bit of [0, ...bits, bits.reduce((parity, bit) => parity ^ bit, 1), 1]) {
      gpio[PINS.keyboardData].setInputValue(bit === 1);
      yield HALF_BIT_TIME / 2;
      gpio[PINS.keyboardClock].setInputValue(false);
      yield HALF_BIT_TIME;
      gpio[PINS.keyboardClock].setInputValue(true);
      yield HALF_BIT_TIME / 2;
    }
  }
}

/**
 * @param {Step} step
 * @param {number} number
 */
function run({ output, scancodes, isBusTimed }, number) {
  const result = { sent: [], instructions: 0, cycles: 0, longestWakeMicros: 0 };
  const bus = [];
  uart.onByte = (byte) => result.sent.push(byte);
  const byteSent = clock.createAlarm(() => spi.completeTransmit(0));
  spi.onTransmit = (byte) => {
    if (gpio[PINS.chipSelect].value !== GPIOPinState.Low) throw new Error('the display is not selected');
    bus.push(Number(gpio[PINS.dataOrCommand].value === GPIOPinState.High), byte);
    byteSent.schedule(isBusTimed ? 8e9 / spi.clockFrequency : 0);
  };

  const tasks = [start(host(output)), start(keyboard(scancodes))];
  const began = clock.nanos;
  let woke = began;
  let lastRun = began;
  while (!tasks.every((isDone) => isDone()) || clock.nanos - lastRun < QUIET_TIME) {
    while (!core.waiting) {
      const cycles = core.executeInstruction();
      clock.tick((cycles * 1e9) / chip.clkSys);
      result.instructions += 1;
      result.cycles += cycles;
      lastRun = clock.nanos;
      if (lastRun - began > LONGEST_STEP) throw new Error(`the chip is still busy at 0x${core.PC.toString(16)}`);
    }
    result.longestWakeMicros = Math.max(result.longestWakeMicros, Math.round((lastRun - woke) / 1e3));
    clock.tick(Math.min(clock.nextAlarm ? clock.nanosToNextAlarm : Infinity, QUIET_TIME));
    woke = clock.nanos;
  }
  writeFileSync(`${folder}/${number}`, Uint8Array.from(bus));
  return result;
}

gpio[PINS.keyboardClock].setInputValue(true);
gpio[PINS.keyboardData].setInputValue(true);
console.log(JSON.stringify(JSON.parse(readFileSync(0, 'utf8')).map(run)));
