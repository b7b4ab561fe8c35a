// The relay's dashboard: its machines and keys, and the view of the chosen machine.

import { byId, emptyNote, h, keyedList, panel, setCount, setText } from "../common/dom.js";
import { machineView, showWaiting } from "../machine/machine.js";
import { pairingPanel } from "./pairing.js";
import { follow } from "../common/stream.js";
import { coalesced, whileVisible } from "../common/timing.js";

const REFRESH_GAP_MS = 250;
const UNANNOUNCED_CHANGES_MS = 10_000; // no event says that a pending key has stopped dialling
/** @type {Record<string, string>} */
const TRANSPORTS = { ws: "WebSocket", http: "long poll" };

/** @param {ApiClient} relay */
export function relayView(relay) {
  /** @type {{ id: string, leaving: AbortController } | null} */
  let chosen = null;
  const views = new Map(); // kept, so that looking at another machine loses nothing typed
  const waiting = new Map(); // the number of pending hand-offs, for machines that have announced any
  const refresh = coalesced(reload, REFRESH_GAP_MS);
  const pairing = pairingPanel(relay, refresh);
  const list = h("ul.choices");
  const showMachines = keyedList(list, (machine) => machine.instanceId, machineRow);
  const address = h("code", `CDP_RELAY_URL=${location.origin}${relay.base}`);
  const empty = emptyNote("No machines yet", "Start a daemon with this setting, then allow its key.", address);
  const machines = panel("machines", "Machines", list, empty);
  const banner = h("p.banner", { role: "status", "data-tone": "bad" });
  const slot = h("div");

  /** @param {PairedKey} key @returns {KeyedRow<PairedKey>} */
  function machineRow({ instanceId }) {
    const input = h("input", { type: "radio", name: "machine", onchange: () => choose(instanceId) });
    const [name, link, badge] = [h("strong"), h("span.detail"), h("span.chip.waiting")];
    const element = h("li", h("label", input, h("i.dot"), h("span.naming", name, link), badge));
    return {
      element,
      update({ label, online, transport }) {
        element.dataset.tone = online ? "good" : "idle";
        input.checked = chosen?.id === instanceId;
        setText(name, label || instanceId);
        setText(link, online ? (TRANSPORTS[transport ?? ""] ?? "online") : "offline");
        setText(badge, online && waiting.get(instanceId) ? "needs you" : "");
      },
      dispose() {
        views.delete(instanceId);
        waiting.delete(instanceId);
      },
    };
  }

  /** @param {string | undefined} id */
  function choose(id) {
    chosen?.leaving.abort();
    chosen = id ? { id, leaving: new AbortController() } : null;
    history.replaceState(null, "", id ? `#${id}` : location.pathname);
    slot.replaceChildren();
    byId("controls").replaceChildren();
    if (!chosen) return;
    const events = relay.at(`/instances/${id}`);
    if (!views.has(id)) views.set(id, machineView({ api: events.at("/api"), events, remote: true }));
    slot.append(views.get(id).element);
    views.get(id).run(chosen.leaving.signal);
  }

  /** @param {string | undefined} id */
  async function countHandoffs(id) {
    const state = await relay.get(`/instances/${id}/api/dashboard/state`).catch(() => null);
    if (state?.handoffs.length) waiting.set(id, state.handoffs.length);
    else waiting.delete(id);
    refresh();
  }

  async function reload() {
    /** @type {RelayListings} */
    let replies;
    try {
      replies = await Promise.all([relay.get("/keys"), relay.get("/pending"), relay.get("/instances")]);
    } catch {
      return setText(banner, chosen ? "" : "The relay does not answer. This page carries on as soon as it is back.");
    }
    setText(banner, "");
    const [{ keys }, { pending }, { instances }] = replies;
    const links = new Map(instances.map((each) => [each.instanceId, each.transport]));
    if (!keys.some((key) => key.instanceId === chosen?.id)) {
      const next = keys.find((key) => `#${key.instanceId}` === location.hash) ?? instances[0];
      if (next || chosen) choose(next?.instanceId);
    }
    showMachines(keys.map((key) => ({ ...key, transport: links.get(key.instanceId) })));
    setCount(machines, keys.length);
    empty.hidden = keys.length > 0;
    pairing.show(keys, pending);
    showWaiting([...waiting].reduce((sum, [id, count]) => sum + (links.has(id) ? count : 0), 0));
  }

  /** @param {RelayEvent[]} batch */
  function onEvents(batch) {
    const asking = batch.filter((event) => event.type === "handoff" || (event.online && waiting.has(event.instanceId)));
    new Set(asking.map((event) => event.instanceId)).forEach(countHandoffs);
    if (batch.some((event) => event.type === "machine")) views.get(chosen?.id)?.refresh();
    refresh();
  }

  follow(relay, "/feed", onEvents);
  whileVisible(refresh, UNANNOUNCED_CHANGES_MS);
  refresh();
  return h("div.relay", banner, h("div.columns", machines, pairing.element), slot);
}
