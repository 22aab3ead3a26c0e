import test from "node:test";
import { launch } from "glasstty/test";

test("vim shows what is typed", async (t) => {
  const vim = launch(t, ["vim", "--clean", "-n"]);
  await vim.assertText("VIM");
  await vim.sendText("iHello, café");
  await vim.assertStyle("-- INSERT --", { bold: true });
  await vim.assertText("Hello, café");
});
