// Every setting, read from the manual's own tables.

import { make } from "../elements";
import type { File } from "./scene";

const PAGES = Object.values(import.meta.glob<string>("../../../docs/*.md", { query: "?raw", import: "default", eager: true }));
const BLOCKS = PAGES.flatMap((page) => page.split("\n\n"));

/** The tables about each file, by their first headings. */
const LOOK = ["`Look`", "`art`"];
const BLAST = ["`Blast`", "`Launch`"];
const VICTIM = ["`Blastable`", "`CutPattern`", "`HeldBy`", "`ChunkGrid`", ...LOOK];
const EMITTER = ["`ChunkEmitter`", "`EmitWhen`"];
const TABLES: Record<File, string[]> = {
  blastable: [...VICTIM, ...EMITTER, ...BLAST],
  blast: BLAST,
  emitter: [...EMITTER, ...VICTIM, ...BLAST],
  rockfield: ["`Rockfield`", "`amount` or `velocity`", "`Zone`", "`ZoneShape`", ...LOOK],
};

function inline(markdown: string): (Node | string)[] {
  const plain = markdown.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1");
  return plain.split("`").map((text, index) => (index % 2 ? make("code", {}, text) : text));
}

/** What a cell says, with its column's heading unless that goes without saying. */
function told(cell: string, heading: string): string[] {
  if (cell === "" || heading === "in Rust") return [];
  return [heading === "meaning" ? cell : `${heading}: ${cell}`];
}

const cellsOf = (line: string): string[] => line.split("|").slice(1, -1).map((cell) => cell.trim());

function entries(heading: string): HTMLElement[] {
  const table = BLOCKS.find((block) => block.startsWith(`| ${heading} |`));
  if (!table) throw new Error(`The manual has no table of ${heading}`);
  const [[, ...headings], , ...rows] = table.trim().split("\n").map(cellsOf);
  return rows.map(([name, ...cells]) => {
    // RON has round brackets where Rust has curly ones.
    const term = name.replace(" { ", "(").replace(" }", ")");
    const meaning = cells.flatMap((cell, index) => told(cell, headings[index])).join(" · ");
    return make("div", {}, make("dt", {}, ...inline(term)), make("dd", {}, ...inline(meaning)));
  });
}

/** The settings of `file` that `wanted` is a part of, with those whose names have it first. */
export function reference(file: File, wanted: string): HTMLElement[] {
  const has = (node: Node | null): boolean => !!node?.textContent?.toLowerCase().includes(wanted.trim().toLowerCase());
  // A search goes on to the other files' settings.
  const headings = new Set([...TABLES[file], ...(wanted.trim() ? Object.values(TABLES).flat() : [])]);
  return [...headings].flatMap(entries).filter(has).sort((a, b) => Number(has(b.firstChild)) - Number(has(a.firstChild)));
}
