// This document's part of a snapshot, in the form that the daemon joins across frames.

import { markUnchanged } from "./line_changes.js";
import { elementOf } from "./elements.js";
import { pageLines } from "./lines.js";
import { isCheckableRole, isValueRole } from "./roles.js";
import { controlsWithContext, edgeLines, firstOfEachPriority, isUrgentLine, viewportStart } from "./views.js";
import { isPunctuation, oneLine, shortened, unforgeable } from "./wording.js";

/**
 * Answers a `Look` (see snapshot.py) as JSON text, which crosses the wire several times faster than
 * the same value. Null when the root is gone.
 */
export function lookAtPage(look) {
  const root = look.root_id ? elementOf(look.root_id) : document.documentElement;
  if (look.root_id && !root) return null;
  let lines = readableLines(root);
  const gone = look.memory ? markUnchanged(lines, look) : [];
  if (look.view === "controls") lines = controlsWithContext(lines);
  lines = lines.filter(({ unchanged, frameId }) => !unchanged || frameId);
  if (look.view === "brief") lines = firstOfEachPriority(lines);
  if (look.view === "edges") lines = edgeLines(lines);
  const [viewportLine, scrolledPast] = look.find_viewport ? viewportStart(lines) : [0, 0];
  return JSON.stringify({
    title: shortened(oneLine(document.title), 150),
    lines: lines.map(packLine),
    gone: gone.slice(0, look.view === "brief" ? 1 : undefined),
    goneCount: gone.length,
    viewportLine,
    scrolledPast,
  });
}

/** The fields of `Line` in lines.py. */
function packLine(line) {
  const { text, id, frameId, main, unchanged } = line;
  return [id ? text : unforgeable(text), id, frameId ?? "", +isUrgentLine(line), +main, unchanged ? 1 : 0];
}

/** The page's lines, less those that say nothing beside their neighbours. */
function readableLines(root) {
  const lines = pageLines(root);
  const isFieldNamed = (line, text) => line?.name === text && (isValueRole(line.role) || isCheckableRole(line.role));
  return lines.filter(({ kind, role, name, text, alert }, at) => {
    if (role === "clickable" && name && isFieldNamed(lines[at + 1], name)) return false;
    if (kind !== "text" || alert) return true;
    if (lines[at - 1]?.id && isPunctuation(text)) return false;
    return !isFieldNamed(lines[at - 1], text) && !isFieldNamed(lines[at + 1], text);
  });
}
