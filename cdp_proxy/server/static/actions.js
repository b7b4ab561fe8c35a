// What happens around a thing that the person asks for: no double runs, and no silent failure.

import { h } from "./dom.js";

const NOTICE_MS = 8000;

export function notify(text, tone = "plain") {
  const notice = h(`p.notice.${tone}`, text);
  document.getElementById("notices").append(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/** A busy control is not `disabled`, which would take the keyboard's focus from it. */
async function perform(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    notify(error.message, "bad");
  } finally {
    control.ariaBusy = null;
  }
}

export function button(label, work, look = "plain") {
  const element = h(`button.${look}`, { type: "button", onclick: () => perform(element, work) }, label);
  return element;
}

/** Enter submits it from a one-line field, Ctrl+Enter from any. */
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

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}
