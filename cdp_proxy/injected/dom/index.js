// The rendered page: its elements, their boxes and what a person can see. Every other subject builds on this.

export { elementOf, listFrames, registerFrame } from "./elements.js";
export { hadInputAfter, hasPainted, pageActivity, runsScripts, timerCount, watchForChange } from "./page_activity.js";
