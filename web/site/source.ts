// Shows the files that a demo was built from, or those under a path that the manual links to.

import { coloured } from "./code";
import { byId, copyButton, make, openDemo } from "./elements";
import { dependencies } from "./install";

const SOURCES = import.meta.glob<string>(
  ["../../examples/**/*.rs", "../../crates/integration/src/*.rs", "../../crates/*/presets/*.ron", "../../assets/presets/**/*.ron"],
  { query: "?raw", import: "default", eager: true },
);

function show(name: string, text: string, parts: (Node | string)[]): void {
  const heading = make("div", { className: "file" }, make("h2", {}, name), copyButton("Copy", () => text));
  byId("files").append(heading, make("pre", {}, ...parts));
}

const demo = openDemo("play.html");
const wanted = demo ? `examples/${demo.name}` : new URLSearchParams(location.search).get("path");
const files = Object.entries(SOURCES)
  .map(([path, text]) => ({ path: path.replace("../../", ""), text }))
  .filter(({ path }) => path === wanted || path === `${wanted}.rs` || path.startsWith(`${wanted}/`))
  .sort((a, b) => Number(b.path.endsWith("/main.rs")) - Number(a.path.endsWith("/main.rs")));

if (files.length === 0) {
  byId("files").append(make("p", { role: "status" }, "There is no source of that name. The front page lists every demo."));
} else if (!demo) {
  document.title = byId("title").textContent = "Source";
} else if (files.length > 1) {
  byId("files").append(make("p", {}, "This game uses the repository's art and its ", make("code", {}, "rubble_demo_shell"), " crate, so run it from a clone."));
}
for (const { path, text } of files) show(path, text, coloured(text));
if (demo && files.length === 1) {
  const manifest = dependencies(REPOSITORY, files[0].text, demo.features ?? []);
  show("Cargo.toml", manifest, [manifest]);
}
