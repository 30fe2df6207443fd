// Shows the files that a demo was built from.

import { byId, make, openDemo } from "./elements";

const SOURCES = import.meta.glob<string>("../../examples/**/*.rs", { query: "?raw", import: "default", eager: true });

const demo = openDemo("play.html");
const files = Object.entries(SOURCES)
  .map(([path, text]) => ({ path: path.replace("../../", ""), text }))
  .filter(({ path }) => path.split(/[/.]/)[1] === demo?.name)
  .sort((a, b) => Number(b.path.endsWith("/main.rs")) - Number(a.path.endsWith("/main.rs")));
for (const { path, text } of files) {
  byId("files").append(make("h2", {}, path), make("pre", {}, text));
}
