// Tells the daemon of the first DOM change after each call. Between calls it costs the page nothing more.

const EVERY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };
let changeObserver = null;
let watchingDocument = false;

export function signal(message) {
  globalThis.signalDaemon(message);
}

function reportChange() {
  changeObserver.disconnect();
  watchingDocument = false;
  signal("changed");
}

export function watchForChange() {
  if (watchingDocument) return;
  changeObserver ??= new MutationObserver(reportChange);
  changeObserver.observe(document, EVERY_CHANGE);
  watchingDocument = true;
}

/** An observer of the document does not see into shadow trees. */
export function watchShadowTreesAround(element) {
  for (let node = element; node; node = node.host) {
    node = Node.prototype.getRootNode.call(node);
    if (!(node instanceof ShadowRoot)) return;
    changeObserver.observe(node, EVERY_CHANGE);
  }
}

/** Whether something is fading or unfolding, so that what the page shows is about to differ. */
export function isRevealing() {
  const reveals = (keyframe) => "opacity" in keyframe || "visibility" in keyframe || "height" in keyframe;
  return Document.prototype.getAnimations
    .call(document)
    .some(
      ({ playState, effect }) =>
        playState === "running" && effect.getComputedTiming().endTime < 1000 && effect.getKeyframes().some(reveals),
    );
}
