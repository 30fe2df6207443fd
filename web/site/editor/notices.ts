// The warnings over the preview. Each topic's stays until that topic has another, or none.

import { byId } from "../elements";

/** `action` is about the last thing that the visitor did, such as a drop that failed. */
type Topic = "action" | "victim" | "preview";

const notices = new Map<Topic, string>();

export function notify(topic: Topic, message: string): void {
  notices.set(topic, message);
  const warning = byId("warning");
  warning.textContent = [...notices.values()].filter(Boolean).join("\n");
  warning.hidden = warning.textContent === "";
}
