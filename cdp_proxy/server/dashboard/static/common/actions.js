// What happens around a thing that the person asks for: no double runs, and no silent failure.

import { byId, h } from "./dom.js";

const NOTICE_MS = 8000;

/** @param {string} text @param {Tone} tone */
export function notify(text, tone = "plain") {
  const notice = h(`p.notice.${tone}`, text);
  byId("notices").append(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/** Not `disabled` while busy, which would drop the focus. @param {Element} control @param {() => unknown} work */
async function perform(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    notify(/** @type {Error} */ (error).message, "bad");
  } finally {
    control.ariaBusy = null;
  }
}

/** @param {string} label @param {() => unknown} work @returns {HTMLButtonElement} */
export function button(label, work, variant = "plain") {
  const element = h(`button.${variant}`, { type: "button", onclick: () => perform(element, work) }, label);
  return element;
}

// Enter submits it from a one-line field, Ctrl+Enter from any.
/** @param {string} name @param {string} label @param {() => unknown} work @param {...Content} children */
export function form(name, label, work, ...children) {
  const submit = h("button.primary", label);
  const element = h(`form.${name}`, { autocomplete: "off" }, ...children, h("div.buttons", submit));
  element.onsubmit = (event) => {
    event.preventDefault();
    perform(submit, work);
  };
  element.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      element.requestSubmit();
    }
  };
  return element;
}

/** @param {Content} label @param {Element} control @param {string} [hint] */
export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}
