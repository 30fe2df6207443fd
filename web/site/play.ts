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
  // The canvas would swallow the browser's own shortcuts, such as Tab, F5 and Ctrl+L.
  const spare = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || /^(Tab|F\d+)$/.test(event.key)) event.stopPropagation();
  };
  addEventListener("keydown", spare, { capture: true });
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
