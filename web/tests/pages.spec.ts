// Every page opens, and says what is wrong if it cannot.

import { readdirSync, readFileSync } from "node:fs";
import { test as plainTest, expect } from "@playwright/test";
import { DEMOS } from "../site/demos";
import { expectPicture, find, frames, openDemo, test } from "./visit";

test("the gallery has a picture and the source of every example with a window", async ({ page }) => {
  const examples = readdirSync("../examples").map((file) => file.replace(".rs", ""));
  expect(DEMOS.map(({ name }) => name).sort()).toEqual(examples.filter((name) => !["headless", "playground"].includes(name)).sort());
  for (const { name, title } of DEMOS) {
    await page.goto("./");
    const card = page.locator("article", { has: page.locator(`a[href="play.html?demo=${name}"]`) });
    await expect(card.locator("img")).toHaveJSProperty("naturalWidth", 640);
    await card.getByRole("link", { name: "Source" }).click();
    await expect(page).toHaveTitle(title);
    await expect(page.locator("pre").first()).toContainText("fn main()");
  }
});

test("the front page says how to start, and every link of the manual leads somewhere", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator(".start")).toContainText(/cargo add[^]*Bevy 0\.19[^]*MIT/);
  await page.getByRole("link", { name: "Read the manual" }).click();
  await page.waitForURL(/manual/, { waitUntil: "networkidle" });
  const [pages, seen] = [[page.url()], new Set<string>()];
  for (const address of pages) {
    if (seen.size === seen.add(address).size) continue;
    if (/LICENSE/.test(address)) {
      expect((await page.request.get(address)).ok()).toBe(true);
      continue;
    }
    await page.goto(address);
    await expect(page.locator("main pre, main table, main p:not([role])").first()).toBeVisible();
    const links = await page.locator("main a").evaluateAll((all) => all.map((it) => (it as HTMLAnchorElement).href.split("#")[0]));
    pages.push(...links.filter((link) => link.startsWith(new URL(address).origin)));
  }
  expect(seen.size).toBeGreaterThan(readdirSync("../docs").length);
});

test("a demo's source has colours, its dependencies, and a button that copies only it", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("source.html?demo=three_d");
  await expect(page.locator(".tok-keyword").first()).toBeVisible();
  await expect(page.locator("pre").last()).toContainText(/bevy_goblyn_blast = .*"pbr", "presets"/);
  await page.getByRole("button", { name: "Copy" }).first().click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(readFileSync("../examples/three_d.rs", "utf8"));
  await page.goto("source.html?demo=three");
  await expect(page.getByRole("status")).toContainText("no source of that name");
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 720 } });
  for (const { name } of DEMOS) {
    test(`${name} fills the screen, with words for touch`, async ({ page }) => {
      await openDemo(page, name);
      await frames(page, 15);
      await expectPicture(page);
      expect((await page.locator("canvas").boundingBox())?.height).toBeGreaterThan(560);
      await expect(page.locator("#controls")).not.toContainText(/Click|Arrows|Enter|Space|Esc/);
    });
  }
});

test("holding Up in the ring is a smooth loop", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 400 });
  await openDemo(page, "asteroid_ring");
  await page.keyboard.down("ArrowUp");
  // The ring and the planet go out of sight, and come round again. A view that flips stays among the stars.
  const lit = async () => (await find(page, (red, green, blue) => red + green + blue > 200)).share;
  await expect.poll(lit, { intervals: [0] }).toBeLessThan(0.03);
  await expect.poll(lit, { intervals: [0] }).toBeGreaterThan(0.08);
});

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
