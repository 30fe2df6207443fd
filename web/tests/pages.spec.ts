// Every page opens, and says what is wrong if it cannot.

import { readdirSync } from "node:fs";
import { test as plainTest, expect } from "@playwright/test";
import { DEMOS } from "../site/demos";
import { expectPicture, frames, openDemo, test } from "./visit";

test("the gallery has a picture and the source of every example with a window", async ({ page }) => {
  const examples = readdirSync("../examples").map((file) => file.replace(".rs", ""));
  expect(DEMOS.map(({ name }) => name).sort()).toEqual(examples.filter((name) => name !== "headless").sort());
  for (const { name, title } of DEMOS) {
    await page.goto("./");
    const card = page.locator("article", { has: page.locator(`a[href="play.html?demo=${name}"]`) });
    await expect(card.locator("img")).toHaveJSProperty("naturalWidth", 640);
    await card.getByRole("link", { name: "Source" }).click();
    await expect(page).toHaveTitle(title);
    await expect(page.locator("pre").first()).toContainText("fn main()");
  }
});

// The large ones have tests of their own.
for (const { name } of DEMOS.filter((demo) => !demo.isLarge)) {
  test(`${name} draws`, async ({ page }) => {
    await openDemo(page, name);
    await frames(page, 15);
    await expectPicture(page);
  });
}

test("a demo shows its progress, and then fits any window", async ({ page }) => {
  await page.addInitScript(() => {
    const report = () => console.log(document.getElementById("message")?.textContent);
    addEventListener("DOMContentLoaded", () =>
      new MutationObserver(report).observe(document.getElementById("message") as Node, { childList: true }),
    );
  });
  const progress = page.waitForEvent("console", (line) => /^Loading… \d\d%/.test(line.text()));
  await openDemo(page, "rockfield");
  await progress;
  const canvas = page.locator("canvas");
  for (const [width, height] of [[1000, 600], [360, 700], [700, 340]]) {
    await page.setViewportSize({ width, height });
    await expect(canvas).toHaveJSProperty("width", width);
    await expect(canvas).toBeInViewport({ ratio: 0.999 });
    await expectPicture(page);
  }
});

test("a browser with no WebGL2 is told so", async ({ page }) => {
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto("play.html?demo=rockdodger");
  await expect(page.getByRole("status")).toContainText("needs WebGL2");
});

test("an unknown demo gets a message", async ({ page }) => {
  await page.goto("play.html?demo=<img src=x>");
  await expect(page.getByRole("status")).toContainText("no demo of that name");
});

plainTest("a failed download gets a message", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto("play.html?demo=blast");
  await expect(page.getByRole("status")).toContainText("could not start: the server answered 404");
});
