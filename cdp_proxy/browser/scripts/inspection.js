// What the daemon asks of every new document, in one call.

import { frameIdOf } from "./elements.js";
import { gatherEvidence } from "./evidence.js";

const ofDocument = (property) => Reflect.get(Document.prototype, property, document);

export function documentFacts() {
  return { title: ofDocument("title"), url: location.href, readyState: ofDocument("readyState") };
}

export function inspectDocument(probes) {
  return {
    ...documentFacts(),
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
