// Ways to narrow the lines of a page.

import { unclobbered } from "./dom.js";
import { isCheckableRole } from "./roles.js";
import { shortened } from "./wording.js";

const LINES_PER_PRIORITY = 300;
const EDGE_LINES = 200;

export function isUrgentLine({ alert, kind }) {
  return alert || kind === "dialog";
}

/** An action's reply has room for few lines, but alerts and main content may come late in a long page. */
export function firstOfEachPriority(lines) {
  const taken = [0, 0, 0];
  return lines.filter((line) => line.frameId || taken[isUrgentLine(line) ? 0 : line.main ? 1 : 2]++ < LINES_PER_PRIORITY);
}

/** Both ends of the page, where a site repeats itself. */
export function edgeLines(lines) {
  return lines.filter((line, at) => line.frameId || at < EDGE_LINES || at >= lines.length - EDGE_LINES);
}

/** Controls, alerts, the top headings, and the text without which a control could not be told from its twins. */
export function controlsWithContext(lines) {
  const twins = Map.groupBy(
    lines.filter(({ kind }) => kind === "control"),
    ({ role, name }) => `${role} ${name}`,
  );
  const unclear = new Set();
  for (const group of twins.values()) {
    const { role, name, element, under } = group[0];
    const sameTarget = role === "link" && (!under || group.every((twin) => twin.element.href === element.href));
    if ((!name || group.length > 1) && !sameTarget) for (const twin of group) unclear.add(twin);
  }
  const context = new Set();
  lines.forEach((line, at) => {
    if (!unclear.has(line)) return;
    const captionFollows = !line.name && isCheckableRole(line.role);
    context.add(line.under ?? lines[captionFollows ? at + 1 : at - 1]);
  });
  return lines.flatMap((line) => {
    if (line.id || line.alert) return line;
    const kept = context.has(line) || (line.kind === "heading" && /^##? /.test(line.text));
    return kept ? { ...line, text: shortened(line.text, 80) } : [];
  });
}

/**
 * The line at the top of the viewport, and how many were scrolled past to reach it. It ends the longest run
 * of lines that are out of sight above: that ignores fixed headers and finds the pane that really scrolls.
 */
export function viewportStart(lines) {
  let best = [0, 0];
  let run = 0;
  lines.forEach(({ element, concealed }, at) => {
    const { bottom, height } = unclobbered(element).getBoundingClientRect();
    if (height === 0 || concealed) return;
    if (bottom <= 0) run++;
    else {
      if (run > best[1]) best = [at, run];
      run = 0;
    }
  });
  return best;
}
