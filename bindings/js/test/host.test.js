// What a host needs besides output and keys.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Terminal } from "glasstty";

const text = (bytes) => bytes && new TextDecoder().decode(bytes);
const at = (row, column) => ({ row, column });

async function showing(output) {
  const terminal = await Terminal.create({ rows: 3, cols: 12 });
  terminal.write(output.replaceAll("\n", "\r\n"));
  return terminal;
}

test("an unknown option is refused", async () => {
  await assert.rejects(Terminal.create({ rows: 2, cols: 2, scrollback: 5 }), /no option scrollback; use historyRows/);
  await assert.rejects(Terminal.create({ rows: 2, cols: 2, platform: "darwin" }), /one of mac, windows, other/);
  const terminal = await showing("");
  assert.throws(() => terminal.selectMatch("a", { caseSensitive: true }), /no option caseSensitive/);
});

test("the module comes from a URL, bytes or a module, also after a failure", async () => {
  const url = new URL("../glasstty.wasm", import.meta.url);
  const bytes = readFileSync(url);
  for (const [index, wasm] of [url, url.href, bytes, new WebAssembly.Module(bytes)].entries()) {
    const { load } = await import(`../module.js?${index}`);
    await assert.rejects(load(5), /wasm must be a URL/);
    await assert.rejects(load(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)), /not this version's/);
    assert.ok((await load(wasm)).memory);
  }
});

test("rows change with output, scrolling and the selection", async () => {
  const terminal = await showing("\x1b[31mzero\x1b[m\none\ntwo\nthree");
  const changed = () => terminal.takeChangedRows().map(({ row, runs, selected }) => [row, runs[0].text, selected]);
  assert.equal(changed().length, 3);
  assert.deepEqual(changed(), []);
  terminal.write("!");
  terminal.select(at(1, 2), "word");
  assert.deepEqual(changed(), [
    [1, "one", { column: 1, width: 3 }],
    [3, "three!", null],
  ]);
  assert.deepEqual(terminal.cursor(), { row: 3, column: 7, color: "#e5e5e5" });
  terminal.clearSelection();
  assert.equal(terminal.turnWheel(-1, at(1, 1)), null);
  assert.deepEqual(changed(), [
    [1, "zero", null],
    [2, "one", null],
    [3, "two", null],
  ]);
  assert.deepEqual([terminal.scrollbar(), terminal.cursor()], [{ length: 4, offset: 0 }, null]);
  assert.equal(terminal.row(0).runs[0].foreground, 1);
});

test("selecting and searching", async () => {
  const terminal = await showing("Error one\nabcd\nefgh error\nijkl");
  const dragged = (unit) => {
    terminal.select(at(1, 2), unit);
    terminal.extendSelection(at(2, 4));
    return terminal.selectedText();
  };
  assert.deepEqual([undefined, "line", "rectangle"].map(dragged), ["bcd\nefg", "abcd\nefgh error", "bc\nfg"]);
  assert.deepEqual(terminal.matchesInView("ERROR", { ignoreCase: true }), [{ start: at(2, 6), end: at(2, 11) }]);
  const step = () => terminal.selectMatch("error", { ignoreCase: true, backwards: true }) && terminal.selectedText();
  assert.deepEqual([step(), step(), terminal.scrollbar().offset], ["error", "Error", 0]);
  assert.equal(terminal.selectMatch("ERROR"), false);
  assert.throws(() => terminal.selectMatch(""), /no text to search for/);
  assert.throws(() => terminal.select(at(0, 1)), /row must be an integer from 1/);
});

test("prompts and their output", async () => {
  const command = (name, output) => `\x1b]133;A\x07$ ${name}\n\x1b]133;C\x07${output}\n`;
  const terminal = await showing(`${command("a", "1")}${command("b", "2\n3")}\x1b]133;A\x07$ `);
  assert.deepEqual([terminal.selectOutput(), terminal.selectedText()], [true, "2\n3\n"]);
  const jump = (direction) => terminal.scrollToPrompt(direction) && terminal.scrollbar().offset;
  assert.deepEqual(["previous", "previous", "previous"].map(jump), [2, 0, false]);
  assert.deepEqual([terminal.selectOutput(at(1, 1)), terminal.selectedText(), jump("next")], [true, "1\n", 2]);
});

test("the mouse, the wheel and the focus follow the modes", async () => {
  const terminal = await showing("");
  const sent = () =>
    [
      terminal.encodeMouse({ action: "drag", button: 2, ctrlKey: true, ...at(2, 5) }),
      terminal.turnWheel(2, at(1, 1)),
      terminal.encodeFocus(false),
    ].map(text);
  assert.deepEqual(sent(), [null, null, null]);
  terminal.write("\x1b[?1002;1004;1006;2026;5h\x1b[>1u");
  assert.deepEqual(sent(), ["\x1b[<50;5;2M", "\x1b[<65;1;1M".repeat(2), "\x1b[O"]);
  assert.equal(terminal.modes().synchronizedOutput, true);
  terminal.abandonUpdate();
  assert.deepEqual(Object.fromEntries(Object.entries(terminal.modes()).filter(([, value]) => value)), {
    mouse: "drags",
    kittyFlags: 1,
    focusEvents: true,
    sgrMouse: true,
    autowrap: true,
    reverseVideo: true,
  });
});

test("a theme paints the runs, and a program that asks is told of it and of the size", async () => {
  const terminal = await showing("\x1b[?2031;2048h\x1b[31ma");
  const theme = { foreground: "#101010", background: "#FAFAFA", palette: ["#000000", "#aa0102"] };
  const told = [
    terminal.setTheme(theme),
    terminal.resize({ rows: 2, cols: 5 }),
    terminal.setCellSize({ width: 10, height: 20 }),
  ];
  assert.deepEqual(
    told.map(({ replies }) => text(replies)),
    ["\x1b[?997;2n", "\x1b[48;2;5;36;45t", "\x1b[48;2;5;40;50t"],
  );
  const [[{ ink, paper }]] = terminal.styledRows();
  assert.deepEqual([ink, paper], ["#aa0102", "#fafafa"]);
  assert.throws(() => terminal.setTheme({ ...theme, background: "white" }), /must be #rrggbb/);
});

test("clearing and resetting leave a cut sequence whole", async () => {
  const terminal = await showing("1\n2\n3\n4\x1b[3");
  assert.equal(terminal.isIdle(), false);
  terminal.clearHistory();
  terminal.write("1m!\x1b[3");
  assert.deepEqual(terminal.history(), ["2", "3", "4!"]);
  terminal.reset();
  terminal.write("2mnew");
  assert.equal(terminal.isIdle(), true);
  assert.deepEqual([terminal.history(), terminal.row(0).runs[0].foreground], [["new"], 2]);
});
