// Keeps a shell's screen while nobody is looking, and then brings a real @xterm/headless up to date from the dump.
// Run `node examples/reattach.js`. A server would do the same for each browser that connects.

import xterm from "@xterm/headless";
import { Terminal } from "glasstty";
import { spawn } from "node-pty";

const size = { rows: 6, cols: 40 };
const kept = await Terminal.create({ ...size, historyRows: 10_000 });
const shell = spawn("sh", [], { ...size, name: "xterm-256color", env: { PATH: process.env.PATH, PS1: "$ " } });
let client = null;

shell.onData((output) => {
  const { replies } = kept.write(output);
  // An attached client answers the shell's queries itself, and the shell must get only one answer.
  if (client) client.write(output);
  else if (replies.length > 0) shell.write(Buffer.from(replies));
});

/** Waits until the shell's output has made a condition true. */
function until(condition) {
  return new Promise((resolve) => {
    const look = () => condition() && resolve(watch.dispose());
    const watch = shell.onData(look);
    look();
  });
}

/** The shell's next bytes can follow the dump, unless they are the rest of a sequence. */
async function attach() {
  while (!kept.isIdle()) await until(() => kept.isIdle());
  client = new xterm.Terminal({ ...size, scrollback: 10_000, allowProposedApi: true });
  client.write(kept.dump());
  client.onData((input) => shell.write(input));
}

/** Waits until the row with the cursor is a bare prompt, and the one above it is `last`. */
function prompt(last) {
  return until(() => {
    const index = kept.scrollbar().length - size.rows + kept.state().cursor.row - 1;
    return kept.row(index).text === "$ " && kept.row(index - 1)?.text === last;
  });
}

await prompt(undefined);
shell.write("seq 8; printf '\\033[1mwhile detached\\033[m\\n'\r");
await prompt("while detached");

await attach();
client.input("echo attached\r");
await prompt("attached");

await new Promise((resolve) => client.write("", resolve));
const buffer = client.buffer.active;
for (let y = 0; y < buffer.length; y++) console.log(buffer.getLine(y).translateToString(true));
shell.kill();
kept.dispose();
