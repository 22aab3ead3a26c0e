// Loads the WebAssembly module, once for all terminals.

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
 * @property {(host: number) => void} runs
 * @property {(host: number) => void} metrics
 * @property {(host: number) => void} finding
 * @property {(host: number, shift: boolean, alt: boolean, control: boolean, meta: boolean) => void} encode_key
 * @property {(host: number) => void} encode_paste
 */

/** @type {Promise<Exports> | undefined} */
let loading;

/** @returns {Promise<Exports>} */
export function load() {
  loading ??= instantiate().catch((error) => {
    // The next call tries again, since a network may have failed only for a moment.
    loading = undefined;
    throw error;
  });
  return loading;
}

/** @returns {Promise<Exports>} */
async function instantiate() {
  const { instance } = await WebAssembly.instantiate(await read(new URL("glasstty.wasm", import.meta.url)));
  return /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
}

/**
 * @param {URL} url
 * @returns {Promise<BufferSource>}
 */
async function read(url) {
  if (url.protocol === "file:") {
    // The name is a variable, so that a bundler for browsers leaves it alone.
    const name = "node:fs/promises";
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`glasstty: ${url} gave status ${response.status}`);
  return response.arrayBuffer();
}
