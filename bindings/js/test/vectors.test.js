import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Terminal } from "glasstty";

const READ_SIZES = [Infinity, 1, 7];

function vectors(name) {
  const text = readFileSync(new URL(`../../../tests/vectors/${name}.jsonl`, import.meta.url), "utf8");
  return text.trim().split("\n").map(JSON.parse);
}

/** Gives the terminal and its replies. */
async function play({ input, rows = 24, cols = 80 }, readSize, options) {
  const [terminal, bytes, replies] = [
    await Terminal.create({ rows, cols, ...options }),
    Buffer.from(input, "base64"),
    [],
  ];
  for (let start = 0; start < bytes.length; start += readSize) {
    replies.push(terminal.write(bytes.subarray(start, start + readSize)).replies);
  }
  return [terminal, Buffer.concat(replies).toString()];
}

function messages(frames) {
  const found = [[]];
  for (const [, more, piece] of frames.matchAll(/\]9002;1;\d+;\d+;([01]);([\w+/=]+)/g)) {
    found.at(-1).push(Buffer.from(piece, "base64"));
    if (more === "0") found.push([]);
  }
  return found.slice(0, -1).map((pieces) => JSON.parse(Buffer.concat(pieces)));
}

test("the screen vectors pass in any reads", async () => {
  const cases = [...vectors("screen"), ...vectors("xterm")];
  assert.equal(cases.length, 321);
  for (const expected of cases) {
    for (const readSize of READ_SIZES) {
      const [terminal] = await play(expected, readSize);
      const { cursor, bufferType } = terminal.state();
      assert.deepEqual(
        [terminal.lines(), cursor, bufferType],
        [expected.lines, expected.cursor, expected.bufferType],
        expected.name,
      );
      terminal.dispose();
    }
  }
});

// A terminal always supports the protocol and lists both optional types, so cases of other endpoints are left out.
test("the protocol vectors pass in any reads", async () => {
  const listsBoth = (expected) => (expected.optionalContentTypes?.length ?? 2) === 2;
  const cases = [...vectors("protocol"), ...vectors("content")].filter(
    (expected) => expected.supported && listsBoth(expected),
  );
  assert.ok(cases.length > 215);
  for (const expected of cases) {
    const responses = JSON.stringify(expected.responses).replaceAll('types":[]', 'types":["text/styled","text/lines"]');
    const texts = expected.contexts.flatMap(({ blocks }) => blocks.map(({ content }) => content.data));
    for (const readSize of READ_SIZES) {
      const [terminal, replies] = await play(expected, readSize, { historyRows: 100_000 });
      assert.deepEqual(messages(replies), JSON.parse(responses), expected.name);
      const shown = terminal.history().join("\n");
      const pieces = texts.flat().flatMap((data) => data.spans ?? data);
      for (const piece of pieces.flatMap((span) => (span.text ?? span).split(/\p{Cc}/u))) {
        assert.ok(shown.includes(piece), expected.name);
      }
      terminal.dispose();
    }
  }
});

test("the detector's vectors pass", async () => {
  for (const expected of vectors("detect")) {
    const [[exact], [heuristic]] = [await play(expected, 7), await play(expected, 7, { heuristics: true })];
    assert.equal(exact.fullScreen()?.evidence === "alternate-screen", expected.alternateScreen, expected.name);
    assert.equal(heuristic.fullScreen() !== null, expected.fullScreen, expected.name);
  }
});
