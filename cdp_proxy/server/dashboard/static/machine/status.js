// The connection's state, and the pause button.

import { button } from "../common/actions.js";
import { h, setText } from "../common/dom.js";

/** @type {Record<MachineState["connectionState"] | "stopping", [Tone, string]>} */
const CONNECTION = {
  disconnected: ["idle", "Not connected"],
  discovering: ["warn", "Looking for the browser"],
  connecting: ["warn", "Waiting for the browser"],
  connected: ["good", "Connected"],
  stopping: ["warn", "Stopping"],
};

/** @param {Machine} machine */
export function statusBar({ api, remote, refresh }) {
  let paused = false;
  const label = h("span");
  const browser = h("span.detail");
  const pill = h("p.pill", { role: "status" }, h("i.dot"), label, browser);
  const banner = h("p.banner", { role: "status" });
  const pause = button("Pause agents", async () => {
    await api.post(paused ? "/resume" : "/pause");
    refresh();
  });

  /** @param {Tone} tone @param {string} words @param {string} detail @param {string} explanation */
  function say(tone, words, detail, explanation) {
    pill.dataset.tone = tone;
    banner.dataset.tone = tone === "bad" ? "bad" : "warn";
    setText(label, words);
    setText(browser, detail);
    setText(banner, explanation);
  }

  /** @param {MachineState} state */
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
    controls: [pill, pause],
    banner,
    /** @param {MachineState} state */
    show(state) {
      paused = state.paused;
      const [tone, words] = CONNECTION[state.maintenance ? "stopping" : state.connectionState];
      say(tone, words, [state.browser, state.headless && "headless"].filter(Boolean).join(" · "), explain(state));
      setText(pause, paused ? "Resume agents" : "Pause agents");
      pause.className = paused ? "primary" : "plain";
    },
    /** @param {ApiError} error */
    showUnreachable(error) {
      const cause = error.code ? error.message : `The ${remote ? "relay" : "daemon"} does not answer.`;
      say("bad", "Offline", "", `${cause} This page carries on as soon as it is back.`);
    },
  };
}
