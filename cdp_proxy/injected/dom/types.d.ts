/** Any element, with the properties that only some kinds have. It may be a stand-in: see `unclobbered`. */
interface Dom
  extends
    Element,
    Partial<Omit<HTMLElement, keyof Element>>,
    Partial<Pick<HTMLInputElement, "alt" | "checked" | "indeterminate" | "list" | "multiple" | "readOnly" | "src">>,
    Partial<Pick<HTMLInputElement, "required" | "size" | "type" | "validationMessage">>,
    Partial<Pick<HTMLImageElement, "currentSrc" | "useMap">> {
  control?: HTMLElement | null;
  controls?: boolean;
  max?: string | number;
  open?: boolean;
}

type Point = { x: number; y: number };

/** What is known of one rendered element. */
interface Box {
  element: Element;
  dom: Dom; // the same element, for reading properties
  tag: string;
  style: CSSStyleDeclaration;
  display: string;
  parent: Box | null; // in the flat tree
  block: boolean; // starts a line of its own, as table cells and flex items do
  frame: boolean; // can hold another document
  shown: boolean; // a person can see it; when false, something inside it may still be shown
  concealed: boolean; // not shown only because it is transparent, clipped away or off the page
  transparent: boolean;
  clipper: Box | null; // the box, this one or an ancestor, that is clipped to nothing
  overflowClip: OverflowClip | null; // what its children are seen through
  outside: boolean; // lies beyond the clip that it is seen through
  scrolls: boolean; // a pane that can have scroll bars
}

/** The edge of a box that hides its overflow, or of the viewport (no `owner`). It is tested `depth` levels down. */
type OverflowClip = { owner: Box | null; rectangle: DOMRect; across: boolean; down: boolean; depth: number };

interface Visitor {
  /** Every rendered element, shown or not. Return false to skip its content and its `leave`. A frame has no content. */
  enter(box: Box): boolean | void;
  /** Text that a person can see, with its white space as in the source. */
  text(data: string, box: Box, node: Text): void;
  leave(box: Box): void;
}

type WalkCursor = { box: Box; next?: Node | null; listed: Node[] | null; legible?: boolean };

/** The daemon's `Runtime.addBinding`. */
declare function signalDaemon(message: string): void;

interface CSSStyleDeclaration {
  webkitTextSecurity: string;
}
