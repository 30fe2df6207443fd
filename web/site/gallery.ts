// The front page: a card for each demo.

import { DEMOS } from "./demos";
import { byId, controlsOf, make } from "./elements";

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
