// Takes a tab's picture only when it is out of date and someone can see it, and one at a time.

import { h } from "../common/dom.js";
import { coalesced, sleep } from "../common/timing.js";

const WIDTH = 560;
const SETTLE_MS = 300;
const ROUND_GAP_MS = 1500;

/** @param {ApiClient} api */
export function thumbnails(api) {
  const pictures = new Map();
  /** @param {Thumbnail} picture */
  const due = (picture) => picture.outdated && picture.allowed && picture.inView && !document.hidden;

  const takeDue = coalesced(async () => {
    await sleep(SETTLE_MS);
    for (const [target, picture] of pictures) {
      if (!due(picture)) continue;
      picture.outdated = false;
      await take(target, picture).catch(() => {}); // no picture now; the tab's next activity tries again
    }
  }, ROUND_GAP_MS);
  const check = () => [...pictures.values()].some(due) && takeDue();
  document.addEventListener("visibilitychange", check);

  /** @param {string} target @param {Thumbnail} picture */
  async function take(target, { canvas }) {
    const response = await api.require("/dashboard/thumbnail", { query: { target } });
    const image = await createImageBitmap(await response.blob(), { resizeWidth: WIDTH, resizeQuality: "high" });
    [canvas.width, canvas.height] = [image.width, image.height];
    canvas.getContext("2d")?.drawImage(image, 0, 0);
    image.close();
  }

  /** @param {string} target */
  function add(target) {
    /** @type {Thumbnail} */
    const picture = { canvas: h("canvas", { width: 0, height: 0, "aria-hidden": true }), outdated: true };
    const observer = new IntersectionObserver((entries) => {
      picture.inView = entries.at(-1)?.isIntersecting;
      check();
    });
    observer.observe(picture.canvas);
    pictures.set(target, picture);
    return {
      canvas: picture.canvas,
      /** `page` is any text that changes when the page does. @param {boolean} allowed @param {string} page */
      update(allowed, page) {
        picture.outdated ||= !allowed || page !== picture.page;
        Object.assign(picture, { allowed, page });
        if (due(picture)) takeDue();
      },
      dispose() {
        observer.disconnect();
        pictures.delete(target);
      },
    };
  }

  /** The next `update` takes the pictures, as it says whether they are allowed. @param {MachineEvent[]} events */
  function outdate(events) {
    for (const { target } of events) if (pictures.has(target)) pictures.get(target).outdated = true;
  }

  return { add, outdate };
}
