// Serves folders on this machine, and reads their pages in Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

/** Gives the folder's URL. The server does not keep the process alive. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const path = join(folder, new URL(request.url, "http://localhost").pathname);
    const body = await readFile(path).catch(() => null);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** The text of the element that the page marks with `data-done`. */
export async function textAt(browser, url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", console.error);
  await page.goto(url);
  const text = await page.locator("[data-done]").textContent();
  await page.close();
  return text;
}
