/** An element of the content tree. The numbers are totals of all that is in it. */
interface Part extends Record<"chars" | "linkChars" | "links" | "pictures" | "frames" | "h1s" | "mains", number> {
  box: Box & { dom: ContentDom };
  parent: Part; // above the root is a blank part, which has neither a parent nor an element
  tag: string;
  role: string;
  block: boolean;
  blocks: number;
  children: (Part | PartText)[];
  apart: boolean; // an item of a flex row that is written as one line
  omitted: boolean;
  link?: MarkdownLink; // on a heading: the link around its card
  titleSeen?: boolean; // on the root, while boilerplate is being omitted
}

/** A child that is text, and so answers `undefined` when it is asked what a part is asked. */
type PartText = string & { [Key in "tag" | "omitted" | "mains" | "blocks"]?: undefined };

type ContentDom = Partial<
  Pick<HTMLAnchorElement, "hash" | "origin"> &
    Pick<HTMLOListElement, "reversed" | "start"> &
    Pick<HTMLTableCellElement, "colSpan" | "rowSpan">
>;

/** `whole` is the page or the main region that a part's size is compared with. */
type PartContext = { page: Part; whole: Part; inContent: boolean; beforeTitle: boolean };

type MarkdownWriter = import("./writer.js").MarkdownWriter;
type MarkdownLink = { url: string };
type Marks = { link: MarkdownLink | null; struck: boolean; bold: boolean; italic: boolean; code: boolean };
type TextRun = { text: string; marks: Marks; written: boolean };
type Escaper = (piece: string) => string;
/** One that is `tight` follows the block before it with no empty line. */
type MarkdownBlock = { kind: string; text: string; tight: boolean };
