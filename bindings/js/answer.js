// Reads what the module's last call has to say: numbers and strings, in the order in which it wrote them.

/** @import { Cell, Color, Modes, Run, TerminalEvent } from "./index.js" */

// A text may start with U+FEFF, which is then no byte order mark.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** In the order of their bits. */
const SWITCHES = [
  "applicationCursorKeys",
  "applicationKeypad",
  "bracketedPaste",
  "focusEvents",
  "synchronizedOutput",
  "sgrMouse",
  "autowrap",
  "origin",
  "insert",
  "newline",
  "cursorBlinks",
  "reverseVideo",
];

/** It looks into the module's memory, so read it before the next call. */
export class Answer {
  /** @type {Uint32Array} */
  #numbers;
  /** @type {Uint8Array<ArrayBuffer>} */
  #bytes;
  #index = 0;
  #offset = 0;

  /**
   * @param {WebAssembly.Memory} memory
   * @param {number} address
   */
  constructor({ buffer }, address) {
    const [numbers, count, bytes, length] = new Uint32Array(buffer, address >>> 0, 4);
    this.#numbers = new Uint32Array(buffer, numbers, count);
    this.#bytes = new Uint8Array(buffer, bytes, length);
  }

  /** @returns {boolean} */
  get hasMore() {
    return this.#index < this.#numbers.length;
  }

  /** @returns {number} */
  number() {
    return this.#numbers[this.#index++];
  }

  /** @returns {Uint8Array<ArrayBuffer>} */
  bytes() {
    return this.#view().slice();
  }

  /** @returns {string} */
  text() {
    return decoder.decode(this.#view());
  }

  /**
   * @param {string} type
   * @returns {TerminalEvent}
   */
  event(type) {
    return /** @type {TerminalEvent} */ ({ type, ...this.#fields(type) });
  }

  /**
   * Reads items until the answer ends.
   * @template T
   * @param {(answer: Answer) => T} read
   * @returns {T[]}
   */
  all(read) {
    const items = [];
    while (this.hasMore) items.push(read(this));
    return items;
  }

  /** @returns {Cell} */
  cell() {
    return { row: this.number(), column: this.number() };
  }

  /** @returns {`#${string}`} */
  rgb() {
    return hex(this.number());
  }

  /** @returns {Modes} */
  modes() {
    const [mouse, kittyFlags, bits] = [this.text(), this.number(), this.number()];
    const switches = Object.fromEntries(SWITCHES.map((name, bit) => [name, (bits & (1 << bit)) > 0]));
    return /** @type {Modes} */ ({ mouse, kittyFlags, ...switches });
  }

  /** @returns {Run[]} */
  runs() {
    const runs = [];
    for (let column = this.number(); column > 0; column = this.number()) runs.push(this.#run(column));
    return runs;
  }

  /**
   * @param {number} column
   * @returns {Run}
   */
  #run(column) {
    const [width, foreground, background, ink, paper, bits] = Array.from({ length: 6 }, () => this.number());
    return {
      text: this.text(),
      column,
      width,
      foreground: color(foreground),
      background: color(background),
      ink: hex(ink),
      paper: hex(paper),
      bold: (bits & 1) > 0,
      faint: (bits & 2) > 0,
      italic: (bits & 4) > 0,
      underline: (bits & 8) > 0,
      blink: (bits & 16) > 0,
      inverse: (bits & 32) > 0,
      hidden: (bits & 64) > 0,
      strikethrough: (bits & 128) > 0,
      link: this.text() || null,
    };
  }

  /**
   * @param {string} type
   * @returns {object}
   */
  #fields(type) {
    switch (type) {
      case "title":
        return { title: this.text() };
      case "clipboard":
        return { selections: this.text(), data: this.bytes() };
      case "directory":
        return { uri: this.text() };
      case "commandEnd":
        return { status: this.#optional() };
      case "notification":
        return { title: this.text(), body: this.text() };
      case "progress":
        return { state: this.text(), percent: this.#optional() };
      case "osc":
        return { data: this.bytes() };
      default:
        return {};
    }
  }

  /** @returns {number | null} */
  #optional() {
    const [isGiven, value] = [this.number(), this.number()];
    return isGiven ? value | 0 : null;
  }

  /** @returns {Uint8Array<ArrayBuffer>} */
  #view() {
    const start = this.#offset;
    this.#offset += this.number();
    return this.#bytes.subarray(start, this.#offset);
  }
}

/**
 * @param {number} word
 * @returns {Color}
 */
function color(word) {
  const kind = word >> 24;
  if (kind === 0) return "default";
  return kind === 1 ? word & 0xff : hex(word);
}

/**
 * @param {number} word
 * @returns {`#${string}`}
 */
function hex(word) {
  return `#${(word & 0xffffff).toString(16).padStart(6, "0")}`;
}
