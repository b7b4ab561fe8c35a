/** The visible text as one string, which stretch of it each element holds, and the elements that have names. */
type TextIndex = { text: string; pieces: TextPiece[]; named: TextSpan[]; labels: TextSpan[]; areas: Element[] };

/** One text node or gap: where it starts in the folded text, and how it was written. */
type TextPiece = { start: number; span: TextSpan | null; raw: string };

/** An element, with its stretch of the text and of the pieces. */
interface TextSpan {
  box: Box;
  role: string;
  control: boolean;
  outer: TextSpan | null;
  start: number;
  end: number;
  firstPiece: number;
  endPiece?: number;
}
