// What a browser's keyboard event means to a terminal.

/** @import { Keyboard, KeyPress, Modifiers } from "./index.js" */

/** What the keys other than letters type on the US layout, without Shift and with it, by their `code`. */
const US_KEYS = new Map([
  ...[...")!@#$%^&*("].map((shifted, digit) => /** @type {const} */ ([`Digit${digit}`, `${digit}${shifted}`])),
  ["Backquote", "`~"],
  ["Minus", "-_"],
  ["Equal", "=+"],
  ["BracketLeft", "[{"],
  ["BracketRight", "]}"],
  ["Backslash", "\\|"],
  ["Semicolon", ";:"],
  ["Quote", "'\""],
  ["Comma", ",<"],
  ["Period", ".>"],
  ["Slash", "/?"],
  ["Space", "  "],
]);
/** The `keyCode` of a key that an input method has taken. Safari gives only this for the Enter that ends a composition. */
const COMPOSING = 229;

/**
 * The system of the browser that this runs in. A server has none, and cannot know where its events come from.
 * @returns {Keyboard["platform"]}
 */
export function browserPlatform() {
  const agent = globalThis.navigator?.userAgent ?? "";
  if (/Macintosh|iPhone|iPad/.test(agent)) return "mac";
  if (/Windows/.test(agent)) return "windows";
  return /^Mozilla/.test(agent) ? "other" : undefined;
}

/**
 * @param {Modifiers} held
 * @returns {number}
 */
export function modifierBits({ shiftKey, altKey, ctrlKey, metaKey }) {
  return (shiftKey ? 1 : 0) | (altKey ? 2 : 0) | (ctrlKey ? 4 : 0) | (metaKey ? 8 : 0);
}

/**
 * The key to encode, or `null` if the event is for the browser or an input method.
 * @param {KeyPress} event
 * @param {Keyboard} keyboard
 * @param {boolean} usesKitty Whether the program has asked for the kitty keyboard protocol, which can tell of any key.
 * @returns {{ key: string, base: number, held: number, action: number } | null}
 */
export function readKey(event, { platform, macOptionIsMeta }, usesKitty) {
  let { key, code = "", keyCode = 0, shiftKey, altKey, ctrlKey, metaKey } = event;
  if (typeof key !== "string") throw new TypeError("glasstty: a key must be a string or a KeyboardEvent");
  const us = /^Key[A-Z]$/.test(code) ? code[3].toLowerCase() + code[3] : US_KEYS.get(code);
  const isCharacter = [...key].length === 1;
  const isOption = altKey && !metaKey && (platform ? platform === "mac" : !ctrlKey && onlyOptionTypes(key, code));
  if (event.isComposing) return null;

  if (isOption && (macOptionIsMeta || ctrlKey) && (isCharacter || key === "Dead")) {
    // Option has changed the character. A letter's `keyCode` follows the layout, and `code` does not.
    const letter = keyCode >= 65 && keyCode <= 90 ? String.fromCharCode(keyCode + 32, keyCode) : us;
    key = letter?.[shiftKey ? 1 : 0] ?? key;
  } else if (keyCode === COMPOSING) {
    return null;
  } else if (isCharacter && !metaKey && (isOption || isAltGraph(event, platform, us))) {
    // These modifiers have chosen the character, and are used up.
    ctrlKey = Boolean(ctrlKey && !altKey);
    altKey = false;
  }

  // These are the browser's own ways to copy, paste and go through its history.
  const isShortcut = key === "Insert" ? shiftKey || ctrlKey : metaKey && (isCharacter || key.startsWith("Arrow"));
  if (isShortcut && !usesKitty) return null;
  const action = event.type === "keyup" ? 2 : event.repeat ? 1 : 0;
  return { key, base: us?.charCodeAt(0) ?? 0, held: modifierBits({ shiftKey, altKey, ctrlKey, metaKey }), action };
}

/**
 * Whether the usual layouts type this on that key only with a Mac's Option. It decides where the platform is unknown.
 * @param {string} key
 * @param {string} code
 * @returns {boolean}
 */
function onlyOptionTypes(key, code) {
  if (code.startsWith("Digit")) return /^[[\]{}|\\]$/.test(key);
  return code.startsWith("Key") && /^[^\p{L}\p{M},.;:'"<>?/-]$/u.test(key);
}

/**
 * Windows reports AltGr as Control and Alt, and also takes those two for it. Then the character shows which it was.
 * @param {KeyPress} event
 * @param {Keyboard["platform"]} platform
 * @param {string | undefined} us
 * @returns {boolean}
 */
function isAltGraph(event, platform, us) {
  if (platform === "mac") return false;
  if (event.getModifierState?.("AltGraph")) return true;
  const isPlain = us?.includes(event.key) || /[a-z0-9 ]|(?![\p{sc=Latin}µ])\p{L}/iu.test(event.key);
  return Boolean(event.ctrlKey && event.altKey) && platform !== "other" && !isPlain;
}
