// The keys that may connect to the relay, and those that ask to.

import { button, field, form, notify } from "../common/actions.js";
import { h, keyedList, panel, setText } from "../common/dom.js";

const CHECK_FIRST = "Allow a fingerprint only if your machine's /health shows it, as relay.instanceId.";

/** @param {ApiClient} relay @param {() => void} refresh */
export function pairingPanel(relay, refresh) {
  const [pendingList, keyList] = [h("ul.rows.pending"), h("ul.rows.keys")];
  const about = h("p.detail");
  const keysTitle = h("summary");
  const key = h("input", { name: "key", type: "password", required: true });
  const label = h("input", { name: "label" });

  /** @param {string} path @param {object} body */
  async function change(path, body) {
    await relay.post(path, {}, JSON.stringify(body));
    refresh();
  }

  /**
   * @template {PairedKey | PendingKey} K @param {Element} list @param {string} verb @param {string} path
   * @param {string} variant @param {(key: K) => string} nameOf
   */
  function keyRows(list, verb, path, variant, nameOf) {
    return keyedList(
      list,
      (/** @type {K} */ each) => each.fingerprint,
      ({ fingerprint }) => {
        const name = h("strong");
        const act = button(verb, () => change(path, { fingerprint }), variant);
        act.ariaLabel = `${verb} ${fingerprint}`;
        return {
          element: h("li", h("span.naming", name, h("code.detail", fingerprint)), act),
          update: (each) => setText(name, nameOf(each)),
        };
      },
    );
  }

  async function add() {
    await change("/keys", { key: key.value.trim(), label: label.value.trim() });
    adding.reset();
    notify("The key was added.", "good");
  }

  const claim = (/** @type {PendingKey} */ { name, address }) => `${address}, calling itself “${name}”`;
  const showPending = keyRows(pendingList, "Allow", "/pending/allow", "primary", claim);
  const showKeys = keyRows(
    keyList,
    "Remove",
    "/keys/remove",
    "plain",
    (/** @type {PairedKey} */ each) => each.label || "No label",
  );
  const adding = form(
    "add-key",
    "Add key",
    add,
    field("Key", key, "What cdp-proxy relay-key prints on that machine."),
    field("Label", label),
  );
  const folded = [h("details", keysTitle, keyList), h("details", h("summary", "Add a key"), adding)];

  return {
    element: panel("pairing", "Pairing", about, pendingList, ...folded),
    /** @param {PairedKey[]} keys @param {PendingKey[]} pending */
    show(keys, pending) {
      showPending(pending);
      showKeys(keys);
      setText(keysTitle, `Paired keys (${keys.length})`);
      setText(about, pending.length ? CHECK_FIRST : "No key is waiting to be allowed.");
    },
  };
}
