// Tells the daemon of the first DOM change after each call. Between calls it costs the page nothing more.

const EVERY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };
let changeObserver = null;
let watchingDocument = false;
let changesSignalled = 0;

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
  changeObserver ??= new MutationObserver(reportChange);
  if (!watchingDocument) changeObserver.observe(document, EVERY_CHANGE);
  watchingDocument = true;
  return changesSignalled;
}

/** An observer of the document does not see into shadow trees. */
export function watchShadowTreesAround(element) {
  for (let node = element; node; node = node.host) {
    node = Node.prototype.getRootNode.call(node);
    if (!(node instanceof ShadowRoot)) return;
    changeObserver.observe(node, EVERY_CHANGE);
  }
}

let timersOfOurs = 0;

/** How many callbacks the page has ever scheduled. Their ids count up, and are shared between worlds. */
export function timersSoFar() {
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

export function stirrings() {
  return { timers: timersSoFar(), revealing: isRevealing() };
}

/** Whether something is fading or unfolding, so that what the page shows is about to differ. */
function isRevealing() {
  const reveals = (keyframe) => "opacity" in keyframe || "visibility" in keyframe || "height" in keyframe;
  return Document.prototype.getAnimations
    .call(document)
    .some(
      ({ playState, effect }) =>
        playState === "running" && effect.getComputedTiming().endTime < 1000 && effect.getKeyframes().some(reveals),
    );
}
