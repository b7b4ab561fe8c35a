// Everything shown of one machine, kept current by its events.

import { byId, h } from "../common/dom.js";
import { feedPanel } from "./feed.js";
import { handoffsPanel } from "./handoffs.js";
import { operationPanel } from "./operation.js";
import { selfcheckPanel } from "./selfcheck.js";
import { statusBar } from "./status.js";
import { follow } from "../common/stream.js";
import { tabsPanel } from "./tabs.js";
import { coalesced, whileVisible } from "../common/timing.js";

const REFRESH_GAP_MS = 250;
const UNANNOUNCED_CHANGES_MS = 3000; // no event says that a title changed, or which tab is in front

// `api` has the machine's operations, `events` its stream. A `remote` machine is one on a relay.
/** @param {{ api: ApiClient, events: ApiClient, remote?: boolean }} source */
export function machineView({ api, events, remote = false }) {
  const refresh = coalesced(reload, REFRESH_GAP_MS);
  const machine = { api, remote, refresh };
  const status = statusBar(machine);
  const handoffs = handoffsPanel(machine);
  const tabs = tabsPanel(machine);
  const feed = feedPanel(machine);
  const operation = operationPanel(machine);
  const seen = new Set();
  const element = h(
    "div.machine",
    status.banner,
    handoffs.element,
    h("div.columns", h("div", tabs.element, operation.element), h("div", feed.element, selfcheckPanel(machine))),
  );

  async function reload() {
    let state;
    try {
      state = await api.get("/dashboard/state");
    } catch (error) {
      element.classList.add("stale");
      return status.showUnreachable(/** @type {ApiError} */ (error));
    }
    element.classList.remove("stale");
    for (const part of [status, handoffs, tabs, feed, operation]) part.show(state);
    if (!remote) showWaiting(state.handoffs.length);
  }

  /** @param {MachineEvent[]} batch */
  function onEvents(batch) {
    feed.add(batch);
    tabs.noteActivity(batch);
    const routine = batch.length > 0 && batch.every((event) => event.type === "operation");
    if (!(document.hidden && routine)) refresh();
  }

  /** Keeps the view live until `signal` aborts. It can be run again. @param {AbortSignal} [signal] */
  function run(signal) {
    byId("controls").replaceChildren(...status.controls);
    follow(events, "/events", onEvents, { signal, seen, lasting: !remote });
    whileVisible(refresh, UNANNOUNCED_CHANGES_MS, signal);
    refresh();
  }

  return { element, run, refresh };
}

/** The tab's title is all that the person sees of a dashboard in the background. @param {number} count */
export function showWaiting(count) {
  document.title = count ? `(${count}) Needs you · cdp-proxy` : "cdp-proxy";
}
