// Runs one demo.

import { runDemo } from "../pkg/demos";
import type { Demo } from "./demos";
import { byId, controlsOf, isTouchScreen, openDemo } from "./elements";
import { loadProgram, stop } from "./program";
import { addTouchControls } from "./touch";

function adopt(canvas: HTMLCanvasElement, demo: Demo): void {
  byId("status").hidden = true;
  addTouchControls(canvas, demo.controls);
  canvas.focus();
  addEventListener("click", () => canvas.focus());
  canvas.addEventListener("webglcontextlost", () => stop("The browser has stopped this demo's graphics. Reload to go on."));
  spareShortcuts(demo.controls.some(({ does }) => does === "pause"));
}

/**
 * The canvas would swallow the browser's own shortcuts, such as Tab, F5 and Ctrl+L. A game that `pauses` gets the
 * first Tab, so that the keys which its banner then names still reach it. A second Tab leaves it.
 */
function spareShortcuts(pauses: boolean): void {
  let wasTab = false;
  const spare = (event: KeyboardEvent): void => {
    if (event.key === "Shift") return;
    const leaves = event.key === "Tab" && (wasTab || !pauses);
    wasTab = event.key === "Tab";
    if (leaves || event.ctrlKey || event.metaKey || event.altKey || /^F\d+$/.test(event.key)) event.stopPropagation();
  };
  addEventListener("keydown", spare, { capture: true });
  addEventListener("pointerdown", () => (wasTab = false));
}

async function play(demo: Demo): Promise<void> {
  byId("controls").append(...controlsOf(demo));
  new MutationObserver((_, observer) => {
    const canvas = document.querySelector("canvas");
    if (!canvas) return;
    observer.disconnect();
    adopt(canvas, demo);
  }).observe(document.body, { childList: true });
  addEventListener("error", () => stop("The demo has crashed. The browser's console says why."));
  await loadProgram();
  runDemo(demo.name, isTouchScreen());
}

const demo = openDemo("source.html");
if (demo) play(demo).catch((error: Error) => stop(`The demo could not start: ${error.message}.`));
else stop("There is no demo of that name. The front page lists them all.");
