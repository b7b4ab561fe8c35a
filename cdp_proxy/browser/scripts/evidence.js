// What a document is made of, for the verdict on walls. What to look for comes in `probes`.

// Quotations are left out, so that a page about walls does not read as one.
const NOT_OWN_WORDS = new Set([
  "script",
  "style",
  "noscript",
  "textarea",
  "select",
  "svg",
  "pre",
  "blockquote",
]);
const FILLABLE =
  "textarea, select, input:not([type=hidden], [type=submit], [type=button], [type=image], [type=checkbox])";
const ONE_ID = /^\w*#[\w-]+$/;
const SCRIPT_OPENING = 4000;

let firstImpression = null;

const shownToPerson = (element) =>
  Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
const matchesInDocument = (selector) => [...Document.prototype.querySelectorAll.call(document, selector)];
const wordsIn = (text) => text.toLowerCase().match(/\p{L}+/gu) ?? [];

// Stops at `limit` characters: past that it is content, whatever it says.
function openingOfDocument(limit) {
  const opening = { text: "", fields: 0 };
  const isHtml = Reflect.get(Document.prototype, "contentType", document) === "text/html";
  const read = (root) => {
    const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_ALL, (node) =>
      node instanceof Element && isHtml && NOT_OWN_WORDS.has(node.localName) && !node.matches(FILLABLE)
        ? NodeFilter.FILTER_REJECT
        : NodeFilter.FILTER_ACCEPT,
    );
    for (let node; opening.text.length < limit && (node = walker.nextNode());) {
      if (node instanceof Text) {
        const words = node
          .substringData(0, 4 * limit)
          .replace(/\s+/g, " ")
          .trim();
        if (words && shownToPerson(node.parentElement ?? root.host)) opening.text += `${words} `;
      } else if (node instanceof Element) {
        if (Element.prototype.matches.call(node, FILLABLE) && shownToPerson(node)) opening.fields++;
        if (node.shadowRoot instanceof ShadowRoot) read(node.shadowRoot);
      }
    }
  };
  matchesInDocument("body").slice(0, 1).forEach(read);
  return {
    text: opening.text.slice(0, limit).trim(),
    fields: opening.fields,
    full: opening.text.length >= limit,
  };
}

function matchingScripts(patterns) {
  const sources = matchesInDocument("script").map(
    (script) => script.getAttribute("src") ?? script.firstChild?.substringData?.(0, SCRIPT_OPENING) ?? "",
  );
  return patterns.filter((pattern) => sources.some(RegExp.prototype.test, new RegExp(pattern)));
}

// Whether the page now shows something else than when it was first looked at.
function wasRewritten(text, shown) {
  if (Reflect.get(Document.prototype, "readyState", document) === "loading") return false;
  firstImpression ??= { text, shown, words: new Set(wordsIn(text)) };
  if (!text || text === firstImpression.text) return false;
  const words = wordsIn(text);
  const fresh = words.filter((word) => !firstImpression.words.has(word));
  return (
    2 * fresh.length > words.length || firstImpression.shown.some((selector) => !shown.includes(selector))
  );
}

export function gatherEvidence(probes) {
  const all = Document.prototype.getElementsByTagName.call(document, "*");
  if (all.item(probes.elementLimit)) {
    // Only a wall laid over it can hide a page this large, and a look-up by id needs no scan.
    const shown = probes.shown.filter((id) => ONE_ID.test(id) && matchesInDocument(id).some(shownToPerson));
    return { full: true, shown };
  }
  const opening = openingOfDocument(probes.textLimit);
  const shown = probes.shown.filter((selector) => matchesInDocument(selector).some(shownToPerson));
  return {
    ...opening,
    text: opening.full ? "" : opening.text,
    title: Reflect.get(Document.prototype, "title", document).slice(0, 200),
    shown,
    present: probes.present.filter((selector) => matchesInDocument(selector).length),
    scripts: matchingScripts(probes.scripts),
    rewritten: wasRewritten(opening.text, shown),
  };
}
