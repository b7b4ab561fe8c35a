// The page as Markdown.

export { identifyDocument, readDocument, readElement } from "./read.js";
