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
