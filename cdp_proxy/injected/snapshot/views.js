// Ways to narrow the lines of a page.

import { hasMouseListener } from "./clickable.js";
import { flatContains, flatParent, unclobbered } from "../dom/flat_tree.js";
import { isCheckableRole } from "../aria/roles.js";
import { shortened } from "../dom/text.js";

const LINES_PER_PRIORITY = 300;
const EDGE_LINES = 200;

/** @param {SnapshotLine} line */
export function isUrgentLine({ alert, kind }) {
  return alert || kind === "dialog";
}

// An action's reply has room for few lines, but alerts and main content may come late in a long page.
/** @param {SnapshotLine[]} lines */
export function firstOfEachPriority(lines) {
  const taken = [0, 0, 0];
  return lines.filter(
    (line) => line.frameId || taken[isUrgentLine(line) ? 0 : line.main ? 1 : 2]++ < LINES_PER_PRIORITY,
  );
}

/** Both ends of the page, where a site repeats itself. @param {SnapshotLine[]} lines */
export function edgeLines(lines) {
  return lines.filter((line, at) => line.frameId || at < EDGE_LINES || at >= lines.length - EDGE_LINES);
}

// Controls, alerts, the top headings, and the text without which a control could not be told from its twins.
/** @param {SnapshotLine[]} all */
export function controlsWithContext(all) {
  const lines = withoutRepeatedLinks(all);
  const twins = Map.groupBy(lines, ({ role, name }) => `${role} ${name}`);
  const context = new Set();
  lines.forEach(({ kind, role, name, under, element }, at) => {
    if (kind !== "control" || (role === "link" && !under)) return;
    // A searchable dropdown shows its choice beside an empty input.
    const choiceBeside = role === "combobox" && "value" in element && element.value === "";
    if (name && twins.get(`${role} ${name}`)?.length === 1 && !choiceBeside) return;
    const captionFollows = !name && isCheckableRole(role);
    context.add(under ?? nearestText(lines, at, captionFollows ? 1 : -1));
  });
  return lines.flatMap((line) => {
    if (line.id || line.alert) return line;
    const kept = context.has(line) || (line.kind === "heading" && /^##? /.test(line.text));
    return kept ? { ...line, text: shortened(line.text, 80) } : [];
  });
}

// The closest text in one direction that belongs to the same item as the control.
/** @param {SnapshotLine[]} lines @param {number} at @param {number} step */
function nearestText(lines, at, step) {
  const { element } = lines[at];
  const item =
    unclobbered(element).closest("li, article, [role=listitem]") ?? flatParent(flatParent(element) ?? element);
  const near = [1, 2, 3].map((distance) => lines[at + distance * step]).find((line) => line && !line.id);
  return near && flatContains(item, near.element) ? near : null;
}

// A link adds nothing when an earlier one has the same words and leads to the same place.
/** @param {SnapshotLine[]} lines */
function withoutRepeatedLinks(lines) {
  const seen = new Set();
  return lines.filter(({ role, text, element }) => {
    if (role !== "link" || !(element instanceof HTMLAnchorElement)) return true;
    const scripted = /^(#!?|javascript:.*)?$/is.test(element.getAttribute("href") ?? "");
    if (scripted || hasMouseListener({ element, dom: element })) return true;
    const key = `${text} ${element.href}`;
    return !seen.has(key) && seen.add(key);
  });
}

// The line at the top of the viewport, and how many were scrolled past to reach it. It ends the longest run
// of lines that are out of sight above: that ignores fixed headers and finds the pane that really scrolls.
// An open modal dialog is what the person is looking at, wherever the page is scrolled to.
/** @param {SnapshotLine[]} lines */
export function viewportStart(lines) {
  const modal = lines.findLastIndex((line) => line.modal);
  if (modal >= 0) return [modal, lines.length];
  let best = [0, 0];
  let run = 0;
  lines.forEach(({ element, concealed }, at) => {
    const { bottom, height } = unclobbered(element).getBoundingClientRect();
    if (height === 0 || concealed) return;
    if (bottom < 1) run++;
    else {
      if (run > best[1]) best = [at, run];
      run = 0;
    }
  });
  return best;
}
