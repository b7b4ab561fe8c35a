// Keeps a page's text from being read as Markdown, with a backslash only where one is needed.

const MAY_BE_MARKUP = /[\\`*_\]<&~]/;
const STARTS_BLOCK = /^(#{1,6}(\s|$)|>|[-+*](\s|$)|([-*_=] ?)+$|[-|: ]*-[-|: ]*$|~~~|```|\[[^\]`\\]+\]:|: )/;

// A function that escapes pieces of one paragraph, given all its `text` and the markers that will be added.
/** @param {string} text @param {{ emphasis?: boolean, code?: boolean }} markers @returns {Escaper} */
export function escaperFor(text, { emphasis, code }) {
  if (!MAY_BE_MARKUP.test(text)) return (piece) => piece;
  /** @param {RegExp} opener @param {RegExp} closer */
  const pairs = (opener, closer) => {
    const at = text.search(opener);
    return at >= 0 && closer.test(text.slice(at + 1));
  };
  const stars = emphasis || pairs(/\*[^\s*]/, /[^\s*]\*/);
  const lines = pairs(/(?<![\p{L}\p{N}_])_+[^\s_]/u, /[^\s_]_+(?![\p{L}\p{N}_])/u);
  const ticks = code || pairs(/`[^`]/, /`/);
  const tildes = pairs(/~~\S/, /\S~~/);
  const needs = (/** @type {string} */ found, before = "", after = "") => {
    const spaced = before === " " && after === " ";
    if (found[0] === "*") return stars && !spaced;
    if (found[0] === "_") return lines && !spaced && !(isWordCharacter(before) && isWordCharacter(after));
    if (found[0] === "`") return ticks;
    return found[0] !== "~" || tildes;
  };
  return (piece) =>
    piece.replace(/\*+|_+|`+|~{2,}|\\(?=[!-/:-@[-`{-~]|$)|\](?=\()|<(?=[a-z/!?])|&(?=#?\w+;)/gi, (found, at) =>
      needs(found, piece[at - 1], piece[at + found.length]) ? found.replace(/./g, "\\$&") : found,
    );
}

/** @param {string} line */
export function escapeLineStart(line) {
  return STARTS_BLOCK.test(line) ? `\\${line}` : line.replace(/^(\d{1,9})([.)](\s|$))/, "$1\\$2");
}

/** @param {string} character */
export function isWordCharacter(character) {
  return /[\p{L}\p{N}]/u.test(character);
}

/** @param {string} text @param {string} open @param {string} close */
function isBalanced(text, open, close) {
  let depth = 0;
  for (const character of text) {
    if (character === open) depth++;
    else if (character === close && --depth < 0) return false;
  }
  return depth === 0;
}

// Extends `escape` for the pieces of a link's `text`, where brackets can stand only in pairs.
/** @param {string} text @param {Escaper} escape @returns {Escaper} */
export function linkEscaperFor(text, escape) {
  if (!/[[\]]/.test(text) || (isBalanced(text, "[", "]") && !/\]\(|\\/.test(text))) return escape;
  return (piece) =>
    piece
      .split(/([[\]])/)
      .map((bit, index) => (index % 2 ? `\\${bit}` : escape(bit)))
      .join("");
}

/** @param {string} url */
export function escapeAddress(url) {
  if (!/[ ()<>]/.test(url)) return url;
  const unsafe = isBalanced(url, "(", ")") ? /[ <>]/g : /[ ()<>]/g;
  return url.replace(unsafe, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

// A run of at least `least` backticks that is longer than any in the code.
/** @param {string} code @param {number} least */
export function fenceFor(code, least) {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}
