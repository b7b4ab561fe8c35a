/** Any element that takes the focus, with the properties that only native fields have. */
type Field = HTMLElement & Partial<Pick<HTMLInputElement, "type" | "maxLength" | "selectionStart" | "selectionEnd">>;

type CommitMode = "leave" | "stay" | "leave and return if calm";

/** What it takes to recognise the element that a re-render puts in a field's place. */
type PastOfField = { field: Element; peers(): Iterable<Element>; before: Iterable<Element>; likeness: string };
