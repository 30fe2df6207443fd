// Building the pages. Text always goes in as text, never as HTML.

import { DEMOS, type Demo } from "./demos";

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

export function controlsOf(demo: Demo): HTMLElement[] {
  if (demo.controls.length === 0) return [make("span", {}, "It runs by itself")];
  return demo.controls.map(({ keys, does }) => make("span", {}, make("kbd", {}, keys), ` ${does}`));
}

/** Finds the demo that the address names, and fills in the header, whose link leads to `otherPage`. */
export function openDemo(otherPage: string): Demo | undefined {
  const name = new URLSearchParams(location.search).get("demo");
  const demo = DEMOS.find((demo) => demo.name === name);
  document.title = byId("title").textContent = demo?.title ?? "No such demo";
  if (demo) byId("other").setAttribute("href", `${otherPage}?demo=${demo.name}`);
  byId("other").hidden = !demo;
  return demo;
}
