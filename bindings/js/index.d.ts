/**
 * A terminal without a display: a screen with all of xterm, its history, and the Block protocol, with which
 * an application can revise text that it has printed. It also counts flicker and detects full-screen programs.
 *
 * ```js
 * const terminal = await Terminal.create({ rows: 24, cols: 80 });
 * terminal.write("\x1b[1mHello\x1b[m");
 * terminal.lines(); // ["Hello"]
 * terminal.dispose();
 * ```
 */
export class Terminal {
  private constructor();
  /** Loads the WebAssembly module if need be, and makes a blank terminal. */
  static create(options: Options): Promise<Terminal>;
  /** Takes a program's output, which may be cut anywhere if it is bytes. All reading shows it at once. */
  write(data: string | Uint8Array | ArrayBuffer): Output;
  /** Ends the output, so that what it has left open is counted. After that `write` throws. */
  end(): void;
  /** Changes the size, and wraps the text anew. */
  resize(size: Size): void;
  /** The size, the cursor and the title. */
  state(): State;
  /** The screen's rows, without the spaces at their ends and the empty rows at its end. */
  lines(): string[];
  /** The lines of the history and then of the normal screen, with wrapped rows joined. */
  history(): string[];
  /** Each row of the viewport as runs of one style. Any cells after a row's last run are empty. */
  styledRows(): Run[][];
  /** Moves the viewport down, or for a negative number up into the history. `Infinity` leads back to the screen. */
  scroll(rows: number): void;
  /** The bytes that the program expects for a key now, or `null` for one that a terminal lacks, such as `Shift`. */
  encodeKey(key: string | KeyPress): Uint8Array | null;
  /** The same for pasted text. */
  encodePaste(text: string): Uint8Array;
  /** How the output so far redraws. */
  metrics(): Metrics;
  /** What shows the program to be a full-screen one, if anything. Ask when it has nothing more to say for now. */
  fullScreen(): Finding | null;
  /** Frees its memory. After that every other method throws. */
  dispose(): void;
}

export interface Size {
  /** From 1 to 4,096. */
  rows: number;
  /** The same. */
  cols: number;
}

export interface Options extends Size {
  /** The most rows of history: 1,000 by default. */
  historyRows?: number;
  /** Whether `fullScreen` also counts a repainted screen and a pager's prompt. By default only the alternate screen counts. */
  heuristics?: boolean;
}

/** What some output has led to. */
export interface Output {
  /** Send these to the program: answers to its queries, and the protocol's replies. */
  replies: Uint8Array;
  events: TerminalEvent[];
}

/** What a program asks of its host. Later versions may add types. */
export type TerminalEvent =
  | { type: "bell" }
  | { type: "title"; title: string }
  | { type: "clipboard"; selections: string; data: Uint8Array }
  | { type: "directory"; uri: string }
  | { type: "promptStart" }
  | { type: "commandStart" }
  | { type: "outputStart" }
  | { type: "commandEnd"; status: number | null }
  | { type: "notification"; title: string; body: string }
  | { type: "progress"; state: "hidden" | "running" | "failed" | "indeterminate" | "paused"; percent: number | null }
  | { type: "osc"; data: Uint8Array }
  | { type: "dropped" };

export interface State extends Size {
  /** Counted from 1. */
  cursor: { row: number; column: number };
  bufferType: "normal" | "alternate";
  cursorVisible: boolean;
  cursorShape: "block" | "underline" | "bar";
  title: string;
}

/** As the program has named it: the default, an index into the palette, or `#rrggbb`. */
export type Color = "default" | number | `#${string}`;

/** Neighbouring cells of one style. */
export interface Run {
  text: string;
  /** Its first column, counted from 1. */
  column: number;
  /** The columns that it takes. */
  width: number;
  foreground: Color;
  background: Color;
  /** The colour to draw the text in, with the palette, inverse and faint applied. */
  ink: `#${string}`;
  /** The colour to draw behind it. */
  paper: `#${string}`;
  bold: boolean;
  faint: boolean;
  italic: boolean;
  underline: boolean;
  blink: boolean;
  inverse: boolean;
  hidden: boolean;
  strikethrough: boolean;
  /** A hyperlink's URI, as the program gave it. */
  link: string | null;
}

/** A browser's `KeyboardEvent` is one. */
export interface KeyPress {
  /** A character, or a name such as `Enter`, `ArrowUp` or `F5`. */
  key: string;
  shiftKey?: boolean;
  altKey?: boolean;
  ctrlKey?: boolean;
  metaKey?: boolean;
}

/** The `metrics` of `glasstty scan --json`. */
export interface Metrics {
  bytes: number;
  printableChars: number;
  controlChars: Record<"cr" | "lf" | "bs" | "tab" | "bel" | "other", number>;
  sequences: Record<"csi" | "osc" | "otherEsc", number>;
  fullScreenClears: Record<"csi2J" | "csi3J" | "ris" | "total", number>;
  partialScreenErases: number;
  lineErases: Record<"toEnd" | "toStart" | "whole" | "total", number>;
  dec2026: Record<"begin" | "end" | "unbalanced", number>;
  events: {
    markersPresent: boolean;
    total: number;
    unique: number;
    duplicates: number;
    duplicatesExact: boolean;
    covered: number;
    unwrapped: number;
  };
  cursorMoves: number;
  sgrChanges: number;
  flicker: {
    homeErases: number;
    clearsInsideSync: number;
    unsyncedErases: number;
    visibleCursorMoves: number;
    cursorStyleChanges: number;
  };
}

export interface Finding {
  evidence: "alternate-screen" | "repaint" | "pager-prompt";
  /** The byte of the output at which it starts. */
  offset: number;
}
