import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const FOLDER = "/some/folder/";
const baseURL = `http://127.0.0.1:4179${FOLDER}`;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  // Drawing in software is slow.
  timeout: 240_000,
  expect: { timeout: 120_000 },
  webServer: { command: `vite preview --host 127.0.0.1 --port 4179 --strictPort --base ${FOLDER}`, url: baseURL },
  use: {
    baseURL,
    viewport: { width: 854, height: 570 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
      args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    },
  },
});
