// The flat tree (shadow roots and slots as they are rendered), safe from DOM clobbering.

/** @type {ProxyHandler<Node>} */
const FORM_AS_BUILT_IN = {
  get(form, key) {
    const value = Reflect.get(HTMLFormElement.prototype, key, form);
    return typeof value === "function" ? value.bind(form) : value;
  },
};

// A node to read properties from. A form's fields shadow its properties (`<input name="id">`), so a
// form comes back as a stand-in: never compare the result or pass it to the DOM.
/** @template {Node} T @param {T} node */
export function unclobbered(node) {
  return /** @type {T & Partial<Dom>} */ (node instanceof HTMLFormElement ? new Proxy(node, FORM_AS_BUILT_IN) : node);
}

/** The element that a node is rendered inside, or null for the root. @param {Node} node @returns {Element | null} */
export function flatParent(node) {
  const dom = unclobbered(node);
  const parent = dom.assignedSlot ?? dom.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The nodes that are rendered inside an element. @param {Element} element */
export function flatChildren(element) {
  const dom = unclobbered(element);
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(dom.shadowRoot ?? dom).childNodes];
}

/** Whether `node` is `ancestor` or is rendered inside it. @param {Node | null} ancestor @param {Node | null} node */
export function flatContains(ancestor, node) {
  while (node && node !== ancestor) node = flatParent(node);
  return node === ancestor;
}
