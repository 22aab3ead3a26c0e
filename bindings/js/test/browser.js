// Usage: node browser.js FOLDER. Serves the folder, and prints the text that its page.html shows in Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

const server = createServer(async (request, response) => {
  const path = join(process.argv[2], new URL(request.url, "http://localhost").pathname);
  const body = await readFile(path).catch(() => null);
  response
    .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" })
    .end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage();
  page.on("pageerror", console.error);
  await page.goto(`http://127.0.0.1:${server.address().port}/page.html`);
  const text = await page.locator("[data-done]").textContent();
  console.log(text.replace(/ +$/gm, "").trimEnd());
} finally {
  await browser.close();
  server.close();
}
