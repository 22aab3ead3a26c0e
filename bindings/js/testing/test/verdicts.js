// Tests that are meant to fail, but for the first. program.test.js runs them under each test runner.

import { launch } from "glasstty/test";

const { test } = await import(process.env.RUNNER);

async function start(t, script = "echo go; exec sleep 600") {
  const app = launch(t, ["sh", "-c", script]);
  await app.assertText("go");
  return app;
}

test("passes", async (t) => {
  await start(t);
});

test("crash", async (t) => {
  await start(t, "trap 'kill -SEGV $$' TERM; echo go; while :; do sleep 0.02; done");
});

test("own", async (t) => {
  await start(t);
  throw new Error("my own check");
});

test("step", async (t) => {
  await (await start(t)).assertNotText("go");
});
