// The ARIA role of an element, for the roles that a snapshot tells apart.

const wordSet = (/** @type {string} */ words) => new Set(words.split(" "));
const roleTable = (/** @type {Record<string, string>} */ keysByRole) =>
  new Map(Object.entries(keysByRole).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])));

const VALUE_ROLES = wordSet("textbox searchbox combobox listbox slider spinbutton");
const CHECKABLE_ROLES = wordSet("checkbox radio switch menuitemcheckbox menuitemradio");
const COMMAND_ROLES = wordSet("button link menuitem option tab treeitem");
const LINK_ROLES = wordSet("doc-backlink doc-biblioref doc-glossref doc-noteref");
const STRUCTURE_ROLES = wordSet(
  "alert alertdialog application article banner cell columnheader complementary contentinfo dialog document " +
    "form grid gridcell group heading image img list listitem log main menu menubar meter navigation progressbar " +
    "radiogroup region row rowheader search separator status table tablist tabpanel toolbar tooltip tree treegrid",
);
const ROLES_BY_TAG = roleTable({
  heading: "h1 h2 h3 h4 h5 h6",
  button: "button",
  textbox: "textarea",
  dialog: "dialog",
  img: "img",
  main: "main",
  meter: "meter",
  status: "output",
  progressbar: "progress",
  row: "tr",
  cell: "td th",
});
const ROLES_BY_INPUT_TYPE = roleTable({
  button: "button file image reset submit",
  checkbox: "checkbox",
  radio: "radio",
  searchbox: "search",
  slider: "range",
  spinbutton: "number",
});

/** Takes an `unclobbered` element. "" when it has no role of interest. @param {Dom} dom */
export function roleOf(dom, tag = dom.localName) {
  const declared = dom.getAttribute("role")?.toLowerCase().split(/\s+/) ?? [];
  for (const role of declared) {
    if (LINK_ROLES.has(role)) return "link";
    if (isControlRole(role) || STRUCTURE_ROLES.has(role)) return role === "image" ? "img" : role;
  }
  const native = nativeRole(dom, tag);
  const stripped = declared.includes("none") || declared.includes("presentation");
  return stripped && !isControlRole(native) ? "" : native;
}

/** @param {Dom} dom @param {string} tag */
function nativeRole(dom, tag) {
  switch (tag) {
    case "a":
    case "area":
      return dom.hasAttribute("href") || dom.hasAttribute("xlink:href") ? "link" : "";
    case "input": {
      const role = ROLES_BY_INPUT_TYPE.get(dom.type ?? "") ?? "textbox";
      return dom.list && role !== "slider" ? "combobox" : role;
    }
    case "select":
      return dom.multiple || (dom.size ?? 0) > 1 ? "listbox" : "combobox";
    case "summary":
      return dom.parentNode instanceof HTMLDetailsElement ? "button" : "";
    case "audio":
    case "video":
      return dom.controls ? tag : "";
    default:
      return isEditingHost(dom, tag) ? "textbox" : (ROLES_BY_TAG.get(tag) ?? "");
  }
}

/** @param {Dom} dom @param {string} tag */
function isEditingHost(dom, tag) {
  const declared = dom.hasAttribute("contenteditable") || (tag === "body" && document.designMode === "on");
  return declared && dom.isContentEditable;
}

/** The links of an image's map, which are not rendered themselves. @param {Dom} image */
export function areasOf(image) {
  if (!image.useMap) return [];
  const root = /** @type {ParentNode} */ (image.getRootNode());
  return root.querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`);
}

/** @param {string} role */
export function isControlRole(role) {
  return isNamedByContent(role) || VALUE_ROLES.has(role) || role === "audio" || role === "video";
}

/** @param {string} role */
export function isNamedByContent(role) {
  return COMMAND_ROLES.has(role) || CHECKABLE_ROLES.has(role);
}

/** @param {string} role */
export function isValueRole(role) {
  return VALUE_ROLES.has(role);
}

/** @param {string} role */
export function isCheckableRole(role) {
  return CHECKABLE_ROLES.has(role);
}
