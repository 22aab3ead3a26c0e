// Keyboard events as browsers send them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Terminal } from "glasstty";

const [ctrlKey, altKey, shiftKey, metaKey] = [true, true, true, true];
const getModifierState = (name) => name === "AltGraph";

async function check(options, cases, output = "") {
  const terminal = await Terminal.create({ rows: 2, cols: 10, ...options });
  terminal.write(output);
  for (const [event, expected] of cases) {
    const bytes = terminal.encodeKey(event);
    assert.equal(bytes && new TextDecoder().decode(bytes), expected, JSON.stringify([options, event]));
  }
}

test("on any platform, shortcuts and compositions are left alone, and AltGr types", async () => {
  for (const platform of [undefined, "mac", "windows", "other"]) {
    await check({ platform }, [
      [{ key: "c", code: "KeyC", metaKey }, null],
      [{ key: "ArrowLeft", code: "ArrowLeft", metaKey }, null],
      [{ key: "Insert", code: "Insert", shiftKey }, null],
      [{ key: "Enter", code: "Enter", isComposing: true }, null],
      [{ key: "Enter", code: "Enter", keyCode: 229 }, null],
      [{ key: "Dead", code: "Equal" }, null],
      [{ key: "a", code: "KeyA", type: "keyup" }, null],
      [{ key: "с", code: "KeyC", ctrlKey }, "\x03"],
      [{ key: "с", code: "KeyC" }, "с"],
      [{ key: "a", code: "KeyQ", ctrlKey }, "\x01"],
      [{ key: "a", code: "KeyA", ctrlKey, altKey }, "\x1b\x01"],
      [{ key: "ф", code: "KeyA", ctrlKey, altKey }, "\x1b\x01"],
      [{ key: "ArrowLeft", code: "ArrowLeft", altKey }, "\x1b[1;3D"],
      [{ key: "@", code: "KeyQ", getModifierState }, "@"],
      [{ key: "😀" }, "😀"],
    ]);
  }
});

test("a Mac's Option types its character, unless it is to be Alt", async () => {
  const at = { key: "@", code: "KeyL", keyCode: 76, altKey };
  const bracket = { key: "[", code: "Digit5", keyCode: 53, altKey };
  const letter = { key: "æ", code: "KeyQ", keyCode: 65, altKey };
  const dead = { key: "Dead", code: "KeyN", keyCode: 229, altKey };
  const all = (expected) => [at, bracket, letter, dead].map((event, index) => [event, expected[index]]);
  await check({ platform: "mac" }, all(["@", "[", "æ", null]));
  await check({ platform: "mac", macOptionIsMeta: true }, all(["\x1bl", "\x1b5", "\x1ba", "\x1bn"]));
  await check({}, all(["@", "[", "\x1bæ", null]));
});

test("elsewhere Alt is a prefix, and on Windows Control with Alt can be AltGr", async () => {
  const alts = [
    [{ key: "b", code: "KeyB", altKey }, "\x1bb"],
    [{ key: ",", code: "KeyM", altKey }, "\x1b,"],
    [{ key: "@", code: "Digit2", altKey, shiftKey }, "\x1b@"],
    [{ key: "]", code: "BracketRight", ctrlKey, altKey }, "\x1b\x1d"],
    [{ key: "@", code: "KeyQ", ctrlKey, altKey, getModifierState }, "@"],
  ];
  const graphs = [
    [{ key: "@", code: "KeyQ", ctrlKey, altKey }, "@"],
    [{ key: "\\", code: "Minus", ctrlKey, altKey }, "\\"],
    [{ key: "ą", code: "KeyA", ctrlKey, altKey }, "ą"],
    [{ key: "µ", code: "KeyM", ctrlKey, altKey }, "µ"],
  ];
  for (const platform of [undefined, "windows"]) await check({ platform }, [...alts, ...graphs]);
  await check({ platform: "other" }, [...alts, [{ key: "\\", code: "IntlBackslash", ctrlKey, altKey }, "\x1b\x1c"]]);
});

test("the kitty protocol gets Command, repeats, releases and the base layout's key", async () => {
  const cases = [
    [{ key: "c", code: "KeyC", metaKey }, "\x1b[99;9u"],
    [{ key: "с", code: "KeyC", ctrlKey }, "\x1b[1089::99;5u"],
    [{ key: "ArrowUp", repeat: true }, "\x1b[1;1:2A"],
    [{ key: "ArrowUp", type: "keyup" }, "\x1b[1;1:3A"],
    [{ key: "@", code: "KeyQ", ctrlKey, altKey, getModifierState }, "@"],
  ];
  await check({}, cases, "\x1b[>7u");
});
