// Starts the dashboard of a daemon, or of a relay.

import { Access } from "./common/access.js";
import { Client } from "./common/client.js";
import { byId } from "./common/dom.js";
import { machineView } from "./machine/machine.js";
import { relayView } from "./relay/relay.js";

const relayBase = document.querySelector("meta[name=relay-base]")?.getAttribute("content");

async function startForDaemon() {
  const access = new Access({
    name: "token",
    hint: "The value of CDP_PROXY_TOKEN. It is kept until you close this tab.",
    header: "Authorization",
    prefix: "Bearer ",
    probe: "/health",
  });
  const api = new Client("", access);
  await api.send("/health");
  await access.asking;
  const machine = machineView({ api, events: api.at("/dashboard") });
  byId("view").replaceChildren(machine.element);
  machine.run();
}

/** @param {string} base */
async function startForRelay(base) {
  const access = new Access({
    name: "admin key",
    hint: "CDP_RELAY_ADMIN_KEY, or the key that the relay printed at its first start.",
    header: "x-admin-key",
    probe: `${base}/keys`,
  });
  const relay = new Client(base, access);
  if (access.hasSecret) await relay.send("/keys");
  else access.ask();
  await access.asking;
  byId("view").replaceChildren(relayView(relay));
}

await (typeof relayBase === "string" ? startForRelay(relayBase) : startForDaemon());
