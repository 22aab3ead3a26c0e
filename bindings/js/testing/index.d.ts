/**
 * Starts a terminal program for a test of `node:test` or Vitest. It is ended with the test, which fails if it
 * has crashed. The evidence of a failure is kept, in `GLASSTTY_OUT` or else among the temporary files.
 *
 * ```js
 * test("vim starts", async (t) => {
 *   await launch(t, ["vim", "--clean"]).assertText("VIM");
 * });
 * ```
 */
export function launch(test: TestContext, command: readonly string[], options?: Options): Program;

/**
 * A terminal program in a PTY, with a method for each step. It needs the `glasstty` command in `PATH`.
 * A step that fails rejects with a `StepError`. Rows and columns count from 1.
 */
export class Program {
  /** For a test runner that `launch` does not know. Call `close` afterwards. */
  constructor(command: readonly string[], options?: Options);
  /** Whether a step has failed. */
  readonly hasFailed: boolean;
  /** Ends the program, and rejects if it has crashed or ended badly. `failure` tells the report why the test has failed. */
  close(failure?: string): Promise<void>;
  /** Reads the output that is waiting, and gives the screen. */
  getScreen(): Promise<Screen>;
  /** Waits up to 15 seconds until the screen shows it. */
  waitForText(text: string, options?: Query & Settling): Promise<Answer>;
  /** Waits until it has gone. What has yet to appear is absent too, so wait for it first. */
  waitForNoText(text: string, options?: Query): Promise<Answer>;
  /** Waits until the screen has not changed for `settleMs`. */
  waitForStable(options?: Settling): Promise<Answer>;
  /** Lets the program run, as for measuring an animation. */
  wait(ms: number, options?: Step): Promise<Answer>;
  /** Types text, which must hold no control character. */
  sendText(text: string, options?: Step): Promise<Answer>;
  /** Presses a key, or several one after the other, such as `enter`, `q` and `ctrl+c`. */
  sendKeys(keys: string | readonly string[], options?: Step): Promise<Answer>;
  /** Sends bytes as they are. */
  sendBytes(bytes: Uint8Array, options?: Step): Promise<Answer>;
  /** Pastes text, bracketed if the program has asked for that. */
  paste(text: string, options?: Step): Promise<Answer>;
  /** Clicks at a place, or on a text once the screen shows it in just one place. */
  click(target: string | Place, options?: Aim & { button?: "left" | "middle" | "right" }): Promise<Answer>;
  /** Moves the mouse with no button down. */
  hover(target: string | Place, options?: Aim): Promise<Answer>;
  /** Turns the wheel. */
  scroll(direction: "up" | "down", at: Place, options?: Mouse & { count?: number }): Promise<Answer>;
  /** Presses the left button, moves, and releases it. */
  drag(from: Place, to: Place, options?: Mouse): Promise<Answer>;
  /** Gives the terminal the focus, or takes it away. */
  focus(focused: boolean, options?: Step): Promise<Answer>;
  /** Sends a signal such as `SIGTERM`. */
  signal(name: string, options?: Step): Promise<Answer>;
  /** Resizes the terminal, and waits for the program to redraw. */
  resize(size: { rows: number; cols: number }, options?: Settling): Promise<Answer>;
  /** Waits until the screen shows it. */
  assertText(text: string, options?: Query): Promise<Answer>;
  /** Fails if the screen shows it now. It never waits. */
  assertNotText(text: string, options?: Query): Promise<Answer>;
  /** Waits until some place shows the text in that style. */
  assertStyle(text: string, options: Query & Partial<Style>): Promise<Answer>;
  /** Waits until the title is that text, or has that pattern in it. */
  assertTitle(text: string, options?: Pattern): Promise<Answer>;
  /** Waits until the last write to the clipboard is that text, or has that pattern in it. */
  assertClipboard(text: string, options?: Pattern): Promise<Answer>;
  /** Waits until the cursor is there. */
  assertCursor(at: Place, options?: Step): Promise<Answer>;
  /** Waits until a private mode, such as 1049, is set or reset. */
  assertMode(mode: number, set: boolean, options?: Step): Promise<Answer>;
  /** Waits until the screen equals a snapshot. A path starts at the current directory. */
  assertSnapshot(file: string | URL, options?: Snapshot): Promise<Answer>;
  /** Fails unless the output so far keeps to the thresholds, such as `{ requireNoFlicker: true }`. */
  assertMetrics(thresholds: Thresholds, options?: Step): Promise<Answer>;
  /** Lets the metrics count from here. */
  resetMetrics(options?: Step): Promise<Answer>;
  /** Fails if the program has exited. */
  assertProcessRunning(options?: Step): Promise<Answer>;
  /** Waits for the exit. Without `exitCode` or `signal`, the program must end well. */
  assertProcessExited(options?: Step & { exitCode?: number; signal?: string }): Promise<Answer>;
  /** Waits for the exit, and fails if the program has left the terminal changed. */
  assertTerminalRestored(options?: Step): Promise<Answer>;
  /** Gives the text and the style of a cell. */
  getCell(at: Place): Promise<Cell>;
  /** Gives the counts so far. */
  getMetrics(): Promise<Counts>;
  /** Writes the screen into the evidence. */
  capture(name?: string, options?: Step): Promise<Answer>;
}

/** A step has failed. The message ends with the screen. */
export class StepError extends Error {
  private constructor();
  readonly answer: Answer;
}

/** What `launch` uses of the argument that `node:test` or Vitest gives a test. */
export interface TestContext {
  name?: string;
  error?: unknown;
  after?(hook: () => Promise<void>): void;
  diagnostic?(message: string): void;
  onTestFinished?(hook: () => Promise<void>): void;
  task?: { name: string; result?: { errors?: unknown[] } };
}

export interface Options {
  /** 24 by default. */
  rows?: number;
  /** 80 by default. */
  cols?: number;
  cwd?: string;
  /** Variables to add to the inherited ones. */
  env?: Record<string, string | undefined>;
  /** How long a positive assertion waits, unless it says: 5,000 by default. */
  timeoutMs?: number;
  /** A new folder for the evidence, with `report.html`. */
  out?: string;
  /** Writes each snapshot that is missing or differs. By default, that is so with `GLASSTTY_UPDATE_SNAPSHOTS=1`. */
  updateSnapshots?: boolean;
}

export interface Step {
  /** From 50 to 30,000. With 0, a positive assertion looks just once. */
  timeoutMs?: number;
  /** If false, the step only asks, and resolves to an answer that may not have `passed`. */
  check?: boolean;
}

export interface Settling extends Step {
  settleMs?: number;
}

export interface Pattern extends Step {
  /** Whether the text is a pattern, in the syntax of Rust's regex crate. */
  regex?: boolean;
}

export interface Query extends Pattern {
  region?: Region;
  /** Also looks in the rows that have scrolled off. */
  history?: boolean;
}

export interface Snapshot extends Step {
  styles?: boolean;
  /** Patterns whose matches become `<mask>`. */
  mask?: readonly string[];
  region?: Region;
}

export interface Mouse extends Step {
  modifiers?: readonly ("ctrl" | "alt" | "shift")[];
}

export interface Aim extends Mouse, Pattern {
  region?: Region;
}

export interface Place {
  row: number;
  column: number;
}

/** A rectangle of the screen, from its top left corner. */
export interface Region extends Place {
  rows: number;
  columns: number;
}

/** A colour is `default`, a name such as `red` or `bright-red`, a number from 0 to 255, or `#rrggbb`. */
export interface Style {
  foreground: string | number;
  background: string | number;
  bold: boolean;
  faint: boolean;
  italic: boolean;
  underline: boolean;
  blink: boolean;
  inverse: boolean;
  hidden: boolean;
  strikethrough: boolean;
}

export interface Cell extends Style {
  text: string;
}

export interface Thresholds {
  requireNoFlicker?: boolean;
  maxBlinkCells?: number;
  maxFullScreenClears?: number;
  maxScrollbackClears?: number;
  maxPartialScreenErases?: number;
  maxHomeErases?: number;
  maxLineErases?: number;
  maxUnsyncedErases?: number;
  maxCursorStyleChanges?: number;
  maxVisibleCursorMoves?: number;
  maxDec2026Unbalanced?: number;
  maxDuplicateEvents?: number;
  requireSync?: boolean;
  requireEventMarkers?: boolean;
}

export interface Counts {
  /** As `glasstty scan --json` prints them. */
  metrics: Record<string, unknown>;
  blinkCells: number;
}

/** What a step has come to. */
export interface Answer {
  passed: boolean;
  reason?: string;
  /** What `getCell` or `getMetrics` was asked for. */
  value?: unknown;
  /** Why a threshold on flicker has failed, as in `glasstty explain --json`. */
  findings?: Record<string, unknown>[];
  observations: string[];
  /** How the program has ended, if it has. */
  exit?: { code: number | null; signal: string | null };
  screen: Screen;
}

export interface Screen {
  rows: number;
  cols: number;
  /** The rows, without the spaces at their ends and the empty rows at the screen's end. */
  lines: string[];
  text: string;
  bufferType: "normal" | "alternate";
  cursor: Place;
  cursorShape: "block" | "underline" | "bar";
  cursorVisible: boolean;
  title: string;
  links: (Place & { text: string; uri: string })[];
}
