// Downloads the program and runs one demo.

import start, { runDemo } from "../pkg/demos";
import wasmUrl from "../pkg/demos_bg.wasm?url";
import type { Demo } from "./demos";
import { byId, controlsOf, openDemo } from "./elements";
import { addTouchControls } from "./touch";

declare const WASM_BYTES: number;

function stop(message: string): void {
  byId("message").textContent = message;
  byId("progress").hidden = true;
  byId("status").hidden = false;
}

function showProgress(loaded: number): void {
  const share = Math.min(loaded / WASM_BYTES, 1);
  byId("progress").setAttribute("value", String(share));
  byId("message").textContent = share < 1 ? `Loading… ${Math.floor(100 * share)}%` : "Starting…";
}

async function fetchProgram(): Promise<Response> {
  const response = await fetch(wasmUrl);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, output): void {
      showProgress((loaded += bytes.length));
      output.enqueue(bytes);
    },
  });
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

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
  if (!document.createElement("canvas").getContext("webgl2")) {
    return stop("This demo needs WebGL2, which this browser lacks or has switched off.");
  }
  new MutationObserver((_, observer) => {
    const canvas = document.querySelector("canvas");
    if (!canvas) return;
    observer.disconnect();
    adopt(canvas, demo);
  }).observe(document.body, { childList: true });
  addEventListener("error", () => stop("The demo has crashed. The browser's console says why."));
  await start({ module_or_path: await fetchProgram() });
  runDemo(demo.name);
}

const demo = openDemo("source.html");
if (demo) play(demo).catch((error: Error) => stop(`The demo could not start: ${error.message}.`));
else stop("There is no demo of that name. The front page lists them all.");
