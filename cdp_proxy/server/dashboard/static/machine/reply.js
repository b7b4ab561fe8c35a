// Shows an operation's reply: text, an image, or a file to save.

import { h } from "../common/dom.js";
import { duration } from "../common/labels.js";

const LONGEST_SHOWN = 200_000;
const IMAGES = ["image/png", "image/jpeg"];

export function replyView() {
  let fileUrl = "";
  const verdict = h("p.verdict", { role: "status" });
  const content = h("div");

  /** Our own type, so that no reply becomes a document of this origin. @param {Blob} blob @param {string} type */
  function fileOf(blob, type) {
    fileUrl = URL.createObjectURL(new Blob([blob], { type }));
    return fileUrl;
  }

  /** @param {Blob} blob @param {string} name */
  function saveLink(blob, name) {
    return h("a", { href: fileOf(blob, "application/octet-stream"), download: name }, `Save ${name}`);
  }

  /** @param {Response} response */
  async function render(response) {
    const [type] = (response.headers.get("Content-Type") ?? "").split(";");
    const blob = await response.blob();
    if (IMAGES.includes(type)) return [h("img", { src: fileOf(blob, type), alt: "The screenshot" })];
    if (type === "application/pdf") return [saveLink(blob, "page.pdf")];
    const text = await blob.text();
    const shown = (/** @type {string} */ words) => h("pre", { tabIndex: 0 }, words);
    if (text.length > LONGEST_SHOWN) return [shown(`${text.slice(0, LONGEST_SHOWN)}…`), saveLink(blob, "reply.txt")];
    return [shown(type === "application/json" ? JSON.stringify(JSON.parse(text), null, 2) : text)];
  }

  /** @param {Tone} tone @param {string} words */
  function say(tone, words) {
    verdict.dataset.tone = tone;
    verdict.textContent = words;
  }

  return {
    element: h("div.reply", verdict, content),
    /** @param {Promise<Response>} responding */
    async show(responding) {
      const started = performance.now();
      URL.revokeObjectURL(fileUrl);
      content.replaceChildren();
      say("idle", "Running…");
      try {
        const response = await responding;
        content.replaceChildren(...(await render(response)));
        say(response.ok ? "good" : "bad", `${response.status} in ${duration(performance.now() - started)}`);
      } catch (error) {
        const { name, message } = /** @type {Error} */ (error);
        say("bad", name === "AbortError" ? "Stopped. What had been done stays done." : message);
      }
    },
  };
}
