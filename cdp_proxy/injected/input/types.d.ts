/** A point that reaches an element and what is hit there, or else what covers the element, if anything does. */
type HitTest = { point: Point; hit: Element; cover?: never } | { point?: never; cover?: Element | null };

/** A point at which another control would take the click. */
type TakenPoint = { point: Point; hit: Element; control: Element; barred: boolean; harmless: boolean };

type Edges = Pick<DOMRect, "left" | "top" | "right" | "bottom">;
