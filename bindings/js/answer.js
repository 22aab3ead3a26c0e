// Reads what the module's last call has to say: numbers and strings, in the order in which it wrote them.

/** @import { Color, Run, TerminalEvent } from "./index.js" */

// A text may start with U+FEFF, which is then no byte order mark.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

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

  /** @returns {Run} */
  run() {
    const [column, width, foreground, background, ink, paper, bits] = Array.from({ length: 7 }, () => this.number());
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
