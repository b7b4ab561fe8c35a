// What changed since an earlier snapshot. The earlier lines stay in the page, so that only the difference is sent.

/** @type {Map<string, { rootId: number, keys: string[], earlier?: string[] }>} */
const baselines = new Map();

// Remembers the lines, flags as `unchanged` those that the earlier snapshot had too, and returns the text that left.
/** @param {SnapshotLine[]} lines @param {SnapshotOptions} options */
export function markUnchanged(lines, { memory, since, root_id: rootId }) {
  const slot = rootId ? "part" : memory;
  const keys = lines.map(({ id, text }) => `${id} ${text}`);
  const own = baselines.get(slot)?.rootId === rootId ? baselines.get(slot) : undefined;
  const earlier = (since === "same" ? own?.earlier : null) ?? own?.keys ?? baselines.get(memory)?.keys;
  baselines.set(slot, { rootId, keys, earlier: since ? (earlier ?? []) : undefined });
  if (!since || !earlier) return [];
  const { fresh, gone } = compareKeys(earlier, keys);
  lines.forEach((line, at) => (line.unchanged = !fresh.has(at)));
  if (!own) return [];
  const present = new Set(lines.map(({ id }) => id).filter(Boolean));
  return gone.filter((key) => !present.has(parseInt(key))).map((key) => key.slice(key.indexOf(" ") + 1));
}

// `fresh` holds the indexes in `after` that are new or have changed places; `gone` the keys that left.
/** @param {string[]} before @param {string[]} after */
function compareKeys(before, after) {
  let start = 0;
  let tail = 0;
  const shortest = Math.min(before.length, after.length);
  while (start < shortest && before[start] === after[start]) start++;
  while (start + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const old = before.slice(start, before.length - tail);
  const places = Map.groupBy([...old.keys()].reverse(), (at) => old[at]);
  const repeated = new Set([...places.values()].filter(({ length }) => length > 1).map(([at]) => old[at]));
  const fresh = new Set();
  const survivors = [];
  for (let at = start; at < after.length - tail; at++) {
    const was = places.get(after[at])?.pop();
    if (was === undefined) fresh.add(at);
    else if (!repeated.has(after[at])) survivors.push({ at, was });
  }
  const oldOrder = survivors.map(({ was }) => was).sort((a, b) => a - b);
  survivors.forEach(({ at, was }, place) => was !== oldOrder[place] && fresh.add(at));
  const left = [...places.values()].flat().sort((a, b) => a - b);
  return { fresh, gone: left.map((at) => old[at]) };
}
