// Finds the main content by taking away what is known not to be: a guess at the best block would lose the rest.

import { headingLevelOf, namesOfPart, partsWhere, textOfPart } from "./content_tree.js";

const NAVIGATION_ROLES = new Set(["navigation", "search", "menubar", "menu"]);
const MARGIN_ROLES = new Set(["banner", "contentinfo", "complementary"]);
const NOTICE_ROLES = new Set(["dialog", "alertdialog", "alert"]);
const CONTAINER_TAGS = new Set(["div", "ul", "ol", "section", "header", "footer", "aside", "td", "table", "form"]);
const LINK_BAR_NAME =
  /\b(nav|navbar|navigation|(top|sub|main)nav|menu|sidebar|breadcrumbs?|footer|header|masthead|topbar|share|sharing|social|related|pagination|pager|toc|skip)\b/;
const MARGIN_NAME = /(^| )((site|page|global|main)-?)?(footer|sidebar|masthead|navbar)( |$)/;
const ADVERT_NAME = /(^| )(ads?|advert|advertisement|adsbygoogle|ad-(slot|banner|container|wrapper))( |$)/;
const DISCUSSION_NAME = /\b(comments?|replies|reviews|answers|discussion|disqus)\b/;
const CONSENT_WORDS = /cookie|consent|gdpr/i;
const CONSENT_CONTEXT =
  /\b(us(es?|ing)\b|ac+e[pit]t?|agree|allow|reject|decline|got it|priva|polic|prefer|settings|partners|gdpr|akzept|zustimm|verwend|nutz|utili[sz]|gebruik)|cookies?-?(banner|notice|bar|consent|law)|[^\p{sc=Latin}\P{L}]/iu;
const PROSE = 200; // characters outside links from which a block is worth keeping wherever it stands

/** Marks what surrounds the main content as `omitted`. @param {Part} page */
export function omitSurroundings(page) {
  const mains = mainsOf(page);
  omitBoilerplate(page, { whole: page, inContent: false, beforeTitle: !page.mains && page.h1s > 0, page });
  const filled = mains.filter((main) => keptSize(main));
  if (!filled.length || page.role === "main") return;
  const needsTitle = !filled.some((main) => main.h1s);
  omitOutsideMain(page, needsTitle);
}

/** @param {Part} part @returns {Part[]} */
export function mainsOf(part) {
  return part.role === "main" ? [part] : part.children.flatMap((child) => (child.mains ? mainsOf(child) : []));
}

/** How much is left of a part: its characters, and one for each picture. @param {Part} part */
export function keptSize(part) {
  let size = part.chars + part.pictures;
  for (const child of part.children) {
    if (child.omitted) size -= child.chars + child.pictures;
    else if (child.blocks) size -= child.chars + child.pictures - keptSize(child);
  }
  return size;
}

/** @param {Part} part @param {PartContext} context */
function omitBoilerplate(part, context) {
  for (const child of part.children) {
    if (!child.tag) continue;
    if (child.tag === "h1") context.page.titleSeen = true;
    if (!child.mains && isBoilerplate(child, context)) child.omitted = true;
    else if (child.role === "main") omitBoilerplate(child, { ...context, whole: child, inContent: true });
    else if (child.role === "article") omitBoilerplate(child, { ...context, inContent: true });
    else if (child.blocks && child.tag !== "pre") omitBoilerplate(child, context);
  }
}

/** @param {Part} part @param {PartContext} context */
function isBoilerplate(part, { whole, inContent, beforeTitle, page }) {
  const { role, chars, linkChars } = part;
  if (part.tag === "a" && !inContent && part.box.dom.hash) return /^\s*(skip|jump) to /i.test(textOfPart(part));
  if (!role && !CONTAINER_TAGS.has(part.tag)) return false;
  if (!inContent && isConsentNotice(part)) return true;
  if (part.h1s && (inContent || part.h1s === page.h1s)) return false;
  const mostlyLinks = linkChars > 0.5 * chars;
  const minor = chars < 0.5 * whole.chars;
  if (NAVIGATION_ROLES.has(role)) return !inContent || minor;
  if (role === "complementary" && /\b(foot|end)?notes?\b/.test(namesOfPart(part))) return false;
  if (role === "complementary" && inContent) return mostlyLinks && minor && part.links > 2;
  if (MARGIN_ROLES.has(role) && !inContent && !isInSection(part)) return minor || mostlyLinks || chars < PROSE;
  if (!minor || role === "article" || (part.tag === "section" && partsWhere(part, headingLevelOf).length)) return false;
  if (beforeTitle && !inContent && !page.titleSeen && part.links > 2 && linkChars > 0.7 * chars) return true;
  const names = namesOfPart(part);
  if (inContent && /\b(ads?|menu)\b/.test(names) && isListing(part)) return false;
  if (ADVERT_NAME.test(names) && chars < 2 * PROSE && !partsWhere(part, headingLevelOf).length) return true;
  if (!inContent && MARGIN_NAME.test(names) && !isRepeated(part)) return true;
  return mostlyLinks && part.links > 1 && LINK_BAR_NAME.test(names) && !isRepeated(part) && !isByline(names);
}

// A restaurant's menu and classified ads give a price or the like beside links into the site itself.
/** @param {Part} part */
function isListing(part) {
  const links = partsWhere(part, ({ tag }) => tag === "a");
  if (part.frames || !links.every(({ box }) => box.dom.origin === location.origin)) return false;
  /** @param {Part | PartText} inner @returns {string} */
  const beside = (inner) =>
    typeof inner === "string" ? inner : inner.tag === "a" ? "" : inner.children.map(beside).join("");
  return (links.length ? /[\p{L}\p{N}]/u : /\d/).test(beside(part));
}

/** A header or footer inside a section, a quotation or an item of a list belongs to that. @param {Part} part */
function isInSection(part) {
  if (part.tag !== "header" && part.tag !== "footer") return false;
  for (let outer = part.parent; outer; outer = outer.parent) {
    if (/^(section|blockquote|figure|li|dialog)$/.test(outer.tag)) return true;
  }
  return isRepeated(part);
}

/** The header of each card in a feed is content; the site has only one. @param {Part} part */
function isRepeated(part) {
  for (let outer = part.parent, depth = 0; outer?.parent && depth < 2; outer = outer.parent, depth++) {
    const { dom } = outer.box;
    /** @param {Element | null} other */
    const isTwin = (other) => other?.localName === outer.tag && other.className === dom.className;
    const twinned = isTwin(dom.previousElementSibling) || isTwin(dom.nextElementSibling);
    if (twinned && dom.className && outer.chars > part.chars) return true;
  }
  return false;
}

/** @param {string} names */
function isByline(names) {
  return /\b(header|footer)\b/.test(names) && /\b(post|entry|article|comment|card|item|author|byline)\b/.test(names);
}

/** @param {Part} part */
function isConsentNotice(part) {
  if (part.chars > 5000 || part.h1s > 1) return false;
  const floats = part.role.endsWith("dialog") || /fixed|sticky/.test(part.box.style.position);
  if (!floats && !/\b(cookies?|consent)-?(banner|notice|bar|consent)\b/.test(namesOfPart(part))) return false;
  if (partsWhere(part, (inner) => inner.role === "article").length) return false;
  const words = `${namesOfPart(part)} ${textOfPart(part)}`;
  return CONSENT_WORDS.test(words) && CONSENT_CONTEXT.test(words) && (!part.h1s || part.role.endsWith("dialog"));
}

// Sites leave the title, further articles and the comments outside <main> often enough.
/** @param {Part} part @param {boolean} needsTitle */
function omitOutsideMain(part, needsTitle) {
  part.children = part.children.filter((child) => typeof child !== "string" || child.trim().length >= PROSE);
  for (const child of part.children) {
    if (!child.tag || child.omitted || child.role === "main") continue;
    if (child.mains) omitOutsideMain(child, needsTitle);
    else child.omitted = !belongsWithMain(child, needsTitle);
  }
}

/** @param {Part} part @param {boolean} needsTitle */
function belongsWithMain(part, needsTitle) {
  if ((needsTitle && part.h1s) || (part.chars - part.linkChars >= PROSE && keptSize(part) >= PROSE)) return true;
  const matters = (/** @type {Part} */ inner) =>
    inner.role === "article" || NOTICE_ROLES.has(inner.role) || DISCUSSION_NAME.test(namesOfPart(inner));
  return matters(part) || partsWhere(part, matters).length > 0;
}
