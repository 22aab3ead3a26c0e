import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Terminal } from "glasstty";

const text = (bytes) => new TextDecoder().decode(bytes);
const small = () => Terminal.create({ rows: 2, cols: 10 });

test("it takes strings and bytes of any realm, cut anywhere", async () => {
  const [terminal, bytes] = [await small(), new TextEncoder().encode("世界")];
  for (const data of ["é", bytes.subarray(0, 2), bytes.slice(2).buffer, runInNewContext("Uint8Array.of(33)"), ""]) {
    terminal.write(data);
  }
  assert.deepEqual(terminal.lines(), ["é世界!"]);
  for (const data of [undefined, 5, [65], {}]) assert.throws(() => terminal.write(data), TypeError);
});

test("replies and events come in order, also from a write of many pieces", async () => {
  const terminal = await small();
  const { replies, events } = terminal.write(`\x1b[5n\x07${"\0".repeat(200_000)}\x1b]2;\ufeffwork\x07ab\x1b[6n`);
  assert.equal(text(replies), "\x1b[0n\x1b[1;3R");
  assert.deepEqual(events, [{ type: "bell" }, { type: "title", title: "\ufeffwork" }]);
  const all = [
    "52;c;AP8=",
    "7;file:///tmp",
    "133;A",
    "133;B",
    "133;C",
    "133;D;-1",
    "133;D",
    "777;notify;a;b",
    "9;4;1;60",
    "1;x",
    "52;c;!",
  ];
  assert.deepEqual(terminal.write(all.map((osc) => `\x1b]${osc}\x07`).join("")).events, [
    { type: "clipboard", selections: "c", data: Uint8Array.of(0, 255) },
    { type: "directory", uri: "file:///tmp" },
    { type: "promptStart" },
    { type: "commandStart" },
    { type: "outputStart" },
    { type: "commandEnd", status: -1 },
    { type: "commandEnd", status: null },
    { type: "notification", title: "a", body: "b" },
    { type: "progress", state: "running", percent: 60 },
    { type: "osc", data: new TextEncoder().encode("1;x") },
    { type: "dropped" },
  ]);
});

// The module has vector code of its own for this, which Rust's tests do not run.
test("a row keeps its runs in the history, wherever one cell differs from the others", async () => {
  const letters = [..."abcdefghijklmnopqrs"];
  for (const odd of ["x", "é", "Ā", "x\u0301", "\x1b[31mx", "\x1b[41mx", "\x1b[1mx", "\x1b[9mx"]) {
    for (const pen of ["\x1b[m", "\x1b[0;32;44m"]) {
      const terminal = await Terminal.create({ rows: 1, cols: 20 });
      for (let at = 0; at < letters.length; at++) {
        terminal.write(pen + letters.map((letter, index) => (index === at ? odd + pen : letter)).join(""));
        const shown = terminal.row(at);
        terminal.write("\x1b[m\r\n");
        assert.deepEqual(terminal.row(at), shown, `${JSON.stringify(odd)} at ${at}`);
        assert.equal(shown.text[at], odd.replace(/^.*m/, "")[0]);
      }
      terminal.dispose();
    }
  }
});

test("the history follows a resize, and the viewport scrolls into it", async () => {
  const terminal = await small();
  terminal.write("a long first line\r\nsecond\r\nthird\x1b[6 q");
  terminal.resize({ rows: 2, cols: 20 });
  assert.deepEqual(terminal.history(), ["a long first line", "second", "third"]);
  const cursor = { row: 2, column: 6 };
  assert.deepEqual(terminal.state(), {
    rows: 2,
    cols: 20,
    cursor,
    bufferType: "normal",
    cursorVisible: true,
    cursorShape: "bar",
    title: "",
  });
  const tops = [-Infinity, Infinity].map((rows) => {
    terminal.scroll(rows);
    return terminal.styledRows()[0][0].text;
  });
  assert.deepEqual(tops, ["a long first line", "second"]);
});

test("runs have their styles, colours and links", async () => {
  const terminal = await small();
  terminal.write("\x1b[1;31m世\x1b[0;7;9;48;2;1;2;3m\x1b]8;;https://example.com\x07ab");
  const [[first, second], empty] = terminal.styledRows();
  const set = (run) => Object.fromEntries(Object.entries(run).filter(([, value]) => value));
  assert.deepEqual(set(first), {
    text: "世",
    column: 1,
    width: 2,
    foreground: 1,
    background: "default",
    ink: "#cd0000",
    paper: "#000000",
    bold: true,
  });
  assert.deepEqual(set(second), {
    text: "ab",
    column: 3,
    width: 2,
    foreground: "default",
    background: "#010203",
    ink: "#010203",
    paper: "#e5e5e5",
    inverse: true,
    strikethrough: true,
    link: "https://example.com",
  });
  assert.deepEqual(empty, []);
});

test("keys and pastes follow the program's modes", async () => {
  const terminal = await small();
  const keys = () =>
    ["ArrowUp", "F5", "F", "é", { key: "c", ctrlKey: true }, { key: "Enter", shiftKey: true }].map((key) =>
      text(terminal.encodeKey(key)),
    );
  assert.deepEqual(keys(), ["\x1b[A", "\x1b[15~", "F", "é", "\x03", "\r"]);
  terminal.write("\x1b[?2004h\x1b[>1u");
  assert.deepEqual(keys().slice(4), ["\x1b[99;5u", "\x1b[13;2u"]);
  assert.deepEqual([terminal.encodeKey("Shift"), terminal.encodeKey("")], [null, null]);
  assert.equal(text(terminal.encodePaste("a\nb")), "\x1b[200~a\rb\x1b[201~");
});

test("metrics and the detector see the same output", async () => {
  const terminal = await small();
  terminal.write("ab\x1b[2J\x1b[?2026h");
  assert.equal(terminal.fullScreen(), null);
  terminal.write("\x1b[?1049h");
  terminal.end();
  const { printableChars, fullScreenClears, dec2026 } = terminal.metrics();
  assert.deepEqual([printableChars, fullScreenClears.csi2J, dec2026.unbalanced], [2, 1, 1]);
  assert.deepEqual(terminal.fullScreen(), { evidence: "alternate-screen", offset: 14 });
  assert.throws(() => terminal.write("more"), /has ended/);
});

test("a bad size is refused, and changes nothing", async () => {
  const terminal = await small();
  for (const rows of [0, 4097, 65_537, 1.5, NaN, "5", undefined]) {
    await assert.rejects(Terminal.create({ rows, cols: 5 }), /rows must be an integer from 1 to 4096/);
    assert.throws(() => terminal.resize({ rows, cols: 5 }), RangeError);
  }
  await assert.rejects(Terminal.create({ rows: 5, cols: 5, historyRows: -1 }), RangeError);
  assert.throws(() => terminal.scroll(NaN), RangeError);
  assert.throws(() => new Terminal({ rows: 5, cols: 5 }), /Terminal.create/);
  assert.equal(terminal.state().cols, 10);
});

test("after dispose every method throws, and other terminals go on", async () => {
  const [terminal, other] = [await small(), await small()];
  other.write("kept");
  terminal.dispose();
  terminal.dispose();
  const cell = { row: 1, column: 1 };
  const given = {
    write: [""],
    resize: [{ rows: 1, cols: 1 }],
    setTheme: [{ foreground: "#000000", background: "#000000" }],
    setCellSize: [{ width: 1, height: 1 }],
    row: [0],
    scroll: [0],
    scrollToPrompt: ["next"],
    select: [cell],
    extendSelection: [cell],
    selectMatch: ["a"],
    matchesInView: ["a"],
    encodeKey: ["a"],
    encodePaste: [""],
    encodeMouse: [{ action: "move", ...cell }],
    turnWheel: [1, cell],
  };
  const names = Object.getOwnPropertyNames(Terminal.prototype).filter(
    (name) => !["constructor", "dispose"].includes(name),
  );
  for (const name of names) assert.throws(() => terminal[name](...(given[name] ?? [])), /disposed/, name);
  assert.deepEqual(other.lines(), ["kept"]);
});

test("an argument that disposes of the terminal cannot reach freed memory", async () => {
  const terminal = await small();
  let reads = 0;
  const size = {
    rows: 3,
    get cols() {
      if (++reads > 1) terminal.dispose();
      return 3;
    },
  };
  terminal.resize(size);
  assert.equal(reads, 1);
});

test("dispose frees the memory: these would not fit in 4 GiB together", async () => {
  for (let count = 0; count < 200; count++) {
    const terminal = await Terminal.create({ rows: 1000, cols: 1000 });
    terminal.write("x");
    assert.deepEqual(terminal.lines(), ["x"]);
    terminal.dispose();
  }
});
