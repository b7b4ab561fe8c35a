// Tells the daemon of the first DOM change after each call. Between calls it costs the page nothing more.

const EVERY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };
const changeObserver = new MutationObserver(reportChange);
let watchingDocument = false;
let changesSignalled = 0;

/** @param {string} message */
export function signal(message) {
  globalThis.signalDaemon(message);
}

function reportChange() {
  changeObserver.disconnect();
  watchingDocument = false;
  changesSignalled++;
  signal("changed");
}

/** Returns how many changes it has signalled so far. */
export function watchForChange() {
  if (!watchingDocument) changeObserver.observe(document, EVERY_CHANGE);
  watchingDocument = true;
  return changesSignalled;
}

/** An observer of the document does not see into shadow trees. @param {Element | null} element */
export function watchShadowTreesAround(element) {
  const root = element && Node.prototype.getRootNode.call(element);
  if (!(root instanceof ShadowRoot)) return;
  changeObserver.observe(root, EVERY_CHANGE);
  watchShadowTreesAround(root.host);
}

let timersOfOurs = 0;

/** How many callbacks the page has ever scheduled. Their ids count up, and are shared between worlds. */
export function timerCount() {
  const ids = [setTimeout, requestAnimationFrame, requestIdleCallback].map((schedule) => schedule(() => {}));
  clearTimeout(ids[0]);
  cancelAnimationFrame(ids[1]);
  cancelIdleCallback(ids[2]);
  timersOfOurs++;
  return ids.reduce((sum, id) => sum + Math.max(id - timersOfOurs, 0), 0);
}

let restyledAt = performance.now();
new MutationObserver(() => (restyledAt = performance.now())).observe(document, {
  subtree: true,
  attributeFilter: ["style"],
});

/** A script that moves something changes an inline style at every frame. */
export function wasJustRestyled() {
  return performance.now() - restyledAt < 50;
}

/** @param {boolean} withAnimations */
export function pageActivity(withAnimations) {
  return { timers: timerCount(), revealing: withAnimations && isRevealing() };
}

/** Whether something is fading or unfolding, so that what the page shows is about to differ. */
function isRevealing() {
  return Document.prototype.getAnimations.call(document).some(({ playState, effect }) => {
    if (playState !== "running" || !(Number(effect?.getComputedTiming().endTime) < 1000)) return false;
    const keyframes = /** @type {KeyframeEffect} */ (effect).getKeyframes();
    return keyframes.some((frame) => "opacity" in frame || "visibility" in frame || "height" in frame);
  });
}

/** Without scripts, a page that shows little will never show more. */
export function runsScripts() {
  return Document.prototype.querySelector.call(document, "script, body[onload], iframe") !== null;
}

/** Asks standalone/guard_tab.js. @param {string} tabId @param {number} seconds since the epoch */
export function hadInputAfter(tabId, seconds) {
  const guarded = !dispatchEvent(new Event(`${tabId} guarded?`, { cancelable: true })); // document.open() ends that
  if (!guarded) return navigator.userActivation.hasBeenActive;
  return !dispatchEvent(new CustomEvent(`${tabId} input after?`, { detail: seconds, cancelable: true }));
}

export const hasPainted = () => performance.getEntriesByType("paint").length > 0;
