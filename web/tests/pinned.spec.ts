// With `libm`, the pinned scenes give the same bits in WebAssembly as they do natively.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { checkPinnedScenes, initSync } from "../pkg/demos.js";

test("the pinned scenes have their native hashes", () => {
  initSync({ module: readFileSync("pkg/demos_bg.wasm") });
  expect(checkPinnedScenes).not.toThrow();
});
