// The manual's table for coming from @xterm/headless, and the dump, against the real package.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";
import { Terminal } from "glasstty";

const SIZE = { rows: 3, cols: 10 };
const OUTPUTS = [
  "Name: ",
  "a\tb\x1b[2C\r\n\x1b[3Cc  \x1b[44m\x1b[K",
  "one  \r\n世界 e\u0301 \r\n   \r\na line that wraps  \r\n\r\nlast \x1b[?2004h",
  "123456789世\r\n\r\n\r\n\r\nab\x1b[D\x1b[X",
  "hidden\r\n\r\n\r\n\r\n\x1b[?1049h\x1b[2;2Hfull ",
  "a\r\n".repeat(30),
];

const written = (terminal, data) => new Promise((resolve) => terminal.write(data, resolve));
const rowsOf = ({ buffer: { active } }) =>
  Array.from({ length: active.length }, (_, y) => active.getLine(y).translateToString(true));

async function both(output) {
  const there = new xterm.Terminal({ ...SIZE, scrollback: 20, allowProposedApi: true });
  const here = await Terminal.create({ ...SIZE, historyRows: 20 });
  await written(there, output);
  here.write(output);
  return [there, here];
}

/** Each row of the manual's table that has code on both sides, as two functions of a terminal and a row's index. */
function table() {
  const manual = readFileSync(new URL("../../../docs/javascript.md", import.meta.url), "utf8");
  const rows = manual.split("## Coming from")[1].matchAll(/^\| `(.*)` \| `(.*)` \|$/gm);
  return Array.from(rows, ([, ...sides]) => sides.map((code) => new Function("t", "y", `return t.${code}`)));
}

test("both sides of each row of the table give the same, with as much history", async () => {
  const rows = table();
  assert.ok(rows.length >= 7);
  for (const output of OUTPUTS) {
    const [there, here] = await both(output);
    for (let y = 0; y < there.buffer.active.length; y++) {
      for (const [theirs, ours] of rows) assert.equal(ours(here, y), theirs(there, y), `${ours} ${y} ${output}`);
    }
    assert.deepEqual([here.row(-1), here.row(there.buffer.active.length)], [undefined, undefined]);
  }
});

test("what write returns is what onData, onBell and onTitleChange tell", async () => {
  const [[there, here], told] = [await both(""), { replies: "", events: [] }];
  there.onData((data) => {
    told.replies += data;
  });
  there.onBell(() => told.events.push({ type: "bell" }));
  there.onTitleChange((title) => told.events.push({ type: "title", title }));
  const output = "ab\x1b[6n\x07\x1b]2;sh\x07\x1b[22t\x1b]2;vim\x07\x1b[23t\x07";
  there.options.windowOptions = { pushTitle: true, popTitle: true };
  await written(there, output);
  const { replies, events } = here.write(output);
  assert.deepEqual({ replies: new TextDecoder().decode(replies), events }, told);
});

test("the dump brings the real package to the state that the output would", async () => {
  for (const output of OUTPUTS) {
    const [there, here] = await both(output);
    const [attached] = await both(here.dump());
    for (const more of ["", "!\x1b[?1049l!"]) {
      await Promise.all([written(there, more), written(attached, more)]);
      assert.deepEqual([rowsOf(attached), attached.modes], [rowsOf(there), there.modes], output);
    }
  }
});

test("the example reattaches to a shell", () => {
  const example = fileURLToPath(new URL("../examples/reattach.js", import.meta.url));
  const shown = execFileSync(process.execPath, [example], { encoding: "utf8", timeout: 60_000 });
  assert.match(shown, /^\$ seq 8.*\n1\n2\n.*8\nwhile detached\n\$ echo attached\nattached\n\$ \n$/s);
});
