// The front page: a card for each demo.

import { DEMOS } from "./demos";
import { byId, controlsOf, make } from "./elements";
import { ARCHIVE, installCommands } from "./install";

byId("install").textContent = installCommands(REPOSITORY);
if (!REPOSITORY) {
  const download = make("a", { href: ARCHIVE, download: "" }, "Download the source");
  byId("install").before(make("p", { id: "download" }, download, ", and unpack it beside your game's folder. Then, in your game:"));
}

for (const demo of DEMOS) {
  const src = new URL(`../../docs/images/examples/${demo.name}.webp`, import.meta.url).href;
  const picture = make("img", { src, alt: "", width: 640, height: 360 });
  const card = make(
    "article",
    {},
    make("a", { href: `play.html?demo=${demo.name}` }, picture, make("h3", {}, demo.title)),
    make("p", {}, demo.about),
    make("p", { className: "controls" }, ...controlsOf(demo)),
    make("a", { href: `source.html?demo=${demo.name}`, className: "to-source" }, "Source"),
  );
  byId(demo.isLarge ? "large" : "small").append(card);
}
