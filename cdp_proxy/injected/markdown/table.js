// Tables of data become pipe tables; tables that only lay a page out are told from them.

import { headingLevelOf, partsWhere } from "./content_tree.js";

const TABLE_ROLES = new Set(["table", "grid", "treegrid"]);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const LONGEST_REPEATED_CELL = 200;

/** The rows of a table of data, each a list of cells; null for anything else. @param {Part} table */
export function dataRowsOf(table) {
  if (!TABLE_ROLES.has(table.role)) return null;
  const rows = partsWhere(table, (part) => part.role === "row" || part.tag === "tr")
    .map((row) => partsWhere(row, (part) => CELL_ROLES.has(part.role) || part.tag === "td" || part.tag === "th"))
    .filter((cells) => cells.length);
  const cells = rows.flat();
  const outside = cells.reduce((left, cell) => left - cell.chars, table.chars - (captionOf(table)?.chars ?? 0));
  if (outside > 0 || !rows.some((row) => row.length > 1 || isHeaderCell(row[0]))) return null;
  /** @param {(part: Part) => unknown} test */
  const holds = (test) => cells.some((cell) => cell.blocks && partsWhere(cell, test).length);
  if (table.frames) return null;
  if (cells.some(isHeaderCell)) return holds((part) => part.h1s) ? null : rows;
  if (rows.length < 2 || cells.some((cell) => cell.chars > 600)) return null;
  return holds((part) => part.tag === "table" || part.tag === "pre" || headingLevelOf(part)) ? null : rows;
}

/** @param {Part} table */
export function captionOf(table) {
  return /** @type {Part | undefined} */ (table.children.find((child) => child.tag === "caption"));
}

/** @param {Part} cell */
function isHeaderCell(cell) {
  return cell.role === "columnheader" || cell.parent.parent.tag === "thead";
}

/** @param {Part} cell */
function isAllBold(cell) {
  return partsWhere(cell, ({ tag }) => tag === "b" || tag === "strong")[0]?.chars === cell.chars;
}

/** `writeCell` gives Markdown on one line. @param {Part[][]} rows @param {(cell: Part) => string} writeCell */
export function writeTable(rows, writeCell) {
  const grid = layOutCells(rows, (cell) => writeCell(cell).replaceAll("|", "\\|"));
  const used = new Set();
  for (const texts of grid) texts.forEach((text, column) => text && used.add(column));
  if (!used.size) return "";
  const columns = [...used].sort((a, b) => a - b);
  const line = (/** @type {string[]} */ texts) => `| ${columns.map((column) => texts[column] ?? "").join(" | ")} |`;
  const hasHeader = rows[0].every((cell) => isHeaderCell(cell) || !cell.chars || isAllBold(cell));
  const header = line((hasHeader && grid.shift()) || []);
  const body = grid.filter((texts) => texts.some(Boolean)).map(line);
  return [header, `|${" --- |".repeat(columns.length)}`, ...body].join("\n");
}

// A cell that spans rows is repeated in each, so that every row can be read alone.
/** @param {Part[][]} rows @param {(cell: Part) => string} writeCell */
function layOutCells(rows, writeCell) {
  const grid = rows.map(() => /** @type {string[]} */ ([]));
  rows.forEach((cells, row) => {
    let column = 0;
    for (const cell of cells) {
      while (grid[row][column] !== undefined) column++;
      const { colSpan = 1, rowSpan = 1 } = cell.box.dom;
      const text = writeCell(cell);
      const group = cell.parent.parent;
      for (let down = row; down < row + (rowSpan || Infinity) && rows[down]?.[0].parent.parent === group; down++) {
        for (let across = 1; across < colSpan; across++) grid[down][column + across] = "";
        grid[down][column] = down === row || text.length <= LONGEST_REPEATED_CELL ? text : "";
      }
      column += colSpan;
    }
  });
  return grid;
}
