// The public interface. index.d.ts documents it.

/** @import * as Api from "./index.js" */
/** @import { Exports } from "./module.js" */

import { Answer } from "./answer.js";
import { bytesIn, cellOf, choice, integer, MAX_NUMBER, refuseUnknown, rgbOf, sizeOf } from "./checks.js";
import { browserPlatform, modifierBits, readKey } from "./keys.js";
import { load } from "./module.js";

const UNITS = ["character", "word", "line", "rectangle"];
const MOUSE_ACTIONS = ["press", "release", "drag", "move"];
const THEME_COLORS = 16;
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
  /** @type {Api.Keyboard} */
  #keyboard;
  #hasEnded = false;

  /**
   * @param {Exports} wasm
   * @param {number} address
   * @param {Api.Keyboard} keyboard
   */
  constructor(wasm, address, keyboard) {
    if (!address) throw new TypeError("glasstty: use `await Terminal.create({ rows, cols })`");
    this.#wasm = wasm;
    this.#address = address;
    this.#keyboard = keyboard;
    forgotten.register(this, wasm.dispose.bind(null, address), this);
  }

  /** @type {typeof Api.Terminal.create} */
  static async create({
    rows,
    cols,
    historyRows = 1000,
    heuristics = false,
    wasm: source,
    platform = browserPlatform(),
    macOptionIsMeta = false,
    ...rest
  }) {
    refuseUnknown(rest);
    const size = sizeOf({ rows, cols });
    integer("historyRows", historyRows, 0, MAX_NUMBER);
    if (platform !== undefined) choice("platform", platform, ["mac", "windows", "other"]);
    const wasm = await load(source);
    const address = checkMemory(wasm.create(...size, historyRows, Boolean(heuristics)));
    return new Terminal(wasm, address, { platform, macOptionIsMeta });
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
  resize(size) {
    const [rows, cols] = sizeOf(size);
    checkMemory(this.#wasm.resize(this.#host, rows, cols));
    return this.#replies();
  }

  /** @type {Api.Terminal["setTheme"]} */
  setTheme({ foreground, background, palette = [], ...rest }) {
    refuseUnknown(rest);
    integer("the palette's length", palette.length, 0, THEME_COLORS);
    this.#give(Uint8Array.from([foreground, background, ...palette].flatMap(rgbOf)));
    checkMemory(this.#wasm.set_theme(this.#host));
    return this.#replies();
  }

  /** @type {Api.Terminal["setCellSize"]} */
  setCellSize({ width, height }) {
    this.#wasm.set_cell_size(this.#host, integer("width", width, 1, 65535), integer("height", height, 1, 65535));
    return this.#replies();
  }

  /** @type {Api.Terminal["reset"]} */
  reset() {
    checkMemory(this.#wasm.reset(this.#host));
  }

  /** @type {Api.Terminal["clearHistory"]} */
  clearHistory() {
    checkMemory(this.#wasm.clear_history(this.#host));
  }

  /** @type {Api.Terminal["abandonUpdate"]} */
  abandonUpdate() {
    this.#wasm.abandon_update(this.#host);
  }

  /** @type {Api.Terminal["dump"]} */
  dump() {
    this.#wasm.dump(this.#host);
    return this.#answer().text();
  }

  /** @type {Api.Terminal["isIdle"]} */
  isIdle() {
    return this.#wasm.is_idle(this.#host) > 0;
  }

  /** @type {Api.Terminal["modes"]} */
  modes() {
    this.#wasm.modes(this.#host);
    return this.#answer().modes();
  }

  /** @type {Api.Terminal["state"]} */
  state() {
    this.#wasm.state(this.#host);
    const answer = this.#answer();
    return {
      rows: answer.number(),
      cols: answer.number(),
      cursor: answer.cell(),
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

  /** @type {Api.Terminal["row"]} */
  row(index) {
    integer("the index", index, -MAX_NUMBER, MAX_NUMBER);
    this.#wasm.row(this.#host, index < 0 ? MAX_NUMBER : index);
    const answer = this.#answer();
    return answer.hasMore ? { text: answer.text(), isWrapped: answer.number() > 0, runs: answer.runs() } : undefined;
  }

  /** @type {Api.Terminal["styledRows"]} */
  styledRows() {
    this.#wasm.viewport(this.#host);
    return this.#answer().all((answer) => answer.runs());
  }

  /** @type {Api.Terminal["takeChangedRows"]} */
  takeChangedRows() {
    this.#wasm.take_changed_rows(this.#host);
    return this.#answer().all((answer) => {
      const [{ row, column }, width] = [answer.cell(), answer.number()];
      return { row, selected: width > 0 ? { column, width } : null, runs: answer.runs() };
    });
  }

  /** @type {Api.Terminal["cursor"]} */
  cursor() {
    this.#wasm.cursor(this.#host);
    const answer = this.#answer();
    return answer.hasMore ? { ...answer.cell(), color: answer.rgb() } : null;
  }

  /** @type {Api.Terminal["scroll"]} */
  scroll(rows) {
    const bounded = Math.max(-MAX_NUMBER, Math.min(rows, MAX_NUMBER));
    this.#wasm.scroll(this.#host, integer("rows", bounded, -MAX_NUMBER, MAX_NUMBER));
  }

  /** @type {Api.Terminal["scrollbar"]} */
  scrollbar() {
    this.#wasm.scrollbar(this.#host);
    const answer = this.#answer();
    return { length: answer.number(), offset: answer.number() };
  }

  /** @type {Api.Terminal["scrollToPrompt"]} */
  scrollToPrompt(direction) {
    const isPrevious = choice("the direction", direction, ["next", "previous"]) > 0;
    return this.#wasm.scroll_to_prompt(this.#host, isPrevious) > 0;
  }

  /** @type {Api.Terminal["select"]} */
  select(cell, unit = "character") {
    const at = cellOf(cell);
    this.#wasm.select(this.#host, ...at, choice("the unit", unit, UNITS));
  }

  /** @type {Api.Terminal["extendSelection"]} */
  extendSelection(cell) {
    const to = cellOf(cell);
    this.#wasm.extend_selection(this.#host, ...to);
  }

  /** @type {Api.Terminal["clearSelection"]} */
  clearSelection() {
    this.#wasm.clear_selection(this.#host);
  }

  /** @type {Api.Terminal["selectedText"]} */
  selectedText() {
    this.#wasm.selected_text(this.#host);
    return this.#answer().text();
  }

  /** @type {Api.Terminal["selectOutput"]} */
  selectOutput(cell) {
    const at = cellOf(cell ?? { row: 1, column: 1 });
    return this.#wasm.select_output(this.#host, !cell, ...at) > 0;
  }

  /** @type {Api.Terminal["selectMatch"]} */
  selectMatch(text, { ignoreCase = false, backwards = false, ...rest } = {}) {
    refuseUnknown(rest);
    this.#give(textOf("the text to search for", text));
    const isFound = this.#wasm.select_match(this.#host, Boolean(ignoreCase), Boolean(backwards)) > 0;
    this.#searchAnswer();
    return isFound;
  }

  /** @type {Api.Terminal["matchesInView"]} */
  matchesInView(text, { ignoreCase = false, ...rest } = {}) {
    refuseUnknown(rest);
    this.#give(textOf("the text to search for", text));
    this.#wasm.matches_in_view(this.#host, Boolean(ignoreCase));
    return this.#searchAnswer().all((answer) => ({ start: answer.cell(), end: answer.cell() }));
  }

  /** @type {Api.Terminal["encodeKey"]} */
  encodeKey(press) {
    const event = typeof press === "string" ? { key: press } : press;
    const read = readKey(event, this.#keyboard, this.modes().kittyFlags > 0);
    if (!read) return null;
    this.#give(encoder.encode(read.key));
    this.#wasm.encode_key(this.#host, read.base, read.held, read.action);
    return this.#input();
  }

  /** @type {Api.Terminal["encodeMouse"]} */
  encodeMouse(event) {
    const [action, at, held] = [choice("the action", event.action, MOUSE_ACTIONS), cellOf(event), modifierBits(event)];
    const button = integer("button", event.button ?? 0, 0, MAX_NUMBER);
    if (button > 2) return null;
    this.#wasm.encode_mouse(this.#host, action, button, ...at, held);
    return this.#input();
  }

  /** @type {Api.Terminal["turnWheel"]} */
  turnWheel(notches, event) {
    const [at, held] = [cellOf(event), modifierBits(event)];
    this.#wasm.turn_wheel(this.#host, integer("notches", notches, -32767, 32767), ...at, held);
    return this.#input();
  }

  /** @type {Api.Terminal["encodeFocus"]} */
  encodeFocus(hasFocus) {
    this.#wasm.encode_focus(this.#host, Boolean(hasFocus));
    return this.#input();
  }

  /** @type {Api.Terminal["encodePaste"]} */
  encodePaste(text) {
    this.#give(textOf("a paste", text));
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

  /** @returns {Uint8Array | null} */
  #input() {
    const bytes = this.#answer().bytes();
    return bytes.length > 0 ? bytes : null;
  }

  /** @returns {Api.Replies} */
  #replies() {
    this.#wasm.replies(this.#host);
    return { replies: this.#answer().bytes() };
  }

  /** @returns {Answer} */
  #searchAnswer() {
    const answer = this.#answer();
    const error = answer.text();
    if (error) throw new RangeError(`glasstty: ${error}`);
    return answer;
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
 * @param {string | Uint8Array | ArrayBuffer} data
 * @returns {Uint8Array}
 */
function bytesOf(data) {
  const bytes = typeof data === "string" ? encoder.encode(data) : bytesIn(data);
  if (!bytes) throw new TypeError("glasstty: expected a string, a Uint8Array or an ArrayBuffer");
  return bytes;
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {Uint8Array}
 */
function textOf(name, text) {
  if (typeof text !== "string") throw new TypeError(`glasstty: ${name} must be a string`);
  return encoder.encode(text);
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

/**
 * The module gives 0 when it has no memory left.
 * @param {number} result
 * @returns {number}
 */
function checkMemory(result) {
  if (!result) throw new RangeError("glasstty: there is not enough memory");
  return result;
}
