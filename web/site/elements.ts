// Building the pages. Text always goes in as text, never as HTML.

import { DEMOS, type Demo } from "./demos";

export const isTouchScreen = (): boolean => matchMedia("(pointer: coarse)").matches;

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

export const inputById = (id: string): HTMLInputElement => byId(id) as HTMLInputElement;

export function controlsOf(demo: Demo): HTMLElement[] {
  if (demo.controls.length === 0) return [make("span", {}, "It runs by itself")];
  const line = (control: string, does: string): HTMLElement => make("span", {}, make("kbd", {}, control), ` ${does}`);
  if (!isTouchScreen()) return demo.controls.map(({ keys, does }) => line(keys, does));
  // Buttons have their own labels.
  const unlabelled = demo.controls.filter(({ touch }) => touch === undefined || touch === "stick");
  return unlabelled.map(({ touch, does }) => line(touch ? "Stick" : "Tap", does));
}

/** A button that copies what `text` gives, and says whether it could. */
export function copyButton(label: string, text: () => string): HTMLButtonElement {
  const button = make("button", { type: "button" }, label);
  button.onclick = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      button.textContent = "The browser refused: select and copy";
    }
    setTimeout(() => (button.textContent = label), 2500);
  };
  return button;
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
