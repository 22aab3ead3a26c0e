// What a TypeScript user writes. It is only compiled, with the types of both test runners.

import nodeTest from "node:test";
import { type Cell, launch } from "glasstty/test";
import { test } from "vitest";

nodeTest("types", async (t) => {
  const cell: Cell = await launch(t, ["vim"]).getCell({ row: 1, column: 1 });
  t.diagnostic(cell.text);
});

test("types", async (t) => {
  const app = launch(t, ["vim"], { rows: 10 });
  await app.click("OK", { modifiers: ["ctrl"] });
  // @ts-expect-error A misspelt style would check nothing.
  await app.assertStyle("item", { invers: true });
});
