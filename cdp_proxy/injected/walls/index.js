// What the daemon asks of every new document, to tell a challenge from content.

export { inspectDocument } from "./inspection.js";
