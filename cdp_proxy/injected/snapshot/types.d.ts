interface SnapshotOptions {
  view: "full" | "controls" | "brief" | "edges";
  root_id: number;
  find_viewport: boolean;
  memory: "" | "snapshot" | "action";
  since: "" | "last" | "same";
}

interface SnapshotLine {
  kind: "text" | "heading" | "row" | "control" | "dialog" | "frame";
  text: string;
  element: Element;
  id: number; // for its ref, or 0
  role: string;
  name: string;
  alert: boolean;
  main: boolean;
  frameId?: string | null;
  under?: SnapshotLine; // the heading or row that a control is part of
  concealed?: boolean;
  modal?: boolean;
  unchanged?: boolean;
}

/** One for each open element. */
interface LineScope extends Record<"pointer" | "main" | "alert" | "preformatted" | "struck", boolean> {
  outer?: LineScope;
  said: string[] | null; // the text that a control's own line speaks for
  row: number[] | null; // the line at which each cell ends
  finish?: (() => void) | null;
}
