// Runs cases in xterm.js: a JSON array on standard input, and one result for each on standard output.
// A step is text to write, or [rows, columns]. With `avoid`, steps that would meet one of the
// differences in docs/screen.md are left out; the result lists those that ran.
"use strict";
const { Terminal } = require("@xterm/headless");
const { Unicode11Addon } = require("@xterm/addon-unicode11");

const SAVE = /^\x1b(7|\[s|\[\?104[89]h)$/;
const RESTORE = /^\x1b(8|\[u|\[\?104[89]l)$/;

/** The rules in which the screen follows real xterm. @param {Terminal} terminal @param {string} step @param {object} saves @returns {boolean} */
function xtermDecidesOtherwise(terminal, step, saves) {
  const { buffer, buffers } = terminal._core;
  const { modes, rows, cols } = terminal;
  const hasRegion = buffer.scrollTop > 0 || buffer.scrollBottom < rows - 1;
  const hasOwnTabs = Array.from({ length: cols }, (_, column) => column).some((column) => Boolean(buffer.tabs[column]) !== (column % 8 === 0));
  const [, mode, action] = /^\x1b\[\?(47|1047|1049)([hl])$/.exec(step) ?? [];
  if (mode) {
    // The region and the tab stops are the terminal's, and only 1047 and 1049 clear the alternate buffer.
    if (hasRegion || hasOwnTabs || saves.resized && saves.setTabs) return true;
    if (action === "h" && (mode === "1049" ? buffer === buffers.alt : saves.leftText || !terminal._core._inputHandler._curAttrData.isBgDefault())) return true;
  }
  // A saved cursor keeps a pending wrap, and SU keeps the rows that leave the screen.
  if (SAVE.test(step) && buffer.x >= cols) return true;
  // So do IL and DL outside the region.
  if (/^\x1b\[\d*[LM]$/.test(step)) return buffer.x >= cols && (buffer.y < buffer.scrollTop || buffer.y > buffer.scrollBottom);
  if (/^\x1b\[\d*S$/.test(step)) return buffer === buffers.normal && buffer.scrollTop === 0;
  // An erase that reaches the end of a row ends its line.
  const wraps = buffer.y + 1 < rows && buffer.lines.get(buffer.ybase + buffer.y + 1).isWrapped;
  if (wraps && /^\x1b\[\??\d*[KX]$/.test(step)) return true;
  // DECSC saves origin mode, and DECALN resets it and the region.
  if (SAVE.test(step) || RESTORE.test(step)) return modes.originMode;
  if (step === "\x1b#8") return modes.originMode || hasRegion;
  if (step === "\x1b[!p") return modes.bracketedPasteMode || modes.sendFocusMode || modes.synchronizedOutputMode;
  if (step === "\x1bc") return saves.wasAlternate;
  return /^\x1b\[\??\d*[JKZ]$/.test(step) && !modes.wraparoundMode && buffer.x >= cols;
}

/** @param {Terminal} terminal @param {string | number[]} step @param {object} saves @returns {boolean} */
function meetsDifference(terminal, step, saves) {
  const { buffer, buffers, _charsetService: charsets, _inputHandler: handler, coreService } = terminal._core;
  if (Array.isArray(step)) {
    // Reflow leaves the cursor's line alone, and moves the cursor for lines below it.
    const { lines, ybase, x, y } = buffers.normal;
    const [, columns] = step;
    for (let row = 0; row < lines.length && columns !== terminal.cols; row++) {
      const line = lines.get(row);
      const reflows = line.isWrapped || line.getTrimmedLength() > columns;
      if (row >= ybase + y && (reflows || (row > ybase + y && line.getTrimmedLength() > 0))) return true;
      // It also mixes up the cells that have combining marks.
      if (reflows && /[\u0301\ufe0f]/.test(line.translateToString() + (lines.get(row - 1)?.translateToString() ?? ""))) return true;
    }
    // A change of height cancels a pending wrap, in either buffer.
    if (columns === terminal.cols && buffer.x >= columns) return true;
    // An alternate buffer that was hidden during a resize has a scrollback.
    if (buffer === buffers.alt && buffer.lines.maxLength > terminal.rows) return true;
    // The alternate buffer keeps what is cut off, and shows it again.
    return buffer === buffers.alt && columns < terminal.cols || x >= columns;
  }
  if (xtermDecidesOtherwise(terminal, step, saves)) return true;
  const drawsLines = charsets.glevel > 0 || charsets._charsets.some(Boolean);
  if (SAVE.test(step)) return drawsLines;
  if (RESTORE.test(step)) {
    const target = step.includes("1049") ? buffers.normal : buffer;
    return drawsLines || saves.resized || target.ybase !== (saves.bases.get(target) ?? 0);
  }
  if (/^\x1b(\[\d*[A-G`ae]|#8)$/.test(step)) return terminal.modes.originMode && buffer.scrollTop > 0;
  if (/^\x1b\[\d*T$/.test(step)) return !handler._curAttrData.isBgDefault();
  if (/^\x1b\[\??1J$/.test(step)) return buffer.x + 1 >= terminal.cols && (buffer.ybase > 0 || buffer.y + 1 === terminal.rows);
  if (step === "\x1bc") return coreService.isCursorHidden || terminal.options.convertEol;
  const line = buffer.lines.get(buffer.ybase + buffer.y);
  const isText = /^[^\x00-\x1f]/.test(step);
  // Inserting inside a wide character leaves its right half behind.
  if (/^\x1b\[\d*@$/.test(step) || (isText && terminal.modes.insertMode)) {
    if (line.getWidth(Math.min(buffer.x, terminal.cols - 1)) === 0) return true;
  }
  // With one row and no scrollback, the blank that a wide character leaves lands in the new row.
  if (buffer === buffers.alt && terminal.rows === 1 && /[世界🦀]/u.test(step)) return true;
  if (isText && !terminal.modes.wraparoundMode) {
    return /[^\x00-\x7f]/.test(step) || line.getWidth(terminal.cols - 1) === 0;
  }
  return false;
}

/** @param {import("@xterm/headless").IBufferCell} cell @returns {string} */
function describe(cell) {
  const colour = (isDefault, isRgb, value) => (isDefault ? "" : isRgb ? `#${value.toString(16)}` : value);
  const flags = ["Bold", "Dim", "Italic", "Underline", "Blink", "Inverse", "Invisible", "Strikethrough"];
  const style = [
    colour(cell.isFgDefault(), cell.isFgRGB(), cell.getFgColor()),
    colour(cell.isBgDefault(), cell.isBgRGB(), cell.getBgColor()),
    flags.map((flag, bit) => (cell[`is${flag}`]() ? bit : "")).join(""),
  ].join("/");
  return (cell.getChars() || "_") + (cell.getWidth() === 2 ? "+" : "") + (style === "//" ? "" : `<${style}>`);
}

/** @param {import("@xterm/headless").IBufferLine} line @param {number} columns @returns {string[]} */
function cellsOf(line, columns) {
  const cells = Array.from({ length: columns }, (_, column) => line.getCell(column));
  return cells.filter((cell) => cell.getWidth() > 0).map(describe);
}

/** @param {Terminal} terminal @returns {object} */
function snapshot(terminal) {
  const { active, normal } = terminal.buffer;
  const history = [];
  for (let row = 0; row < normal.baseY; row++) {
    const [line, next] = [normal.getLine(row), normal.getLine(row + 1)];
    const cells = cellsOf(line, terminal.cols);
    if (next.isWrapped && next.getCell(0).getWidth() === 2 && cells.at(-1).startsWith("_")) cells.pop();
    if (line.isWrapped && row > 0) history.at(-1).push(...cells);
    else history.push(cells);
  }
  const rows = Array.from({ length: terminal.rows }, (_, row) => active.getLine(active.baseY + row));
  const { modes } = terminal;
  return {
    rows: rows.map((line) => cellsOf(line, terminal.cols)),
    continuations: rows.map((line) => line.isWrapped),
    history,
    cursor: [active.cursorY, Math.min(active.cursorX, terminal.cols - 1)],
    alternate: active.type === "alternate",
    modes: [
      !terminal._core.coreService.isCursorHidden, modes.applicationCursorKeysMode, modes.applicationKeypadMode,
      modes.bracketedPasteMode, modes.sendFocusMode, modes.synchronizedOutputMode, modes.mouseTrackingMode !== "none",
    ],
  };
}

/** @param {{rows: number, columns: number, steps: Array<string | number[]>, avoid: boolean}} test @returns {object} */
function run({ rows, columns, steps, avoid }) {
  const terminal = new Terminal({ rows, cols: columns, scrollback: 30000, allowProposedApi: true, logLevel: "off" });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  // It would underline hyperlinks.
  terminal.parser.registerOscHandler(8, () => true);
  const saves = { bases: new Map(), resized: false };
  const ran = steps.filter((step) => {
    if (avoid && meetsDifference(terminal, step, saves)) return false;
    if (Array.isArray(step)) {
      terminal.resize(step[1], step[0]);
      saves.resized = true;
      return true;
    }
    if (SAVE.test(step) || step === "\x1b[!p") saves.bases.set(terminal._core.buffer, terminal._core.buffer.ybase);
    terminal._core._inputHandler.parse(step);
    saves.wasAlternate ||= terminal.buffer.active.type === "alternate";
    saves.leftText = saves.wasAlternate && terminal.buffer.active.type === "normal";
    saves.setTabs ||= /^\x1b(H|\[\d*g)$/.test(step);
    return true;
  });
  const result = { steps: ran, snapshot: snapshot(terminal) };
  terminal.dispose();
  return result;
}

const cases = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(cases.map(run)));
