// Every setting, read from the manual's own tables.

import { make } from "../elements";
import type { File } from "./scene";

const PAGES = import.meta.glob<string>("../../../docs/*.md", { query: "?raw", import: "default", eager: true });

/** The tables about each file: a page, and the first heading of a table on it. */
const LOOKS: [string, string][] = [["looks", "builder"], ["presets", "setting"]];
const TABLES: Record<File, [string, string][]> = {
  blastable: [["blasts", "`Blastable`"], ["looks", "`ChunkGrid`"], ...LOOKS, ["emitters", "`ChunkEmitter`"]],
  blast: [["blasts", "`Blast`"], ["blasts", "`Launch`"]],
  emitter: [["emitters", "`ChunkEmitter`"], ["blasts", "`Blastable`"], ...LOOKS],
  rockfield: [["rockfield", "setting"], ["places", "setting"], ["places", "`ZoneShape`"], ...LOOKS],
};

function inline(markdown: string): (Node | string)[] {
  const plain = markdown.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1");
  return plain.split("`").map((text, index) => (index % 2 ? make("code", {}, text) : text));
}

function entries([page, heading]: [string, string]): HTMLElement[] {
  const table = PAGES[`../../../docs/${page}.md`].split("\n\n").find((block) => block.startsWith(`| ${heading} |`));
  if (!table) throw new Error(`${page}.md has no table of ${heading}`);
  const [headings, , ...rows] = table.trim().split("\n").map((line) => line.split("|").slice(1, -1).map((cell) => cell.trim()));
  return rows.map(([name, ...cells]) => {
    const told = cells.map((cell, index) => cell && (/^(meaning|effect)$/.test(headings[index + 1]) ? cell : `${headings[index + 1]}: ${cell}`));
    // A preset has a builder's name without its `with_`.
    const own = page === "looks" ? name.replace(/with_(\w+)\(.*?\)/, "$1") : name;
    return make("div", {}, make("dt", {}, ...inline(own)), make("dd", {}, ...inline(told.filter(Boolean).join(" · "))));
  });
}

/** The settings of `file` that `wanted` is a part of, with those whose names have it first. */
export function reference(file: File, wanted: string): HTMLElement[] {
  const has = (node: Node | null): boolean => !!node?.textContent?.toLowerCase().includes(wanted.trim().toLowerCase());
  return TABLES[file].flatMap(entries).filter(has).sort((a, b) => Number(has(b.firstChild)) - Number(has(a.firstChild)));
}
