// What the preview tells the page. `src/editor/page.rs` declares these.

import { notify } from "./notices";

/** The page puts its own functions here. */
export const listeners: {
  artIsReady?: (size: number, scene: number) => void;
  artHasFailed?: (cause: string) => void;
  count?: (chunks: number, rocks: number) => void;
  previewHasCrashed?: () => void;
} = {};

const warnings = new Set<string>();

export function warn(message: string): void {
  notify("preview", [...warnings.add(message)].join("\n"));
}

export function sceneHasStarted(): void {
  warnings.clear();
  notify("preview", "");
}

export const artIsReady = (size: number, scene: number): void => listeners.artIsReady?.(size, scene);
export const artHasFailed = (cause: string): void => listeners.artHasFailed?.(cause);
export const count = (chunks: number, rocks: number): void => listeners.count?.(chunks, rocks);
export const previewHasCrashed = (): void => listeners.previewHasCrashed?.();
