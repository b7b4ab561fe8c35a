// Makes page text safe to stand on one line of a reply.

/** Every run of white space, control characters and line separators becomes one space. */
export function oneLine(text) {
  return text
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

export function shortened(text, length) {
  return text.length > length
    ? `${text
        .slice(0, length)
        .toWellFormed()
        .replace(/\ufffd$/, "")}…`
    : text;
}

export function inQuotes(text) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\u0085\u2028\u2029]/g, escaped);
}

/** Page text that begins like a line of ours gets a backslash in front. */
export function unforgeable(text) {
  return /^[\s\p{Cf}]*(e\d+\s|gone:|page "|\[(cut|frame|end)\b)/iu.test(text) ? `\\${text}` : text;
}

export function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/** What is mostly left between one link and the next. */
export function isPunctuation(text) {
  return /^[\s,.;:|·•»›/()]+$/.test(text);
}
