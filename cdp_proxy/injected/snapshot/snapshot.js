// This document's part of a snapshot, in the form that the daemon joins across frames.

import { markUnchanged } from "./line_changes.js";
import { elementOf } from "../dom/elements.js";
import { pageLines } from "./lines.js";
import { isCheckableRole, isValueRole } from "../aria/roles.js";
import { controlsWithContext, edgeLines, firstOfEachPriority, isUrgentLine, viewportStart } from "./views.js";
import { isPunctuation, oneLine, shortened, unforgeable } from "../dom/text.js";

// JSON text, which crosses the wire several times faster than the same value. Null when the root is gone.
/** @param {SnapshotOptions} options */
export function takeSnapshot(options) {
  const root = options.root_id ? elementOf(options.root_id) : document.documentElement;
  if (options.root_id && !root) return null;
  let lines = readableLines(root);
  const gone = options.memory ? markUnchanged(lines, options) : [];
  if (options.view === "controls") lines = controlsWithContext(lines);
  lines = lines.filter(({ unchanged, frameId }) => !unchanged || frameId);
  if (options.view === "brief") lines = firstOfEachPriority(lines);
  if (options.view === "edges") lines = edgeLines(lines);
  const [viewportLine, scrolledPast] = options.find_viewport ? viewportStart(lines) : [0, 0];
  return JSON.stringify({
    title: shortened(oneLine(document.title), 150),
    lines: lines.map(packLine),
    gone: gone.slice(0, options.view === "brief" ? 1 : undefined),
    goneCount: gone.length,
    viewportLine,
    scrolledPast,
  });
}

/** The fields of the daemon's `Line`. @param {SnapshotLine} line */
function packLine(line) {
  const { text, id, frameId, main, unchanged } = line;
  return [id ? text : unforgeable(text), id, frameId ?? "", +isUrgentLine(line), +main, unchanged ? 1 : 0];
}

/** The page's lines, less those that say nothing beside their neighbours. @param {Element | null} root */
function readableLines(root) {
  const lines = pageLines(root);
  /** @param {SnapshotLine | undefined} line @param {string} text */
  const isFieldNamed = (line, text) => line?.name === text && (isValueRole(line.role) || isCheckableRole(line.role));
  return lines.filter(({ kind, role, name, text, alert }, at) => {
    if (role === "clickable" && name && isFieldNamed(lines[at + 1], name)) return false;
    if (kind !== "text" || alert) return true;
    if (lines[at - 1]?.id && isPunctuation(text)) return false;
    return !isFieldNamed(lines[at - 1], text) && !isFieldNamed(lines[at + 1], text);
  });
}
