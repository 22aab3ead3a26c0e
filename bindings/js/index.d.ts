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
  /** Loads the WebAssembly module if need be, and makes a blank terminal. An unknown option is an error. */
  static create(options: Options): Promise<Terminal>;
  /** Takes a program's output, which may be cut anywhere if it is bytes. All reading shows it at once. */
  write(data: string | Uint8Array | ArrayBuffer): Output;
  /** Ends the output, so that what it has left open is counted. After that `write` throws. */
  end(): void;
  /** Changes the size, and wraps the text anew. */
  resize(size: Size): Replies;
  /** Sets the host's colours. A program can change them, and its resets lead back to them. */
  setTheme(theme: Theme): Replies;
  /** Sets the size of a cell in pixels, which programs can ask for. */
  setCellSize(size: { width: number; height: number }): Replies;
  /** Clears the screen, the history and the selection, and resets the modes. It is safe between any two writes. */
  reset(): void;
  /** Drops the text above the screen. It is safe between any two writes. */
  clearHistory(): void;
  /** Ends a synchronized update that the program has left open. */
  abandonUpdate(): void;
  /** The output that brings a blank terminal of the same size to this one's state, history included. */
  dump(): string;
  /** Whether the output so far ends between two sequences and two characters. Only then can more of it follow a dump. */
  isIdle(): boolean;
  /** The modes that the program has set. */
  modes(): Modes;
  /** The size, the cursor and the title. */
  state(): State;
  /** The screen's rows, without the spaces at their ends and the empty rows at its end. */
  lines(): string[];
  /** The lines of the history and then of the normal screen, with wrapped rows joined. */
  history(): string[];
  /** A row of the history or the screen, where 0 is the oldest. The alternate screen has no history. */
  row(index: number): Row | undefined;
  /** Each row of the viewport as runs of one style. Any cells after a row's last run are empty. */
  styledRows(): Run[][];
  /** The rows of the viewport that output, scrolling or selecting have changed since the last call. */
  takeChangedRows(): ChangedRow[];
  /** Where in the viewport to draw the cursor, or `null` while it is hidden or scrolled out of view. */
  cursor(): Cursor | null;
  /** Moves the viewport down, or for a negative number up into the history. `Infinity` leads back to the screen. */
  scroll(rows: number): void;
  /** The rows of the history and the screen together, and how many of them are above the viewport. */
  scrollbar(): { length: number; offset: number };
  /** Scrolls to a prompt that the shell has marked with OSC 133. Returns whether the viewport has moved. */
  scrollToPrompt(direction: "previous" | "next"): boolean;
  /** Begins a selection. By character or as a rectangle it starts empty, at the cell's left edge. */
  select(cell: Cell, unit?: "character" | "word" | "line" | "rectangle"): void;
  /** Moves the selection's free end, as dragging does. */
  extendSelection(cell: Cell): void;
  /** Selects nothing. */
  clearSelection(): void;
  /** The selected text, which is empty if there is none. */
  selectedText(): string;
  /** Selects the output of the command at a cell, or else of the last that has had any. Returns whether there is any. */
  selectOutput(cell?: Cell): boolean;
  /** Selects the next match of 1 to 255 characters, and scrolls to it. Returns whether there is any. */
  selectMatch(text: string, options?: { ignoreCase?: boolean; backwards?: boolean }): boolean;
  /** Each match that the viewport shows: its first cell, and the one after its last in reading order. */
  matchesInView(text: string, options?: { ignoreCase?: boolean }): { start: Cell; end: Cell }[];
  /** The bytes that the program expects for a key now. For `null`, send nothing and leave the event to the browser. */
  encodeKey(key: string | KeyPress): Uint8Array | null;
  /** The bytes for pasted text. */
  encodePaste(text: string): Uint8Array;
  /** The bytes for the mouse, or `null` if the program has not asked for this. */
  encodeMouse(event: Mouse): Uint8Array | null;
  /** The bytes for gaining or losing the focus, or `null` if the program has not asked for them. */
  encodeFocus(hasFocus: boolean): Uint8Array | null;
  /** Turns the wheel down, or for a negative number up. It gives the program's bytes, or scrolls and gives `null`. */
  turnWheel(notches: number, at: Cell & Modifiers): Uint8Array | null;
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
  /** From 1 to 4,096. */
  cols: number;
}

export interface Options extends Size, Keyboard {
  /** The package's `glasstty.wasm`, if it is not beside the script. All terminals share the first one that loads. */
  wasm?: WasmSource;
  /** The most rows of history: 1,000 by default. */
  historyRows?: number;
  /** Whether `fullScreen` also counts a repainted screen and a pager's prompt. By default only the alternate screen counts. */
  heuristics?: boolean;
}

/** A URL, bytes, or a compiled module. In Node, a file is a `file:` URL. */
export type WasmSource = string | URL | Uint8Array | ArrayBuffer | object;

/** How `encodeKey` reads a browser's events. */
export interface Keyboard {
  /** The user's system. A browser knows its own. A server should give it, or else each event is judged by itself. */
  platform?: "mac" | "windows" | "other";
  /** Whether a Mac's Option is Alt. By default it types the layout's further characters. */
  macOptionIsMeta?: boolean;
}

export interface Replies {
  /** Send these to the program: answers to its queries, reports that it has asked for, and the protocol's replies. */
  replies: Uint8Array;
}

/** What some output has led to. */
export interface Output extends Replies {
  events: TerminalEvent[];
}

/** Each colour is `#rrggbb`. */
export interface Theme {
  foreground: string;
  background: string;
  /** The first 16 or fewer colours. */
  palette?: string[];
}

/** A cell of the viewport, counted from 1. */
export interface Cell {
  row: number;
  column: number;
}

export interface Cursor extends Cell {
  color: `#${string}`;
}

export interface Modes {
  /** Mode 9, 1000, 1002 or 1003. */
  mouse: "off" | "presses" | "clicks" | "drags" | "motion";
  /** The flags of the kitty keyboard protocol, or 0 if it is off. */
  kittyFlags: number;
  applicationCursorKeys: boolean;
  applicationKeypad: boolean;
  bracketedPaste: boolean;
  focusEvents: boolean;
  /** The program is in the middle of a frame. Wait with drawing, and call `abandonUpdate` after a second. */
  synchronizedOutput: boolean;
  sgrMouse: boolean;
  autowrap: boolean;
  origin: boolean;
  insert: boolean;
  newline: boolean;
  cursorBlinks: boolean;
  reverseVideo: boolean;
}

export interface Row {
  /** Its text without the empty cells at its end. Spaces that the program has printed are kept. */
  text: string;
  /** Whether the row above has wrapped onto it. */
  isWrapped: boolean;
  runs: Run[];
}

export interface ChangedRow {
  /** Counted from 1. */
  row: number;
  runs: Run[];
  /** The columns to draw as selected. */
  selected: { column: number; width: number } | null;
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

export interface Modifiers {
  shiftKey?: boolean;
  altKey?: boolean;
  ctrlKey?: boolean;
  metaKey?: boolean;
}

/** A browser's `KeyboardEvent` is one. */
export interface KeyPress extends Modifiers {
  /** A character, or a name such as `Enter`, `ArrowUp` or `F5`. */
  key: string;
  /** Where the key is, such as `KeyC`. With it, shortcuts work on a layout of any script. */
  code?: string;
  keyCode?: number;
  /** A `keyup` sends nothing unless the program has asked for it. */
  type?: string;
  repeat?: boolean;
  isComposing?: boolean;
  getModifierState?(key: "AltGraph"): boolean;
}

export interface Mouse extends Cell, Modifiers {
  /** A drag is a move while a button is down. */
  action: "press" | "release" | "drag" | "move";
  /** As in a browser: 0 for the left, which is the default, 1 for the middle and 2 for the right. */
  button?: number;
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
