// Whether a page is still a shell that waits for its content.

import { namesOfPart, partsWhere } from "./content_tree.js";
import { keptSize, mainsOf } from "./main_content.js";
import { hasArea } from "../dom/visibility.js";

const LOADING_WORDS =
  /^(loading|please wait|fetching|initiali[sz]ing|redirecting|chargement|cargando|carregando|caricamento|wird geladen|lädt|laden|загрузка|正在加载|加载中|載入中|読み込み中|로딩 ?중)(.{0,30}(\.\.\.|…)|[.!]?)$/i;
const LOADING_NAME = /\b(spinner|skeleton|shimmer|preloader|animate-(spin|pulse))\b|(^| )(is-)?(loading|loader)( |$)/;
const SKELETON_TEXT = 50;
const SHELL_TEXT = 300; // a title and some labels; with more than this, a spinner is for something else

/** `page` is a content tree whose surroundings have been omitted. @param {Part} page */
export function isShell(page) {
  const mains = mainsOf(page);
  const regions = mains.length ? mains : [page];
  if (regions.every((region) => region.box.dom.ariaBusy === "true")) return true;
  if (document.querySelector("[aria-busy=true]") && regions.some((part) => partsWhere(part, isSkeleton).length))
    return true;
  const size = regions.reduce((sum, region) => sum + keptSize(region), 0);
  if (size === 0) return keptSize(page) < SHELL_TEXT;
  return size < SHELL_TEXT && regions.some((part) => isPlaceholder(part) || partsWhere(part, isPlaceholder).length);
}

/** A block that says it is being filled, and has little in it so far. @param {Part} part */
function isSkeleton({ box, block, chars, tag }) {
  return block && chars < SKELETON_TEXT && tag !== "button" && box.shown && box.dom.ariaBusy === "true" && hasArea(box);
}

/** @param {Part} part */
function isPlaceholder(part) {
  const { dom, shown } = part.box;
  if (!shown) return false;
  if (dom.ariaBusy === "true" || (!part.chars && LOADING_NAME.test(namesOfPart(part)))) return true;
  if (part.tag === "progress") return /** @type {HTMLProgressElement} */ (dom).position < 0;
  if (dom.role === "progressbar") return dom.ariaValueNow === null;
  return part.children.some((child) => typeof child === "string" && LOADING_WORDS.test(child.trim()));
}
