import { statSync } from "node:fs";
import { defineConfig } from "vite";

export default defineConfig({
  root: "site",
  // Relative addresses, so that the site works from any folder.
  base: "./",
  appType: "mpa",
  publicDir: "../pkg/public",
  // A host that compresses the file does not say how long it will be when unpacked.
  define: { WASM_BYTES: statSync("pkg/demos_bg.wasm").size },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    // Bevy looks in `assets` for the games' files.
    assetsDir: "static",
    rolldownOptions: { input: ["site/index.html", "site/editor.html", "site/play.html", "site/source.html"] },
  },
});
