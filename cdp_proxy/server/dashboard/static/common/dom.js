// Builds and updates the page. Strings only ever become text nodes, never markup.

// `h("p.hint", {hidden: true}, "text")`. Names with a hyphen are attributes, the rest properties.
/** @template {string} S @param {S} selector @param {...(Content | Record<string, unknown>)} children */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(/** @type {object} */ (properties))) {
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  element.append(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return /** @type {ElementForSelector<S>} */ (element);
}

/** @param {"view" | "controls" | "notices"} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

// Leaves equal text alone, so that a selection in it lasts and a screen reader stays quiet.
/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} name @param {string} title @param {...Content} children */
export function panel(name, title, ...children) {
  const heading = h("h2", { tabIndex: -1 }, title);
  return h(`section.panel.${name}`, { "aria-label": title }, heading, ...children);
}

/** Shows a number beside a panel's title. @param {Element} section @param {number} count */
export function setCount(section, count) {
  section.children[0].setAttribute("data-count", String(count || ""));
}

/** @param {string} title @param {...Content} detail */
export function emptyNote(title, ...detail) {
  return h("div.empty", h("strong", title), h("p", ...detail));
}

/**
 * One row for each key, updated in place.
 * @template T @param {Element} container @param {(item: T) => string} keyOf @param {(item: T) => KeyedRow<T>} create
 */
export function keyedList(container, keyOf, create) {
  /** @type {Map<string, KeyedRow<T>>} */
  const rows = new Map();
  return (/** @type {T[]} */ items) => {
    const wanted = new Map(items.map((item) => [keyOf(item), item]));
    for (const [key, row] of rows) {
      if (wanted.has(key)) continue;
      if (row.element.contains(document.activeElement)) {
        container.closest("section:not([hidden])")?.querySelector("h2")?.focus({ preventScroll: true });
      }
      row.element.remove();
      row.dispose?.();
      rows.delete(key);
    }
    for (const [key, item] of wanted) {
      const row = rows.get(key) ?? create(item);
      if (!rows.has(key)) container.append(row.element); // rows never move: that would drop the focus
      rows.set(key, row);
      row.update?.(item);
    }
  };
}
