// One process of `glasstty drive`, which takes a line of JSON for each step and answers with another.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

/** @import { Answer, Options } from "./index.d.ts" */

export const UPDATE_VARIABLE = "GLASSTTY_UPDATE_SNAPSHOTS";
/** The most characters that a step's string may have. */
const MAX_CHARS = 4096;
const NOT_INSTALLED =
  "the glasstty command is not in PATH; install it with `cargo install --locked --path std-host` " +
  "in a clone of glasstty's repository";

export class StepError extends Error {
  /**
   * @param {string} action
   * @param {Answer} answer
   */
  constructor(action, answer) {
    const reason = answer.reason?.replace("; --update-snapshots writes it", `; ${UPDATE_VARIABLE}=1 writes it`);
    const rows = answer.screen.lines.map((line, index) => `${String(index + 1).padStart(3)} │${line}`);
    super(`${action} failed: ${reason}\n${rows.join("\n") || "(The screen is blank.)"}`);
    this.name = "StepError";
    // Test runners print each enumerable property, and the message has the screen already.
    Object.defineProperty(this, "answer", { value: answer });
  }
}

export class Session {
  #drive;
  #lines;
  /**
   * Resolves when the command has ended, to what it has complained of, if anything.
   * @type {Promise<string>}
   */
  #complaint;
  /** Whether the test has been given that complaint. */
  #hasComplained = false;
  /** Whether a step has failed. */
  hasFailed = false;

  /**
   * @param {readonly string[]} command
   * @param {Omit<Options, "timeoutMs">} options
   */
  constructor(command, { rows, cols, cwd, env = {}, out, updateSnapshots, ...unknown }) {
    if (!Array.isArray(command)) throw new TypeError("the command must be an array: the program and its arguments");
    if (Object.keys(unknown).length) throw new TypeError(`unknown options: ${Object.keys(unknown).join(", ")}`);
    // Node would report this as it does a missing command.
    if (cwd !== undefined && !existsSync(cwd)) throw new Error(`the folder ${cwd} does not exist`);
    const flags = Object.entries({ rows, cols, out: out && resolve(out) })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `--${name}=${value}`);
    for (const [name, value] of Object.entries(env)) {
      if (value !== undefined) flags.push(`--env=${name}=${value}`);
    }
    if (updateSnapshots ?? process.env[UPDATE_VARIABLE] === "1") flags.push("--update-snapshots");

    const drive = spawn("glasstty", ["drive", ...flags, "--", ...command], { cwd });
    this.#drive = drive;
    this.#lines = createInterface({ input: drive.stdout })[Symbol.asyncIterator]();
    // If the command has gone, its last words say why.
    drive.stdin.on("error", () => {});
    let stderr = "";
    drive.stderr.setEncoding("utf8").on("data", (text) => {
      stderr += text;
    });
    this.#complaint = new Promise((done) => {
      drive.on("error", (error) => done("code" in error && error.code === "ENOENT" ? NOT_INSTALLED : error.message));
      // Code 1 alone stands for a step that has failed, and that has been thrown.
      drive.on("close", (code, signal) => {
        const ending = code === 0 || code === 1 ? "" : `glasstty drive has ended with ${signal ?? `code ${code}`}`;
        done(stderr.trim().replace(/^glasstty: /, "") || ending);
      });
    });
  }

  /**
   * @param {{ action: string } & Record<string, unknown>} step
   * @returns {Promise<Answer>}
   */
  async ask(step) {
    if (this.#drive.stdin.writableEnded) throw new Error("the program has been closed");
    this.#drive.stdin.write(`${JSON.stringify(step)}\n`);
    const line = await this.#lines.next();
    if (line.done) {
      this.#hasComplained = true;
      throw new Error((await this.#complaint) || "glasstty drive has ended without an answer");
    }
    const { check = true, ...fields } = JSON.parse(line.value);
    const answer = { observations: [], ...fields };
    if (answer.passed || !check) return answer;
    this.hasFailed = true;
    throw new StepError(step.action, answer);
  }

  /** @param {string} [failure] */
  async close(failure) {
    const { stdin } = this.#drive;
    if (failure && !this.hasFailed && !stdin.writableEnded) {
      const reason = Buffer.from(failure.slice(0, MAX_CHARS).replaceAll("\0", " ")).toString();
      this.ask({ action: "fail", reason }).catch(() => {});
    }
    stdin.end();
    const complaint = await this.#complaint;
    if (complaint && !this.#hasComplained) {
      this.#hasComplained = true;
      throw new Error(complaint);
    }
  }
}
