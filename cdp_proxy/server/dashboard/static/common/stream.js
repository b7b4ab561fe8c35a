// Follows a stream of events. A browser allows six connections to a host, so all its dashboards share one
// for each stream: whichever holds the lock reads it and passes it on.

import { sleep } from "./timing.js";

export const KEPT_EVENTS = 300;
const RETRY_MS = 1000;
const MOST_LASTING_STREAMS = 3;
const TURN_MS = 500;

/** Numbers start again when a process does, so the time is part of an event's identity. @param {FeedEvent} event */
const identity = (event) => `${event.time}:${event.seq}`;

/**
 * Calls `onEvents` with each batch of new events, and with none when the stream opens or breaks.
 * Past a few open streams, one that is not `lasting` takes turns with the others.
 * @template {FeedEvent} E @param {ApiClient} client @param {string} path @param {(events: E[]) => void} onEvents
 * @param {{ signal?: AbortSignal, lasting?: boolean, seen?: Set<string> }} options
 */
export async function follow(client, path, onEvents, { signal, lasting = true, seen = new Set() } = {}) {
  const name = client.base + path;
  const channel = new BroadcastChannel(name);
  /** @type {E[]} */
  let backlog = [];

  /** @param {E[]} events */
  function receive(events) {
    const fresh = events.filter((event) => !seen.has(identity(event)));
    for (const event of fresh) seen.add(identity(event));
    for (const old of [...seen].slice(0, -2 * KEPT_EVENTS)) seen.delete(old);
    if (!signal?.aborted) onEvents(fresh);
  }

  async function lead() {
    const share = (/** @type {E[]} */ events) => {
      backlog = [...backlog, ...events].slice(-KEPT_EVENTS);
      channel.postMessage(events);
      receive(events);
    };
    const crowded = !lasting && ((await navigator.locks.query()).held ?? []).length > MOST_LASTING_STREAMS;
    const turn = new AbortController();
    try {
      const response = await client.require(path, {
        headers: { Accept: "text/event-stream" },
        signal: AbortSignal.any(signal ? [turn.signal, signal] : [turn.signal]),
      });
      if (crowded) setTimeout(() => turn.abort(), TURN_MS);
      share([]);
      for await (const events of batchesOf(response)) share(events.slice(-KEPT_EVENTS));
    } finally {
      backlog = [];
      share([]);
    }
  }

  channel.onmessage = ({ data }) => {
    if (data !== "joined") receive(data);
    else if (backlog.length) channel.postMessage(backlog);
  };
  channel.postMessage("joined");
  while (!signal?.aborted) {
    await navigator.locks.request(name, { signal }, lead).catch(() => {}); // the listener's next refresh says why
    await sleep(RETRY_MS);
  }
  channel.close();
}

/** @param {Response} response */
async function* batchesOf(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    const events = lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
    if (events.length) yield events;
  }
}
