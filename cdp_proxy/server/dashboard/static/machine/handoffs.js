// Pages that an agent cannot get past, and the person's answers.

import { button, field, form, notify } from "../common/actions.js";
import { h, keyedList, panel, setCount, setText } from "../common/dom.js";
import { agentChip } from "../common/labels.js";

const STILL_WALLED = /^web_/;

/** @param {string} url */
function addressOf(url) {
  const isLink = /^https?:\/\//.test(url) && !url.startsWith(`${location.origin}/`);
  const link = { href: url, target: "_blank", rel: "noopener noreferrer" };
  return h("p.address", { title: url }, isLink ? h("a", link, url) : url);
}

/** @param {Machine} machine */
export function handoffsPanel({ api, refresh }) {
  /** @type {MachineState} */
  let state;
  const drafts = new Map(); // a hand-off that ends keeps its card while there is unsent text in it
  const list = h("ul");
  const element = panel("handoffs", "Needs you", list);
  const showCards = keyedList(list, (handoff) => handoff.handoffId, card);
  element.hidden = true;

  /** @param {Handoff} handoff @returns {KeyedRow<Handoff>} */
  function card(handoff) {
    const { handoffId: id, agent, reason, challenge, url } = handoff;
    const text = h("textarea", { name: "pasted", rows: 4, required: true });
    text.oninput = () => (text.value ? drafts.set(id, handoff) : drafts.delete(id));

    /** @param {string} kind @param {string} thanks @param {string} [body] */
    async function answer(kind, thanks, body) {
      try {
        await api.post("/handoff/answer", { id, answer: kind }, body);
      } catch (error) {
        if (!STILL_WALLED.test(/** @type {ApiError} */ (error).code ?? "")) throw error;
        throw new Error("The tab does not show the page yet. Finish there, or paste the page's text.");
      }
      drafts.delete(id);
      notify(thanks, "good");
      refresh();
    }

    const pasting = form(
      "paste",
      "Send to the agent",
      () => answer("paste", "The agent has your text.", text.value),
      field("The page's text", text, "Open the address yourself, select all, copy, and paste it here."),
    );
    const setPasting = (/** @type {boolean} */ open) => {
      pasting.hidden = !open;
      paste.ariaExpanded = String(open);
    };
    const paste = button("Paste text", () => {
      setPasting(Boolean(pasting.hidden));
      text.focus();
    });
    const show = button("Show the tab", () => api.post("/dashboard/show", { id }), "primary");
    const verified = button("I’ve done it", () => answer("verified", "The agent has the tab back."));
    const skip = button("Skip", () => answer("skip", "The agent was told to go on without it."));
    const dismiss = button("Dismiss", () => {
      drafts.delete(id);
      refresh();
    });
    const timeLeft = h("span.detail");
    const request = reason || (challenge ? "This site wants to check that you are a person." : "Help with this page.");
    const about = h("p.about", agent && agentChip(agent), challenge && h("span.chip", challenge.vendor), timeLeft);
    const answers = h("div.buttons", show, verified, paste, skip, dismiss);
    setPasting(state.headless);
    return {
      element: h("li.handoff", h("div.request", h("h3", request), addressOf(url), about), answers, pasting),
      update({ ended = false, secondsLeft }) {
        const minutes = Math.max(1, Math.round(secondsLeft / 60));
        setText(timeLeft, ended ? "This has ended. Your text was not sent." : `${minutes} min left`);
        show.hidden = paste.hidden = ended || state.headless;
        verified.hidden = ended || (state.headless && Boolean(challenge));
        skip.hidden = /** @type {HTMLElement} */ (pasting.lastChild).hidden = ended;
        dismiss.hidden = !ended;
      },
    };
  }

  return {
    element,
    /** @param {MachineState} latest */
    show(latest) {
      state = latest;
      const pending = new Set(state.handoffs.map((each) => each.handoffId));
      const ended = [...drafts.values()].filter((each) => !pending.has(each.handoffId));
      showCards([...state.handoffs, ...ended.map((each) => ({ ...each, ended: true }))]);
      setCount(element, pending.size);
      element.hidden = !list.childElementCount;
    },
  };
}
