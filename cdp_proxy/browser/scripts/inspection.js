// What the daemon asks of every new document, in one call.

import { watchForChange } from "./changes.js";
import { frameIdOf } from "./elements.js";
import { gatherEvidence } from "./evidence.js";

const ofDocument = (property) => Reflect.get(Document.prototype, property, document);

// These events come after the page's own handlers, but ahead of its first layout and paint.
function reached(stage) {
  const parsed = performance.getEntriesByType("navigation")[0]?.domContentLoadedEventEnd > 0;
  if (stage === 0 || ofDocument("readyState") === "complete" || (stage === 1 && parsed)) return null;
  return new Promise((resolve) => addEventListener(stage === 1 ? "DOMContentLoaded" : "pageshow", resolve));
}

/** `stage` is a `Stage` of frames.py, to wait for first. */
export async function inspectDocument(probes, stage) {
  await reached(stage);
  return {
    changes: watchForChange(),
    title: ofDocument("title"),
    url: location.href,
    readyState: ofDocument("readyState"),
    status: performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0,
    evidence: probes && gatherEvidence(probes),
  };
}

export function listFrames() {
  return [...Document.prototype.querySelectorAll.call(document, "iframe, frame")].map((element, index) => {
    const named = ["id", "name", "src"].map((name) => [name, element.getAttribute(name)]);
    return { index, frameId: frameIdOf(element), ...Object.fromEntries(named.filter(([, value]) => value)) };
  });
}

/** Without scripts, a page that shows little will never show more. */
export function runsScripts() {
  return Document.prototype.querySelector.call(document, "script, body[onload], iframe") !== null;
}
