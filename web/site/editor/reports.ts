// What the preview tells the page. `src/editor/page.rs` declares these.

import { byId } from "../elements";

export function warn(message: string): void {
  Object.assign(byId("warning"), { textContent: message, hidden: false });
}

/** The art that is loading, which one of the next two settles. */
export const awaited: { resolve?: (size: number) => void; reject?: (error: Error) => void } = {};

export function artIsReady(size: number): void {
  awaited.resolve?.(size);
}

export function artHasFailed(cause: string): void {
  awaited.reject?.(new Error(`is damaged, or of a sort that Bevy does not read: ${cause}`));
}

export function count(chunks: number, rocks: number): void {
  byId("counts").textContent = `${rocks ? `${rocks} rocks, ` : ""}${chunks} chunks`;
}
