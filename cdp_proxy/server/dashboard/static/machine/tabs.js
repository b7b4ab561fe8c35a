// The tabs that agents are using.

import { button, notify } from "../common/actions.js";
import { emptyNote, h, keyedList, panel, setCount, setText } from "../common/dom.js";
import { agentChip, shortAddress, titleOf } from "../common/labels.js";
import { thumbnails } from "./thumbnails.js";

/** @type {Record<string, string>} */
const OBSTACLES = { dialog_open: "Showing a dialog", tab_crashed: "Crashed" };
const PASSING_TAB_MS = 2000; // most tabs of a fetch are gone by then, and are not worth a picture

/** @param {AgentTab} tab @param {boolean} withheld */
function whyNoPicture(tab, withheld) {
  if (!tab.managed) return "Your own tab";
  if (tab.withPerson) return "With you";
  return OBSTACLES[tab.obstacle ?? ""] ?? (withheld ? "Paused" : "");
}

/** @param {Machine} machine */
export function tabsPanel({ api, remote, refresh }) {
  /** @type {MachineState} */
  let state;
  const pictures = thumbnails(api);
  const grid = h("ul.cards");
  const explanation = h("span");
  const empty = emptyNote("No agent tabs", explanation);
  const element = panel("tabs", "Agent tabs", grid, empty);
  const showTabs = keyedList(grid, (tab) => tab.targetId, card);

  /** @param {AgentTab} tab @returns {KeyedRow<AgentTab>} */
  function card({ targetId: target, agent, managed }) {
    const picture = pictures.add(target);
    const listedAt = performance.now();
    const [cover, title, address] = [h("span.cover"), h("h3"), h("p.address")];
    const show = button("Show", async () => {
      const handoff = state.handoffs.find((each) => each.targetId === target);
      await (handoff ? api.post("/dashboard/show", { id: handoff.handoffId }) : api.post("/activate", { target }));
    });
    const close = button("Close", async () => {
      const { success } = await api.post("/close", { target });
      if (!success) notify("The page is asking whether to leave, as it may hold unsaved work. Answer it there.");
      refresh();
    });
    const item = h(
      "li.card",
      h("div.picture", picture.canvas, cover, h("span.chip.working", "working")),
      h("div.caption", title, address, h("div.buttons", agent && agentChip(agent), show, managed && close)),
    );
    return {
      element: item,
      dispose: picture.dispose,
      update(tab) {
        const reason = whyNoPicture(tab, remote && state.pausedBy.includes("local"));
        setText(cover, reason);
        setText(title, titleOf(tab));
        setText(address, shortAddress(tab.url));
        [title.title, address.title] = [tab.title, tab.url];
        show.ariaLabel = `Show ${titleOf(tab)}`;
        close.ariaLabel = `Close ${titleOf(tab)}`;
        show.hidden = state.headless;
        close.hidden = state.handoffs.some((each) => each.targetId === target); // skipping it tells the agent
        item.classList.toggle("busy", tab.working);
        const passing = tab.working && performance.now() - listedAt < PASSING_TAB_MS;
        picture.update(!reason && !passing, tab.url + tab.title);
      },
    };
  }

  return {
    element,
    noteActivity: pictures.outdate,
    /** @param {MachineState} latest */
    show(latest) {
      state = latest;
      showTabs(state.tabs);
      setCount(element, state.tabs.length);
      empty.hidden = state.tabs.length > 0;
      setText(
        explanation,
        state.connectionState === "connected"
          ? "Pages that agents open appear here. They stay in the background, out of your way."
          : "The browser is connected when an agent first needs it, or when you run the self-check.",
      );
    },
  };
}
