// The package beside @xterm/headless, on the recordings and the workloads, and its size.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import unicode11 from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import { Terminal } from "../index.js";

const BENCHES = fileURLToPath(new URL("../../../benches", import.meta.url));
const READ_BYTES = 4096;
const HISTORY_ROWS = 1000;
const LEAST_BYTES = 2 << 20;
const ROUNDS = 7;

async function ours(size, reads) {
  const terminal = await Terminal.create({ ...size, historyRows: HISTORY_ROWS });
  const start = performance.now();
  for (const read of reads) terminal.write(read);
  const time = performance.now() - start;
  terminal.dispose();
  return time;
}

/** Its public `write` waits for timers, which would count against it. So this calls its parser directly. */
function theirs(size, reads) {
  const terminal = new xterm.Terminal({ ...size, scrollback: HISTORY_ROWS, allowProposedApi: true, logLevel: "off" });
  terminal.loadAddon(new unicode11.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  const start = performance.now();
  for (const read of reads) terminal._core._inputHandler.parse(read);
  const time = performance.now() - start;
  terminal.dispose();
  return time;
}

async function race(size, file) {
  const once = readFileSync(file);
  const bytes = Buffer.concat(Array(Math.ceil(LEAST_BYTES / once.length)).fill(once));
  const count = Math.ceil(bytes.length / READ_BYTES);
  const reads = Array.from({ length: count }, (_, index) => bytes.subarray(index * READ_BYTES).subarray(0, READ_BYTES));
  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    times[0].push(theirs(size, reads));
    times[1].push(await ours(size, reads));
  }
  return times.map((list) => bytes.length / 1000 / list.sort((a, b) => a - b)[ROUNDS >> 1]);
}

function report(what, figure, isMet, target) {
  console.log(`${what}: ${figure} (target ${target}: ${isMet ? "met" : "MISSED"})`);
}

async function table(heading, size, folders) {
  console.log(`\n| ${heading} | @xterm/headless | glasstty | x @xterm/headless |\n|---|--:|--:|--:|`);
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const ratios = [];
  for (const file of files.filter((name) => name.endsWith(".ansi"))) {
    const [peer, own] = await race(size, file);
    console.log(`| ${basename(file, ".ansi")} | ${peer.toFixed(0)} | ${own.toFixed(0)} | ${(own / peer).toFixed(1)} |`);
    ratios.push(own / peer);
  }
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  report("\ngeometric mean", mean.toFixed(2), mean >= 5, "at least 5");
  report("lowest file", Math.min(...ratios).toFixed(2), Math.min(...ratios) >= 2.5, "at least 2.5");
}

const recordings = process.env.GLASSTTY_CORPUS?.split() ?? [join(BENCHES, "corpus"), join(BENCHES, "corpus/second")];
await table("Recording", { rows: 40, cols: 120 }, recordings);

const workloads = mkdtempSync(join(tmpdir(), "glasstty-"));
execFileSync("python3", [join(BENCHES, "workloads.py"), workloads]);
await table("Workload", { rows: 30, cols: 100 }, [workloads]);
rmSync(workloads, { recursive: true });

const [{ size }] = JSON.parse(execFileSync("npm", ["pack", "--dry-run", "--json"], { encoding: "utf8" }));
report("\nthe package, gzipped", `${size} bytes`, size <= 220_000, "at most 220,000");
