// The connection's state, and the brake.

import { button } from "./actions.js";
import { h, setText } from "./dom.js";

const CONNECTION = {
  disconnected: ["idle", "Not connected"],
  discovering: ["warn", "Looking for the browser"],
  connecting: ["warn", "Waiting for the browser"],
  connected: ["good", "Connected"],
};

export function statusBar({ api, remote, refresh }) {
  let paused = false;
  const label = h("span");
  const browser = h("span.detail");
  const pill = h("p.pill", { role: "status" }, h("i.dot"), label, browser);
  const banner = h("p.banner", { role: "status" });
  const brake = button("Pause agents", async () => {
    await api.post(paused ? "/resume" : "/pause");
    refresh();
  });

  function say(tone, words, detail, explanation) {
    pill.dataset.tone = tone;
    banner.dataset.tone = tone === "bad" ? "bad" : "warn";
    setText(label, words);
    setText(browser, detail);
    setText(banner, explanation);
  }

  function explain(state) {
    if (remote && state.pausedBy.includes("local")) {
      return "Agents were paused on that machine, and can be resumed only there.";
    }
    if (state.paused) return "Agents are paused. Their requests are refused until you resume.";
    if (state.connectionState === "connecting") {
      return "If the browser is asking whether to allow remote debugging, answer it there.";
    }
    return "";
  }

  return {
    controls: [pill, brake],
    banner,
    show(state) {
      paused = state.paused;
      const [tone, words] = state.maintenance ? ["warn", "Stopping"] : CONNECTION[state.connectionState];
      say(tone, words, [state.browser, state.headless && "headless"].filter(Boolean).join(" · "), explain(state));
      setText(brake, paused ? "Resume agents" : "Pause agents");
      brake.className = paused ? "primary" : "plain";
    },
    showUnreachable(error) {
      const cause = error.code ? error.message : `The ${remote ? "relay" : "daemon"} does not answer.`;
      say("bad", "Offline", "", `${cause} This page carries on as soon as it is back.`);
    },
  };
}
