// Turns a script's result into plain data. The protocol alone would return a Date, a Map or a node as {}.
/** @param {unknown} result @param {number} maxCharacters */
export default async function (result, maxCharacters) {
  const ancestors = new Set();
  const path = /** @type {unknown[]} */ ([]);
  let characters = 0;
  const refuse = (/** @type {string} */ what, /** @type {string} */ advice) => {
    const place = path.length ? ` at ${path.slice(0, 12).join(".")}` : "";
    throw new TypeError(`The result holds ${what}${place}; ${advice}.`);
  };
  const entry = (/** @type {unknown} */ key, /** @type {unknown} */ value) => {
    path.push(key);
    const converted = convert(value);
    path.pop();
    return converted;
  };
  const record = (/** @type {Iterable<any[]>} */ pairs) => {
    const plain = Object.create(null);
    for (const [key, value] of pairs) {
      characters += key.length;
      const converted = entry(key, value);
      if (converted !== undefined) plain[key] = converted;
    }
    return plain;
  };
  const list = (/** @type {Iterable<unknown>} */ items) => {
    const plain = [];
    for (const item of items) plain.push(entry(plain.length, item) ?? null);
    return plain;
  };
  const convertObject = (/** @type {any} */ value) => {
    if (Array.isArray(value)) return list(value);
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind === "Window") refuse("a window", "return some of its properties");
    if (kind !== "Object" && typeof value.nodeType === "number") {
      refuse(`a DOM node (${kind})`, "return its properties, such as textContent");
    }
    if (kind === "Promise") refuse("a promise", "await it, or use Promise.all");
    if (kind === "RegExp") return String(value);
    if (kind === "Error" || value instanceof Error) {
      return record([["name", value.name], ["message", value.message], ...Object.entries(value)]);
    }
    if (typeof value.toJSON === "function") {
      const json = value.toJSON();
      if (json !== value) return convert(json);
    }
    if (["String", "Number", "Boolean"].includes(kind)) return convert(value.valueOf());
    if (kind === "ArrayBuffer") return list(new Uint8Array(value));
    if (kind === "Map" && [...value.keys()].every((key) => typeof key === "string")) return record(value);
    if (kind !== "Object" && Symbol.iterator in value) return list(value);
    if (kind === "Object") return record(Object.entries(value));
    const pairs = []; // platform objects keep their fields as getters on the prototype
    for (const key in value) if (typeof value[key] !== "function") pairs.push([key, value[key]]);
    return record(pairs);
  };
  /** @type {(value: unknown) => unknown} */
  const convert = (value) => {
    characters += typeof value === "string" ? value.length : 4;
    if (characters > maxCharacters) refuse(`more than ${maxCharacters} characters`, "return it in parts");
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "bigint" || typeof value === "symbol") return value.toString();
    if (typeof value === "function") return undefined;
    if (value === null || typeof value !== "object") return value;
    if (ancestors.has(value)) refuse("a cycle (a circular reference)", "return a copy without it");
    if (path.length > 120) refuse("more than 120 levels of nesting", "return it as a JSON string");
    ancestors.add(value);
    const plain = convertObject(value);
    ancestors.delete(value);
    return plain;
  };
  const value = await result;
  if (typeof value === "function") refuse("a function", "call it");
  return convert(value);
}
