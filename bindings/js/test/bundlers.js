// Run it in a project that has installed the package. It builds a page with each bundler, and opens that in Chromium.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { launch, serve, textAt } from "./chromium.js";

const [browser, site] = [await launch(), await serve(resolve())];
after(() => browser.close());

/** Writes NAME.js, which shows a terminal's text or else the error, and NAME.html, which loads `script`. */
function writePage(name, script, wasm = "const wasm = undefined;") {
  const source = `import { Terminal } from "glasstty";
    ${wasm}
    Terminal.create({ rows: 2, cols: 20, wasm })
      .then((terminal) => (terminal.write("Hello"), terminal.lines()[0]), String)
      .then((text) => Object.assign(document.body, { textContent: text }).toggleAttribute("data-done"));`;
  writeFileSync(`${name}.js`, source);
  writeFileSync(`${name}.html`, `<!doctype html><script type="module" src="${script}"></script>`);
}

test("Vite's dev server and its build need nothing, and take a URL", async (context) => {
  writePage("vite", "./vite.js");
  writePage("vite-url", "./vite-url.js", 'import wasm from "glasstty/glasstty.wasm?url";');
  const [pages, logLevel] = [["vite.html", "vite-url.html"], "error"];
  const options = { logLevel, server: { host: "127.0.0.1", port: 0 }, optimizeDeps: { entries: pages } };
  const server = await (await vite.createServer(options)).listen();
  context.after(() => server.close());
  await vite.build({ logLevel, base: "./", build: { outDir: "out/vite", rolldownOptions: { input: pages } } });
  for (const page of pages) {
    assert.equal(await textAt(browser, server.resolvedUrls.local[0] + page), "Hello");
    assert.equal(await textAt(browser, `${site}/out/vite/${page}`), "Hello");
  }
});

test("webpack needs nothing", async () => {
  writePage("webpack", "out/webpack/main.js");
  const output = { path: resolve("out/webpack"), publicPath: "/out/webpack/" };
  const stats = await promisify(webpack)({ mode: "production", entry: "./webpack.js", output, performance: false });
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());
  assert.equal(await textAt(browser, `${site}/webpack.html`), "Hello");
});

test("with esbuild the error says what to do, and that works", async () => {
  for (const format of ["esm", "iife"]) {
    const shown = async (wasm, loader) => {
      writePage("esbuild", "out/esbuild.js", wasm);
      await esbuild.build({
        entryPoints: ["esbuild.js"],
        bundle: true,
        format,
        loader,
        outdir: "out",
        logLevel: "error",
      });
      return textAt(browser, `${site}/esbuild.html`);
    };
    const [, line, extension, loader] = /With esbuild: (.*), and build with --loader:(.*)=(.*)/.exec(await shown());
    assert.equal(await shown(line, { [extension]: loader }), "Hello");
  }
});
