// What a TypeScript user writes. It is compiled and run against the installed package.

import { type Run, Terminal } from "glasstty";

const terminal = await Terminal.create({ rows: 2, cols: 20 });
const { events } = terminal.write("\x1b]2;work\x07\x1b[1mHello");
const titles: string[] = events.flatMap((event) => (event.type === "title" ? [event.title] : []));
const bold: Run[] = terminal
  .styledRows()
  .flat()
  .filter((run) => run.bold);
console.log(titles.join(), bold[0].text, terminal.metrics().sgrChanges, terminal.lines().length);

// @ts-expect-error A size has no default.
await Terminal.create({ rows: 2 }).catch(() => {});
terminal.dispose();
