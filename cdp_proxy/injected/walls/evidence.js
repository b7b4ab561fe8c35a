// What a document is made of, for the verdict on walls. What to look for comes in `probes`.

// Quotations are left out, so that a page about walls does not read as one.
const NOT_OWN_WORDS = new Set(["script", "style", "noscript", "textarea", "select", "svg", "pre", "blockquote"]);
const FILLABLE =
  "textarea, select, input:not([type=hidden], [type=submit], [type=button], [type=image], [type=checkbox])";
const ONE_ID = /^\w*#[\w-]+$/;
const SCRIPT_PREFIX_LENGTH = 4000;

/** @type {{ text: string, shown: string[], words: Set<string> } | undefined} */
let firstSeen;

/** @param {Element} element */
const isRendered = (element) => Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
/** @param {string} selector */
const queryAll = (selector) => [...Document.prototype.querySelectorAll.call(document, selector)];
const wordsIn = (/** @type {string} */ text) => text.toLowerCase().match(/\p{L}+/gu) ?? [];

/** Stops at `limit` characters: past that it is content, whatever it says. @param {number} limit */
function leadingText(limit) {
  const lead = { text: "", fields: 0 };
  const isHtml = Reflect.get(Document.prototype, "contentType", document) === "text/html";
  /** @param {Element | ShadowRoot} root */
  const read = (root) => {
    const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_ALL, (node) =>
      node instanceof Element && isHtml && NOT_OWN_WORDS.has(node.localName) && !node.matches(FILLABLE)
        ? NodeFilter.FILTER_REJECT
        : NodeFilter.FILTER_ACCEPT,
    );
    for (let node; lead.text.length < limit && (node = walker.nextNode());) {
      if (node instanceof Text) {
        const words = node
          .substringData(0, 4 * limit)
          .replace(/\s+/g, " ")
          .trim();
        if (words && isRendered(node.parentElement ?? /** @type {ShadowRoot} */ (root).host)) lead.text += `${words} `;
      } else if (node instanceof Element) {
        if (Element.prototype.matches.call(node, FILLABLE) && isRendered(node)) lead.fields++;
        if (node.shadowRoot instanceof ShadowRoot) read(node.shadowRoot);
      }
    }
  };
  queryAll("body").slice(0, 1).forEach(read);
  return { text: lead.text.slice(0, limit).trim(), fields: lead.fields, full: lead.text.length >= limit };
}

/** @param {string[]} patterns */
function matchingScripts(patterns) {
  const sources = queryAll("script").map(
    (script) =>
      script.getAttribute("src") ??
      /** @type {Partial<Text> | null} */ (script.firstChild)?.substringData?.(0, SCRIPT_PREFIX_LENGTH) ??
      "",
  );
  return patterns.filter((pattern) => sources.some(RegExp.prototype.test, new RegExp(pattern)));
}

// Whether the page now shows something else than when it was first inspected.
/** @param {string} text @param {string[]} shown */
function wasRewritten(text, shown) {
  if (Reflect.get(Document.prototype, "readyState", document) === "loading") return false;
  firstSeen ??= { text, shown, words: new Set(wordsIn(text)) };
  if (!text || text === firstSeen.text) return false;
  const words = wordsIn(text);
  const fresh = words.filter((word) => !firstSeen?.words.has(word));
  return 2 * fresh.length > words.length || firstSeen.shown.some((selector) => !shown.includes(selector));
}

/** @param {WallProbes} probes */
export function gatherEvidence(probes) {
  const all = Document.prototype.getElementsByTagName.call(document, "*");
  if (all.item(probes.elementLimit)) {
    // Only a wall laid over it can hide a page this large, and a look-up by id needs no scan.
    const shown = probes.shown.filter((id) => ONE_ID.test(id) && queryAll(id).some(isRendered));
    return { full: true, shown };
  }
  const lead = leadingText(probes.textLimit);
  const shown = probes.shown.filter((selector) => queryAll(selector).some(isRendered));
  return {
    ...lead,
    text: lead.full ? "" : lead.text,
    title: Reflect.get(Document.prototype, "title", document).slice(0, 200),
    shown,
    present: probes.present.filter((selector) => queryAll(selector).length),
    scripts: matchingScripts(probes.scripts),
    rewritten: wasRewritten(lead.text, shown),
  };
}
