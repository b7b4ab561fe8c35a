// Makes page text safe to stand on one line of a reply.

/** Every run of white space, control characters and line separators becomes one space. @param {string} text */
export function oneLine(text) {
  return text
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** @param {string} text @param {number} length */
export function shortened(text, length) {
  if (text.length <= length) return text;
  const start = text.slice(0, length).toWellFormed();
  return `${start.replace(/\ufffd$/, "")}…`;
}

/** @param {string} text */
export function inQuotes(text) {
  /** @param {string} character */
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\u0085\u2028\u2029]/g, escaped);
}

/** Page text that begins like a line of ours gets a backslash in front. @param {string} text */
export function unforgeable(text) {
  return /^[\s\p{Cf}]*(e\d+\s|gone:|page "|\[(cut|frame|end)\b)/iu.test(text) ? `\\${text}` : text;
}

/** @param {string} text */
export function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/** What is mostly left between one link and the next. @param {string} text */
export function isPunctuation(text) {
  return /^[\s,.;:|·•»›/()]+$/.test(text);
}
