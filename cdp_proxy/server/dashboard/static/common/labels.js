// How agents, addresses and durations are written.

import { h } from "./dom.js";

const HUES = 6;
const REMEMBERED_AGENTS = 1000;
const hues = new Map();

/** An agent keeps its colour wherever it is named. @param {string} name */
export function agentChip(name) {
  if (hues.size >= REMEMBERED_AGENTS) hues.clear();
  if (!hues.has(name)) hues.set(name, hues.size % HUES);
  return h("bdi.chip.agent", { title: name, "data-hue": hues.get(name) }, name);
}

/** @param {string} url */
export const shortAddress = (url) => url.replace(/^https:\/\/|^http:\/\/|\/$/g, "");

/** @param {AgentTab} tab */
export const titleOf = (tab) => tab.title || shortAddress(tab.url) || "Blank tab";

/** @param {number} ms */
export function duration(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 1 ? "<1 ms" : `${Math.round(ms)} ms`;
}

export const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" }).format;
