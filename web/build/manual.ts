// Gets the manual's pages ready for mdBook.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { ARCHIVE, installCommands } from "../site/install.ts";

const FOLDER = "pkg/manual";

/** The name of each `with_` builder in the plugins. */
export function builders(): Set<string> {
  const files = readdirSync("../crates", { recursive: true, encoding: "utf8" }).filter((path) => /^bevy_\w+\/src\/.*\.rs$/.test(path));
  const code = files.map((path) => readFileSync(`../crates/${path}`, "utf8")).join("\n");
  return new Set(code.match(/(?<=^ {4}pub (const )?fn )with_\w+|with_\w+(?= => )/gm));
}

/**
 * mdBook's search splits only at spaces, so it would miss the `campfire` of `ChunkEmitter::campfire()`. This adds each
 * name in a section's code as a hidden word, with its builder's name if it is a setting.
 */
function withKeywords(section: string, allBuilders: Set<string>): string {
  const code = section.match(/```[^]*?```|`[^`]+`/g)?.join(" ") ?? "";
  const settings = section.match(/^\| `[^|]*/gm)?.join(" ").match(/\w+/g) ?? [];
  const ownBuilders = settings.map((setting) => `with_${setting}`).filter((name) => allBuilders.has(name));
  const words = new Set([...(code.match(/[A-Za-z]\w{2,}/g) ?? []), ...ownBuilders]);
  return words.size === 0 ? section : `${section}\n<p hidden>${[...words].join(" ")}</p>\n\n`;
}

/** Gives each cell its column's heading, which `manual.css` shows where a table is too wide for its columns. */
function withLabels(table: string): string {
  const [head, rule, ...rows] = table.trimEnd().split("\n");
  const labels = head.split("|").map((heading) => heading.replace(/[`"<&]/g, "").trim());
  const labelled = (cell: string, column: number): string =>
    column > 1 && cell.trim() && !["", "meaning"].includes(labels[column]) ? ` <i data-label="${labels[column]}"></i>${cell}` : cell;
  return [head, rule, ...rows.map((row) => row.split("|").map(labelled).join("|")), ""].join("\n");
}

function withInstallLines(readme: string, repository: string | null): string {
  const first = repository ? "In your game's folder:" : `[Download the source](../${ARCHIVE}), and unpack it beside your game's folder. Then, in your game:`;
  const pattern = /(?<=^## Install\n\n)[^]*?```sh[^]*?```/m;
  if (!pattern.test(readme)) throw new Error("README.md has no commands under Install");
  return readme.replace(pattern, () => `${first}\n\n\`\`\`sh\n${installCommands(repository)}\n\`\`\``);
}

export function writeManual(repository: string | null): void {
  rmSync(FOLDER, { recursive: true, force: true });
  for (const part of ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"]) {
    cpSync(`../${part}`, `${FOLDER}/${part}`, { recursive: true });
  }
  const readme = readFileSync("../README.md", "utf8");
  // The contents are the README's table of pages.
  const contents = [...readme.matchAll(/^\| (\[[^\]]*\]\(([\w/]*\.md)\)) /gm)];
  writeFileSync(`${FOLDER}/SUMMARY.md`, ["[Rubble](README.md)", ...contents.map(([, link]) => `- ${link}`)].join("\n"));

  const allBuilders = builders();
  for (const path of ["README.md", ...contents.map((match) => match[2])]) {
    const site = path.startsWith("docs/") ? "../../" : "../";
    const original = path === "README.md" ? withInstallLines(readme, repository) : readFileSync(`../${path}`, "utf8");
    const page = original
      .split(/^(?=##+ )/m)
      .map((section) => withKeywords(section, allBuilders))
      .join("")
      .replace(/(^\|.*\n)+/gm, withLabels)
      .replace(/\]\((?:\.\.\/)?((?:crates|assets|examples)\/[^)]*)\)/g, `](${site}source.html?path=$1)`)
      .replaceAll("README.md", "index.md");
    const links = `<nav class="site"><a href="${site}index.html">Demos</a> <a href="${site}editor.html">Effect editor</a></nav>`;
    writeFileSync(`${FOLDER}/${path}`, `${links}\n\n${page}`);
  }
}
