// `glasstty/test`: UI tests for terminal programs. index.d.ts documents it.

import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Session } from "./session.js";

/** @import * as Types from "./index.js" */

export { StepError } from "./session.js";

const DEFAULT_TIMEOUT_MS = 5000;

/** @implements {Types.Program} */
export class Program {
  #session;
  #timeoutMs;

  /**
   * @param {readonly string[]} command
   * @param {Types.Options} [options]
   */
  constructor(command, { timeoutMs = DEFAULT_TIMEOUT_MS, ...options } = {}) {
    this.#session = new Session(command, options);
    this.#timeoutMs = timeoutMs;
  }

  /** @type {Types.Program["close"]} */
  close = (failure) => this.#session.close(failure);
  /** @type {Types.Program["getScreen"]} */
  getScreen = async () => (await this.#step("getScreen", {})).screen;
  /** @type {Types.Program["waitForText"]} */
  waitForText = (text, options) => this.#step("waitForText", { text, ...options });
  /** @type {Types.Program["waitForNoText"]} */
  waitForNoText = (text, options) => this.#step("waitForNoText", { text, ...options });
  /** @type {Types.Program["waitForStable"]} */
  waitForStable = (options) => this.#step("waitForStable", { ...options });
  /** @type {Types.Program["wait"]} */
  wait = (ms, options) => this.#step("wait", { ms, ...options });
  /** @type {Types.Program["sendText"]} */
  sendText = (text, options) => this.#step("sendText", { text, ...options });
  /** @type {Types.Program["sendKeys"]} */
  sendKeys = (keys, options) => this.#step("sendKeys", { keys: [keys].flat(), ...options });
  /** @type {Types.Program["sendBytes"]} */
  sendBytes = (bytes, options) => this.#step("sendBytes", { hex: Buffer.from(bytes).toString("hex"), ...options });
  /** @type {Types.Program["paste"]} */
  paste = (text, options) => this.#step("paste", { text, ...options });
  /** @type {Types.Program["click"]} */
  click = (target, options) => this.#aim("click", target, options);
  /** @type {Types.Program["hover"]} */
  hover = (target, options) => this.#aim("hover", target, options);
  /** @type {Types.Program["scroll"]} */
  scroll = (direction, at, options) => this.#step("scroll", { direction, ...at, ...options });
  /** @type {Types.Program["drag"]} */
  drag = (from, to, options) => this.#step("drag", { from, to, ...options });
  /** @type {Types.Program["focus"]} */
  focus = (focused, options) => this.#step("focus", { focused, ...options });
  /** @type {Types.Program["signal"]} */
  signal = (name, options) => this.#step("signal", { name, ...options });
  /** @type {Types.Program["resize"]} */
  resize = (size, options) => this.#step("resize", { ...size, ...options });
  /** @type {Types.Program["assertText"]} */
  assertText = (text, options) => this.#expect("assertText", { text, ...options });
  /** @type {Types.Program["assertNotText"]} */
  assertNotText = (text, options) => this.#step("assertNotText", { text, ...options });
  /** @type {Types.Program["assertStyle"]} */
  assertStyle = (text, options) => this.#expect("assertStyle", { text, ...options });
  /** @type {Types.Program["assertTitle"]} */
  assertTitle = (text, options) => this.#expect("assertTitle", { text, ...options });
  /** @type {Types.Program["assertClipboard"]} */
  assertClipboard = (text, options) => this.#expect("assertClipboard", { text, ...options });
  /** @type {Types.Program["assertCursor"]} */
  assertCursor = (at, options) => this.#expect("assertCursor", { ...at, ...options });
  /** @type {Types.Program["assertMode"]} */
  assertMode = (mode, set, options) => this.#expect("assertMode", { mode, set, ...options });
  /** @type {Types.Program["assertSnapshot"]} */
  assertSnapshot = (file, options) =>
    this.#expect("assertSnapshot", {
      file: typeof file === "string" ? resolve(file) : fileURLToPath(file),
      ...options,
    });
  /** @type {Types.Program["assertMetrics"]} */
  assertMetrics = (thresholds, options) => this.#step("assertMetrics", { thresholds, ...options });
  /** @type {Types.Program["resetMetrics"]} */
  resetMetrics = (options) => this.#step("resetMetrics", { ...options });
  /** @type {Types.Program["assertProcessRunning"]} */
  assertProcessRunning = (options) => this.#step("assertProcessRunning", { ...options });
  /** @type {Types.Program["assertProcessExited"]} */
  assertProcessExited = (options) => this.#expect("assertProcessExited", { ...options });
  /** @type {Types.Program["assertTerminalRestored"]} */
  assertTerminalRestored = (options) => this.#expect("assertTerminalRestored", { ...options });
  /** @type {Types.Program["getCell"]} */
  getCell = async (at) => /** @type {Types.Cell} */ ((await this.#step("getCell", { ...at })).value);
  /** @type {Types.Program["getMetrics"]} */
  getMetrics = async () => /** @type {Types.Counts} */ ((await this.#step("getMetrics", {})).value);
  /** @type {Types.Program["capture"]} */
  capture = (name, options) => this.#step("capture", { name, ...options });

  get hasFailed() {
    return this.#session.hasFailed;
  }

  /**
   * @param {string} action
   * @param {string | Types.Place} target
   * @param {Types.Step} [options]
   */
  #aim(action, target, options) {
    if (typeof target === "string") return this.#expect(action, { text: target, ...options });
    return this.#step(action, { ...target, ...options });
  }

  /**
   * @param {string} action
   * @param {Types.Step & Record<string, unknown>} fields
   */
  #expect(action, { timeoutMs = this.#timeoutMs, ...fields }) {
    return this.#step(action, { ...fields, timeoutMs });
  }

  /**
   * @param {string} action
   * @param {Types.Step & Record<string, unknown>} fields
   */
  #step(action, { timeoutMs, ...fields }) {
    return this.#session.ask({ action, ...fields, timeoutMs: timeoutMs || undefined });
  }
}

/** @type {typeof Types.launch} */
export function launch(test, command, options = {}) {
  const isVitest = typeof test?.onTestFinished === "function";
  const whenFinished = isVitest ? test.onTestFinished : test?.after?.bind(test);
  if (!whenFinished) throw new TypeError("the first argument must be the context of a test of node:test or Vitest");
  const out = options.out ?? newFolder(test.task?.name ?? test.name ?? "test");
  const program = new Program(command, { ...options, out });
  whenFinished(async () => {
    const failure = failureOf(test);
    const report = `Report: ${resolve(out, "report.html")}`;
    const tell = () => (isVitest ? console.error(report) : test.diagnostic?.(report));
    await program.close(failure).catch((fault) => {
      tell();
      throw fault;
    });
    if (failure || program.hasFailed) tell();
    else if (!options.out) rmSync(out, { recursive: true });
  });
  return program;
}

/** @param {string} name */
function newFolder(name) {
  const parent = process.env.GLASSTTY_OUT || tmpdir();
  mkdirSync(parent, { recursive: true });
  return mkdtempSync(join(parent, `glasstty-${name.replace(/\W+/g, "-").slice(0, 80)}-`));
}

/**
 * Why the test has failed, as far as its runner tells.
 * @param {Types.TestContext} test
 */
function failureOf(test) {
  const error = test.task?.result?.errors?.[0] ?? test.error;
  if (!error) return undefined;
  return (typeof error === "object" && "message" in error && String(error.message)) || "the test has failed";
}
