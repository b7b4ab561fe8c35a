import { button } from "../common/actions.js";
import { h, panel } from "../common/dom.js";

/** @param {{ step: string, ok: boolean, detail: string, cure?: string }} result */
function stepRow({ step, ok, detail, cure }) {
  const mark = h("span.mark", { role: "img", "aria-label": ok ? "passed" : "failed" }, ok ? "✓" : "✕");
  const words = h("div", h("strong", step), h("span", detail), cure && h("p.cure", cure));
  return h("li", { "data-tone": ok ? "good" : "bad" }, mark, words);
}

/** @param {Machine} machine */
export function selfcheckPanel({ api }) {
  const steps = h("ol", { "aria-live": "polite" });
  const run = button("Run self-check", async () => {
    steps.replaceChildren();
    steps.append(...(await api.post("/selfcheck")).steps.map(stepRow));
  });
  const about = h("p.detail", "Connects, then tries a script, a click and a screenshot in a tab of its own.");
  return panel("selfcheck", "Self-check", h("div.intro", about, run), steps);
}
