// These tests need the glasstty command in PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launch, Program, StepError } from "glasstty/test";

const ECHO = String.raw`stty raw -echo; printf '\033]2;app\007\033]52;c;aGk=\007\033[?1003;1004;1006h\033[1mOK\033[m\r\n'; exec cat -v`;
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

function folder(t) {
  const path = mkdtempSync(join(tmpdir(), "glasstty-test-"));
  t.after(() => rmSync(path, { recursive: true }));
  return path;
}

test("every step", async (t) => {
  const snapshot = join(folder(t), "a.snap");
  writeFileSync(snapshot, "OK\n");
  const app = launch(t, ["sh", "-c", ECHO], { rows: 10, cols: 200, timeoutMs: 30_000 });
  await app.waitForText("^O.$", { regex: true, settleMs: 50 });
  await app.assertStyle("OK", { bold: true });
  await app.assertTitle("app");
  await app.assertClipboard("hi");
  await app.assertCursor({ row: 2, column: 1 });
  await app.assertMode(1003, true);
  await app.assertSnapshot(pathToFileURL(snapshot));
  await app.resetMetrics();
  await app.sendText("t");
  await app.sendKeys(["up", "q"]);
  await app.sendBytes(Uint8Array.of(1));
  await app.paste("p");
  await app.click("OK", { button: "right", modifiers: ["ctrl"] });
  await app.hover({ row: 3, column: 4 });
  await app.scroll("down", { row: 1, column: 2 });
  await app.drag({ row: 1, column: 1 }, { row: 2, column: 2 });
  await app.focus(true);
  await app.assertText("t^[[Aq^Ap^[[<18;1;1M^[[<18;1;1m^[[<35;4;3M^[[<65;2;1M^[[<0;1;1M^[[<32;2;2M^[[<0;2;2m^[[I");
  await app.assertNotText("absent", { history: true });
  await app.waitForNoText("absent");
  await app.wait(10);
  await app.waitForStable({ settleMs: 50 });
  await app.assertMetrics({ maxFullScreenClears: 0 });
  assert.equal((await app.getMetrics()).blinkCells, 0);
  assert.equal((await app.getCell({ row: 1, column: 2 })).text, "K");
  assert.equal((await app.resize({ rows: 6, cols: 150 }, { timeoutMs: 200 })).screen.cols, 150);
  assert.equal((await app.getScreen()).lines[0], "OK");
  await app.assertProcessRunning();
  await app.signal("TERM");
  assert.equal((await app.assertProcessExited({ signal: "TERM" })).exit.signal, "SIGTERM");
  assert.match((await app.assertTerminalRestored({ check: false })).reason, /mode 1003/);
});

test("the methods and the thresholds are those of the command", async (t) => {
  const input = '{"action": "?"}\n{"action": "assertMetrics", "thresholds": {"?": 0}}\n';
  const { stdout } = spawnSync("glasstty", ["drive", "--", "true"], { input, encoding: "utf8" });
  const [actions, thresholds] = [...stdout.matchAll(/expected one of ([^"]*)/g)].map((found) => found[1].split(", "));
  const [app, types] = [launch(t, ["true"]), readFileSync(here("../index.d.ts"), "utf8")];
  const lacking = [actions.filter((name) => !app[name]), thresholds.filter((name) => !types.includes(`${name}?:`))];
  assert.deepEqual(lacking, [["fail"], []]);
});

test("a positive assertion waits, and a failure shows the screen", async () => {
  const app = new Program(["sh", "-c", "echo $CI first; sleep 0.5; echo later; sleep 600"], { env: { CI: "set" } });
  try {
    await app.assertText("later");
    assert.equal((await app.assertText("absent", { timeoutMs: 0, check: false })).passed, false);
    await assert.rejects(app.assertText("absent", { timeoutMs: 100 }), /timed out .*\n {2}1 │set first\n {2}2 │later$/);
    await assert.rejects(app.assertText("absent", { regexp: true, check: false }), StepError);
  } finally {
    await app.close();
  }
  await assert.rejects(app.assertText("later"), /has been closed/);
});

test("a snapshot is written only when that is asked for", async (t) => {
  const file = join(folder(t), "a.snap");
  const missing = new Program(["echo", "go"]);
  await assert.rejects(missing.assertSnapshot(file), /GLASSTTY_UPDATE_SNAPSHOTS=1 writes it/).finally(missing.close);
  await launch(t, ["echo", "go"], { updateSnapshots: true }).assertSnapshot(file);
  assert.equal(readFileSync(file, "utf8"), "go\n");
});

test("a missing program and a missing command are named", async () => {
  await assert.rejects(new Program(["no-such-program"]).assertText("x"), /cannot run `no-such-program`/);
  const script = 'import { Program } from "glasstty/test"; await new Program(["vim"]).assertText("x");';
  const options = { env: { PATH: here(".") }, cwd: here("."), encoding: "utf8" };
  const { stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", script], options);
  assert.match(stderr, /not in PATH; install it with `cargo install/);
});

for (const [runner, args] of [
  ["node:test", ["--test", here("verdicts.js")]],
  ["vitest", [here("../../node_modules/vitest/vitest.mjs"), "run", "--root", here("."), "verdicts"]],
]) {
  test(`under ${runner} a crash fails the test, and only failures keep evidence`, (t) => {
    const out = folder(t);
    const env = { PATH: process.env.PATH, RUNNER: runner, GLASSTTY_OUT: out, NO_COLOR: "1" };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stdout, /fail 3|3 failed \| 1 passed/);
    assert.match(stdout + stderr, /Report: .*glasstty-crash-.*report\.html/);
    const reasons = readdirSync(out).map((name) => JSON.parse(readFileSync(join(out, name, "result.json"))).reason);
    assert.match(reasons.join("\n"), /^.*SIGSEGV.*\n.*my own check\n.*assertNotText.*$/);
  });
}
