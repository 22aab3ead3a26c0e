// Loads the WebAssembly module, once for all terminals.

/** @import { WasmSource } from "./index.js" */

import { bytesIn } from "./checks.js";

/**
 * The functions of wasm/src. A `host` is the address of a terminal, and a Boolean comes back as 0 or 1.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(rows: number, cols: number, historyRows: number, isHeuristic: boolean) => number} create
 * @property {(host: number) => void} dispose
 * @property {(host: number, length: number) => number} input
 * @property {(host: number) => number} answer
 * @property {(host: number, isEnd: boolean) => number} write
 * @property {(host: number, rows: number, cols: number) => number} resize
 * @property {(host: number, rows: number) => void} scroll
 * @property {(host: number) => void} state
 * @property {(host: number, hasHistory: boolean) => void} text
 * @property {(host: number) => void} viewport
 * @property {(host: number) => void} take_changed_rows
 * @property {(host: number, index: number) => void} row
 * @property {(host: number) => void} replies
 * @property {(host: number) => void} dump
 * @property {(host: number) => number} is_idle
 * @property {(host: number) => void} modes
 * @property {(host: number) => void} cursor
 * @property {(host: number) => void} scrollbar
 * @property {(host: number) => number} reset
 * @property {(host: number) => number} clear_history
 * @property {(host: number) => void} abandon_update
 * @property {(host: number) => number} set_theme
 * @property {(host: number, width: number, height: number) => void} set_cell_size
 * @property {(host: number, row: number, column: number, unit: number) => void} select
 * @property {(host: number, row: number, column: number) => void} extend_selection
 * @property {(host: number) => void} clear_selection
 * @property {(host: number) => void} selected_text
 * @property {(host: number, ignoresCase: boolean, isBackwards: boolean) => number} select_match
 * @property {(host: number, ignoresCase: boolean) => void} matches_in_view
 * @property {(host: number, isPrevious: boolean) => number} scroll_to_prompt
 * @property {(host: number, isLast: boolean, row: number, column: number) => number} select_output
 * @property {(host: number) => void} metrics
 * @property {(host: number) => void} finding
 * @property {(host: number, base: number, held: number, action: number) => void} encode_key
 * @property {(host: number, action: number, button: number, row: number, column: number, held: number) => void} encode_mouse
 * @property {(host: number, notches: number, row: number, column: number, held: number) => void} turn_wheel
 * @property {(host: number, hasFocus: boolean) => void} encode_focus
 * @property {(host: number) => void} encode_paste
 */

const ADVICE = `Import the module yourself, and pass it: Terminal.create({ rows, cols, wasm }).
  With esbuild: import wasm from "glasstty/glasstty.wasm", and build with --loader:.wasm=binary
  With Vite:    import wasm from "glasstty/glasstty.wasm?url"`;

/** @type {Promise<Exports> | undefined} */
let loading;

/**
 * Once a source has worked, later ones are not looked at.
 * @param {WasmSource | undefined} source
 * @returns {Promise<Exports>}
 */
export function load(source) {
  const attempt = () => (source === undefined ? instantiateOwn() : instantiate(source));
  // After a failure this call tries again, since it may have another source, or the network may be back.
  loading = loading?.catch(attempt) ?? attempt();
  return loading;
}

/** @returns {Promise<Exports>} */
async function instantiateOwn() {
  try {
    // Node, browsers, webpack and Vite's build all know this form.
    return await instantiate(new URL("./glasstty.wasm", import.meta.url));
  } catch (cause) {
    // Vite's dev server runs a copy of this file from its cache, and serves the package itself too.
    const [folder, inCache] = String(import.meta.url).split("/.vite/deps/");
    const found = inCache && (await instantiate(`${folder}/glasstty/glasstty.wasm`).catch(() => null));
    if (found) return found;
    throw new Error(`glasstty: could not load glasstty.wasm from beside the script (${cause}).\n${ADVICE}`, { cause });
  }
}

/**
 * @param {WasmSource} source
 * @returns {Promise<Exports>}
 */
async function instantiate(source) {
  const module = source instanceof WebAssembly.Module ? source : await compile(source);
  const { exports } = await WebAssembly.instantiate(module);
  if (!exports.take_changed_rows) throw new TypeError("glasstty: that is not this version's glasstty.wasm");
  return /** @type {Exports} */ (/** @type {unknown} */ (exports));
}

/**
 * @param {WasmSource} source
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(source) {
  const bytes = bytesIn(source);
  if (bytes) return WebAssembly.compile(/** @type {BufferSource} */ (bytes));
  if (typeof source !== "string" && !(source instanceof URL)) {
    throw new TypeError("glasstty: wasm must be a URL, bytes or a WebAssembly.Module");
  }
  if (String(source).startsWith("file:")) {
    // The name is a variable, so that a bundler for browsers leaves it alone.
    const name = "node:fs/promises";
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    return WebAssembly.compile(await readFile(new URL(source)));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`glasstty: ${source} gave status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
