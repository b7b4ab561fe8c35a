// Starts the dashboard of a daemon, or of a relay.

import { Access } from "./access.js";
import { Client } from "./client.js";
import { machineView } from "./machine.js";
import { relayView } from "./relay.js";

const relayBase = document.querySelector("meta[name=relay-base]")?.content;
const view = document.getElementById("view");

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
  view.replaceChildren(machine.element);
  machine.run();
}

async function startForRelay() {
  const access = new Access({
    name: "admin key",
    hint: "CDP_RELAY_ADMIN_KEY, or the key that the relay printed at its first start.",
    header: "x-admin-key",
    probe: `${relayBase}/keys`,
  });
  const relay = new Client(relayBase, access);
  if (access.hasSecret) await relay.send("/keys");
  else access.ask();
  await access.asking;
  view.replaceChildren(relayView(relay));
}

await (relayBase === undefined ? startForDaemon() : startForRelay());
