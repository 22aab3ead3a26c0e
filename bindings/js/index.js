// The public interface. index.d.ts documents it.

/** @import * as Api from "./index.js" */
/** @import { Exports } from "./module.js" */

import { Answer } from "./answer.js";
import { load } from "./module.js";

const MAX_SIZE = 4096;
const MAX_NUMBER = 2 ** 31 - 1;
/** Output goes in by pieces, so that the module's memory does not grow with it. */
const PIECE_BYTES = 65536;

const encoder = new TextEncoder();
/** @type {FinalizationRegistry<() => void>} */
const forgotten = new FinalizationRegistry((free) => free());

/** @implements {Api.Terminal} */
export class Terminal {
  /** @type {Exports} */
  #wasm;
  /** @type {number} */
  #address;
  #hasEnded = false;

  /**
   * @param {Exports} wasm
   * @param {number} address
   */
  constructor(wasm, address) {
    if (!address) throw new TypeError("glasstty: use `await Terminal.create({ rows, cols })`");
    this.#wasm = wasm;
    this.#address = address;
    forgotten.register(this, wasm.dispose.bind(null, address), this);
  }

  /** @type {typeof Api.Terminal.create} */
  static async create({ rows, cols, historyRows = 1000, heuristics = false }) {
    checkSize({ rows, cols });
    checkInteger("historyRows", historyRows, 0, MAX_NUMBER);
    const wasm = await load();
    return new Terminal(wasm, checkMemory(wasm.create(rows, cols, historyRows, Boolean(heuristics))));
  }

  /** @type {Api.Terminal["write"]} */
  write(data) {
    const [bytes, host] = [bytesOf(data), this.#host];
    if (this.#hasEnded) throw new Error("glasstty: the output has ended");
    /** @type {Api.TerminalEvent[]} */
    const events = [];
    /** @type {Uint8Array[]} */
    const replies = [];
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      this.#give(bytes.subarray(start, start + PIECE_BYTES));
      checkMemory(this.#wasm.write(host, false));
      for (const answer = this.#answer(); answer.hasMore; ) {
        const type = answer.text();
        if (type === "replies") replies.push(answer.bytes());
        else events.push(answer.event(type));
      }
    }
    return { replies: joined(replies), events };
  }

  /** @type {Api.Terminal["end"]} */
  end() {
    checkMemory(this.#wasm.write(this.#host, true));
    this.#hasEnded = true;
  }

  /** @type {Api.Terminal["resize"]} */
  resize({ rows, cols }) {
    checkSize({ rows, cols });
    checkMemory(this.#wasm.resize(this.#host, rows, cols));
  }

  /** @type {Api.Terminal["state"]} */
  state() {
    this.#wasm.state(this.#host);
    const answer = this.#answer();
    return {
      rows: answer.number(),
      cols: answer.number(),
      cursor: { row: answer.number(), column: answer.number() },
      bufferType: answer.number() ? "alternate" : "normal",
      cursorVisible: answer.number() > 0,
      cursorShape: /** @type {Api.State["cursorShape"]} */ (answer.text()),
      title: answer.text(),
    };
  }

  /** @type {Api.Terminal["lines"]} */
  lines() {
    return this.#lines(false);
  }

  /** @type {Api.Terminal["history"]} */
  history() {
    return this.#lines(true);
  }

  /** @type {Api.Terminal["styledRows"]} */
  styledRows() {
    /** @type {Api.Run[][]} */
    const rows = Array.from({ length: this.state().rows }, () => []);
    this.#wasm.runs(this.#host);
    for (const answer = this.#answer(); answer.hasMore; ) rows[answer.number()].push(answer.run());
    return rows;
  }

  /** @type {Api.Terminal["scroll"]} */
  scroll(rows) {
    const bounded = Math.max(-MAX_NUMBER, Math.min(rows, MAX_NUMBER));
    checkInteger("rows", bounded, -MAX_NUMBER, MAX_NUMBER);
    this.#wasm.scroll(this.#host, bounded);
  }

  /** @type {Api.Terminal["encodeKey"]} */
  encodeKey(press) {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = typeof press === "string" ? { key: press } : press;
    this.#give(bytesOf(key));
    this.#wasm.encode_key(this.#host, Boolean(shiftKey), Boolean(altKey), Boolean(ctrlKey), Boolean(metaKey));
    const answer = this.#answer();
    return answer.hasMore ? answer.bytes() : null;
  }

  /** @type {Api.Terminal["encodePaste"]} */
  encodePaste(text) {
    if (typeof text !== "string") throw new TypeError("glasstty: a paste must be a string");
    this.#give(encoder.encode(text));
    this.#wasm.encode_paste(this.#host);
    return this.#answer().bytes();
  }

  /** @type {Api.Terminal["metrics"]} */
  metrics() {
    this.#wasm.metrics(this.#host);
    return JSON.parse(this.#answer().text());
  }

  /** @type {Api.Terminal["fullScreen"]} */
  fullScreen() {
    this.#wasm.finding(this.#host);
    const answer = this.#answer();
    if (!answer.hasMore) return null;
    const evidence = /** @type {Api.Finding["evidence"]} */ (answer.text());
    return { evidence, offset: answer.number() * 2 ** 32 + answer.number() };
  }

  /** @type {Api.Terminal["dispose"]} */
  dispose() {
    if (forgotten.unregister(this)) this.#wasm.dispose(this.#address);
    this.#address = 0;
  }

  /** @returns {number} */
  get #host() {
    if (!this.#address) throw new Error("glasstty: the terminal has been disposed of");
    return this.#address;
  }

  /** @param {Uint8Array} bytes */
  #give(bytes) {
    const address = checkMemory(this.#wasm.input(this.#host, bytes.length));
    new Uint8Array(this.#wasm.memory.buffer).set(bytes, address >>> 0);
  }

  /** @returns {Answer} */
  #answer() {
    return new Answer(this.#wasm.memory, this.#wasm.answer(this.#host));
  }

  /**
   * @param {boolean} hasHistory
   * @returns {string[]}
   */
  #lines(hasHistory) {
    this.#wasm.text(this.#host, hasHistory);
    const text = this.#answer().text();
    return text ? text.split("\n") : [];
  }
}

/**
 * It does not use `instanceof`, which fails on values from a test runner's own realm.
 * @param {string | Uint8Array | ArrayBuffer} data
 * @returns {Uint8Array}
 */
function bytesOf(data) {
  if (typeof data === "string") return encoder.encode(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data?.[Symbol.toStringTag] === "ArrayBuffer") return new Uint8Array(data);
  throw new TypeError("glasstty: expected a string, a Uint8Array or an ArrayBuffer");
}

/**
 * @param {Uint8Array[]} pieces
 * @returns {Uint8Array}
 */
function joined(pieces) {
  const all = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    all.set(piece, offset);
    offset += piece.length;
  }
  return all;
}

/** @param {Api.Size} size */
function checkSize({ rows, cols }) {
  checkInteger("rows", rows, 1, MAX_SIZE);
  checkInteger("cols", cols, 1, MAX_SIZE);
}

/**
 * @param {string} name
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function checkInteger(name, value, least, most) {
  if (!Number.isInteger(value) || value < least || value > most) {
    throw new RangeError(`glasstty: ${name} must be an integer from ${least} to ${most}, and is ${value}`);
  }
}

/**
 * The module gives 0 when it has no memory left.
 * @param {number} result
 * @returns {number}
 */
function checkMemory(result) {
  if (!result) throw new RangeError("glasstty: there is not enough memory");
  return result;
}
