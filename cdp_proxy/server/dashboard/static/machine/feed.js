// The live list of what happened, newest first.

import { emptyNote, h, panel, setText } from "../common/dom.js";
import { agentChip, duration, timeOfDay, titleOf } from "../common/labels.js";
import { KEPT_EVENTS } from "../common/stream.js";

/** @type {Record<string, string>} */
const HANDOFF_WORDS = {
  pending: "Hand-off waiting",
  cleared: "Hand-off cleared",
  pasted: "Hand-off answered with text",
  expired: "Hand-off expired",
};

/** @param {Machine} machine */
export function feedPanel({ remote }) {
  let titles = new Map();
  const announced = new Set();
  const list = h("ol", { tabIndex: 0, hidden: true, "aria-label": "Recent events, newest first" });
  const empty = emptyNote("Nothing yet", "Each request shows here with its outcome, never with its content.");

  /** A hand-off is pending twice: when queued, and when the person gets its tab. @param {StatusEvent} event */
  function wordsFor(event) {
    if (event.type === "connection") return `Browser ${event.state}`;
    if (event.type === "pause") return event.paused ? "Agents paused" : "Agents resumed";
    if (event.type !== "handoff") return /** @type {{ type: string }} */ (event).type; // from a newer machine
    if (event.status !== "pending") announced.delete(event.handoffId);
    else if (announced.has(event.handoffId)) return "Tab handed over";
    else announced.add(event.handoffId);
    return HANDOFF_WORDS[event.status] ?? "Hand-off skipped";
  }

  /** @param {MachineEvent} event */
  function row(event) {
    const time = h("time", timeOfDay(event.time));
    const tab = h("bdi.tab", { "data-target": event.target ?? "" }, titles.get(event.target));
    if (event.type !== "operation") return h("li", time, h("i.dot"), h("span.words", wordsFor(event)), tab);
    const failed = event.outcome !== "ok";
    return h(
      "li",
      { "data-tone": failed ? "bad" : "good" },
      time,
      h("i.dot"),
      h("code", event.op),
      !remote && event.remote && h("span.chip", "relay"),
      event.person && event.remote === remote ? h("span.chip", "you") : event.agent && agentChip(event.agent),
      tab,
      failed && h("span.outcome", event.outcome),
      h("span.took", duration(event.ms)),
    );
  }

  return {
    element: panel("feed", "Activity", list, empty),
    /** @param {MachineEvent[]} events */
    add(events) {
      list.prepend(...events.map(row).reverse());
      while (list.childElementCount > KEPT_EVENTS) list.lastChild?.remove();
      list.hidden = !list.childElementCount;
      empty.hidden = !list.hidden;
    },
    /** @param {MachineState} state */
    show(state) {
      const loaded = state.tabs.filter((tab) => tab.url !== "about:blank");
      titles = new Map(loaded.map((tab) => [tab.targetId, titleOf(tab)]));
      for (const cell of list.querySelectorAll(".tab")) {
        const title = titles.get(cell.getAttribute("data-target"));
        if (title) setText(cell, title);
      }
    },
  };
}
