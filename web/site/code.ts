// Rust, in colours.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/rust";
import { make } from "./elements";

export function coloured(code: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  const add = (text: string, className: string): number => parts.push(className ? make("span", { className }, text) : text);
  highlightCode(code, parser.parse(code), classHighlighter, add, () => parts.push("\n"));
  return parts;
}

/** The lines of `Cargo.toml` for code that uses some of the plugins, with these features. */
export function dependencies(code: string, features: string[]): string {
  const line = (plugin: string): string => {
    const own = features.filter((feature) => feature !== "text" || plugin !== "bevy_rockfield").map((it) => `"${it}"`);
    return `${plugin} = { git = "<Rubble's repository>"${own.length ? `, features = [${own.join(", ")}]` : ""} }`;
  };
  const plugins = ["bevy_rockfield", "bevy_goblyn_blast"].filter((plugin) => code.includes(plugin));
  return ["[dependencies]", 'bevy = "0.19"', ...plugins.map(line)].join("\n");
}
