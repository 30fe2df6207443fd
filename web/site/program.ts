// Downloads the WebAssembly program, and says how that goes.

import start from "../pkg/demos";
import wasmUrl from "../pkg/demos_bg.wasm?url";
import { byId } from "./elements";

export function stop(message: string): void {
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

export async function loadProgram(): Promise<void> {
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error("it needs WebGL2, which this browser lacks or has switched off");
  }
  await start({ module_or_path: await fetchProgram() });
}
