// What the daemon asks of every new document, in one call.

import { watchForChange } from "../dom/page_activity.js";
import { gatherEvidence } from "./evidence.js";

/** @param {"readyState" | "title"} property */
const ofDocument = (property) => Reflect.get(Document.prototype, property, document);
const navigationTiming = () =>
  /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);

/** These events come after the page's own handlers, but ahead of its first layout and paint. @param {number} stage */
function reached(stage) {
  const parsed = Boolean(navigationTiming()?.domContentLoadedEventEnd);
  if (stage === 0 || ofDocument("readyState") === "complete" || (stage === 1 && parsed)) return null;
  return new Promise((resolve) => addEventListener(stage === 1 ? "DOMContentLoaded" : "pageshow", resolve));
}

/** First waits for the daemon's `LoadState`. @param {WallProbes | null} probes @param {number} stage */
export async function inspectDocument(probes, stage) {
  await reached(stage);
  return {
    changes: watchForChange(),
    title: ofDocument("title"),
    url: location.href,
    readyState: ofDocument("readyState"),
    status: navigationTiming()?.responseStatus ?? 0,
    evidence: probes && gatherEvidence(probes),
  };
}
