// Checks of arguments. Each reads its argument once, so a getter cannot change what has been checked.

/** @import { Cell, Size } from "./index.js" */

const MAX_SIZE = 4096;
export const MAX_NUMBER = 2 ** 31 - 1;

/**
 * @param {string} name
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
export function integer(name, value, least, most) {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`glasstty: ${name} must be an integer from ${least} to ${most}, and is ${value}`);
}

/**
 * @param {Size} size
 * @returns {[number, number]}
 */
export function sizeOf({ rows, cols }) {
  return [integer("rows", rows, 1, MAX_SIZE), integer("cols", cols, 1, MAX_SIZE)];
}

/**
 * The row and the column, counted from 0. The column after the last is a row's right edge.
 * @param {Cell} cell
 * @returns {[number, number]}
 */
export function cellOf({ row, column }) {
  return [integer("row", row, 1, MAX_SIZE) - 1, integer("column", column, 1, MAX_SIZE + 1) - 1];
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string[]} choices
 * @returns {number}
 */
export function choice(name, value, choices) {
  if (choices.includes(value)) return choices.indexOf(value);
  throw new RangeError(`glasstty: ${name} must be one of ${choices.join(", ")}, and is ${value}`);
}

/**
 * @param {string} color
 * @returns {number[]}
 */
export function rgbOf(color) {
  const digits = /^#([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i.exec(color);
  if (!digits) throw new RangeError(`glasstty: a colour must be #rrggbb, and is ${color}`);
  return digits.slice(1).map((pair) => Number.parseInt(pair, 16));
}

/**
 * An option that was ignored would leave the caller with a terminal other than the one asked for.
 * @param {object} rest What is left after the known options.
 */
export function refuseUnknown(rest) {
  const [name] = Object.keys(rest);
  const hint = name === "scrollback" ? "; use historyRows" : name === "columns" ? "; use cols" : "";
  if (name !== undefined) throw new TypeError(`glasstty: there is no option ${name}${hint}`);
}

/**
 * It does not use `instanceof`, which fails on values from a test runner's own realm.
 * @param {unknown} data
 * @returns {Uint8Array | null}
 */
export function bytesIn(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const isBuffer = Object.prototype.toString.call(data) === "[object ArrayBuffer]";
  return isBuffer ? new Uint8Array(/** @type {ArrayBuffer} */ (data)) : null;
}
