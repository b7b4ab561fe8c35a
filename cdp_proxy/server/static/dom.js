// Builds and updates the page. Strings only ever become text nodes, never markup.

/** `h("p.hint", {hidden: true}, "text")`. Names with a hyphen are attributes, the rest properties. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** Leaves equal text alone, so that a selection in it lasts and a screen reader stays quiet. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function panel(name, title, ...children) {
  const heading = h("h2", { tabIndex: -1 }, title);
  return h(`section.panel.${name}`, { "aria-label": title }, heading, ...children);
}

export function emptyNote(title, ...detail) {
  return h("div.empty", h("strong", title), h("p", ...detail));
}

/** One row for each key, updated in place. `create(item)` gives `{element, update(item)}`. */
export function keyedList(container, keyOf, create) {
  const rows = new Map();
  return (items) => {
    const wanted = new Map(items.map((item) => [keyOf(item), item]));
    for (const [key, row] of rows) {
      if (wanted.has(key)) continue;
      if (row.element.contains(document.activeElement)) {
        container.closest("section:not([hidden])")?.querySelector("h2").focus({ preventScroll: true });
      }
      row.element.remove();
      row.dispose?.();
      rows.delete(key);
    }
    for (const [key, item] of wanted) {
      if (!rows.has(key)) {
        rows.set(key, create(item));
        container.append(rows.get(key).element); // rows never move: that would drop the focus
      }
      rows.get(key).update?.(item);
    }
  };
}
