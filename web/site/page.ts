// What the page does for the Rust program, which declares these in `src/page.rs`.

import { byId, make } from "./elements";

export function readLink(): string {
  // The program reads its link once, so another that is pasted over it needs a new start.
  addEventListener("hashchange", () => location.reload());
  return location.hash.slice(1);
}

let pendingLink: number | undefined;

export function writeLink(link: string): void {
  // Browsers refuse a change of address in every frame of a drag.
  clearTimeout(pendingLink);
  pendingLink = window.setTimeout(() => {
    history.replaceState(null, "", `#${link}`);
    byId("warning").hidden = true;
  }, 300);
}

export function warn(message: string): void {
  Object.assign(byId("warning"), { textContent: message, hidden: false });
}

export function download(name: string, text: string): void {
  make("a", { download: name, href: `data:application/octet-stream,${encodeURIComponent(text)}` }).click();
}
