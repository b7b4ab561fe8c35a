// A form for any operation, built from the machine's OpenAPI document.

import { button, field, form } from "../common/actions.js";
import { h, keyedList, panel, setText } from "../common/dom.js";
import { titleOf } from "../common/labels.js";
import { replyView } from "./reply.js";

const FIRST_SHOWN = "fetch";

/** @param {{ paths: Record<string, Record<string, OpenApiOperation>> }} api @param {boolean} remote */
function operationsOf(api, remote) {
  return Object.entries(api.paths)
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, entry]) => ({ ...entry, path, method })))
    .filter((each) => each.tags[0] !== "daemon" && (each["x-remote"] || !remote));
}

/** @param {OpenApiParameter} parameter @param {Element} tabChoices */
function optionControl({ name, required, schema }, tabChoices) {
  const choices = schema.enum ?? (schema.type === "boolean" && ["true", "false"]);
  if (choices) {
    const unset = new Option(schema.default === undefined ? "" : `default (${schema.default})`, "");
    return h("select", { name, required }, unset, ...choices.map((choice) => new Option(choice)));
  }
  const input = h("input", { name, required, spellcheck: false, placeholder: schema.default ?? "" });
  if (name === "target") input.setAttribute("list", tabChoices.id);
  return input;
}

/** @param {OpenApiBody} body */
function bodyField({ content, required, description, "x-name": name = "body" }) {
  const keys = Object.keys(content["application/json"]?.schema.properties ?? {});
  const placeholder = keys.length ? `{${keys.map((key) => `"${key}": …`).join(", ")}}` : "";
  const control = h("textarea.code", { name: "body", rows: 2, required, placeholder, spellcheck: false });
  return field("text/plain" in content ? name : `${name} (JSON)`, control, description);
}

/** @param {Machine} machine */
export function operationPanel({ api, remote }) {
  /** @type {ReturnType<typeof operationsOf>} */
  let operations = [];
  let loadedFrom = "";
  /** @type {AbortController | null} */
  let running = null;
  const fieldsByName = new Map(); // kept, so that looking at another operation loses nothing typed
  const chooser = h("select", { name: "operation", "aria-label": "Operation", onchange: showChosen });
  const [description, slot] = [h("p.detail"), h("div")];
  const tabChoices = h("datalist", { id: "tab-choices" });
  const showTabChoices = keyedList(tabChoices, (tab) => tab.targetId, tabChoice);
  const reply = replyView();
  const stop = button("Stop", () => running?.abort());
  const element = form("operation-form", "Run", run, h("div.intro", chooser, description), slot, tabChoices);
  const chosen = () => operations.find((each) => each.operationId === chooser.value);
  element.lastElementChild?.append(stop);
  stop.hidden = true;

  /** @param {AgentTab} tab @returns {KeyedRow<AgentTab>} */
  function tabChoice({ targetId }) {
    const option = h("option", { value: targetId });
    return { element: option, update: (tab) => setText(option, titleOf(tab)) };
  }

  /** @param {OpenApiOperation} operation */
  function fieldsOf({ parameters, requestBody }) {
    const fields = (/** @type {boolean} */ required) =>
      parameters
        .filter((each) => each.required === required)
        .map((each) => field(each.name, optionControl(each, tabChoices), each.description));
    const options = h("details", h("summary", "Options"), h("div.fields", ...fields(false)));
    return h("div.stack", ...fields(true), requestBody && bodyField(requestBody), options);
  }

  function showChosen() {
    const operation = chosen();
    if (!operation) return;
    if (!fieldsByName.has(chooser.value)) fieldsByName.set(chooser.value, fieldsOf(operation));
    setText(description, operation.description.replaceAll("`", ""));
    slot.replaceChildren(fieldsByName.get(chooser.value));
  }

  async function run() {
    const operation = chosen();
    if (!operation) throw new Error("The operations have not loaded yet.");
    const { path, method, requestBody } = operation;
    const controls = /** @type {HTMLInputElement[]} */ ([...slot.querySelectorAll("[name]")]);
    const { body = "", ...options } = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
    const query = Object.entries(options)
      .map(([name, value]) => [name, value.trim()])
      .filter(([, value]) => value);
    running = new AbortController();
    stop.hidden = false;
    try {
      await reply.show(api.send(path, { method, query, body: requestBody && body, signal: running.signal }));
    } finally {
      stop.hidden = true;
    }
  }

  async function load() {
    operations = operationsOf(await api.get("/openapi.json"), remote);
    const before = chooser.value;
    const families = Map.groupBy(operations, (each) => each.tags[0]);
    chooser.replaceChildren(
      ...[...families].map(([label, members]) =>
        h("optgroup", { label }, ...members.map((each) => new Option(each.operationId))),
      ),
    );
    chooser.value = before;
    if (chosen()) return;
    chooser.value = FIRST_SHOWN;
    showChosen();
  }

  return {
    element: panel("operation", "Try an operation", element, reply.element),
    /** @param {MachineState} state */
    show(state) {
      showTabChoices(state.tabs);
      if (loadedFrom === state.instanceId) return;
      loadedFrom = state.instanceId;
      load().catch(() => (loadedFrom = ""));
    },
  };
}
