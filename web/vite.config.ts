import { statSync } from "node:fs";
import { defineConfig } from "vite";
import { writeManual } from "./build/manual.ts";
import { packSource, repository } from "./build/repository.ts";
import { ARCHIVE } from "./site/install.ts";

const address = repository();

function writeBundle(): void {
  writeManual(address);
  if (!address) packSource(`dist/${ARCHIVE}`);
}

export default defineConfig({
  root: "site",
  // Relative addresses, so that the site works from any folder.
  base: "./",
  appType: "mpa",
  publicDir: "../pkg/public",
  plugins: [{ name: "manual and source", writeBundle }],
  define: {
    // A host that compresses the file does not say how long it will be when unpacked.
    WASM_BYTES: statSync("pkg/demos_bg.wasm").size,
    REPOSITORY: JSON.stringify(address),
  },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    // Bevy looks in `assets` for the games' files.
    assetsDir: "static",
    rolldownOptions: { input: ["site/index.html", "site/editor.html", "site/play.html", "site/source.html"] },
  },
});
