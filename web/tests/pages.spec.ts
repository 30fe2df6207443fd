// Every page opens, and says what is wrong if it cannot.

import { readdirSync, readFileSync } from "node:fs";
import { test as plainTest, expect } from "@playwright/test";
import { DEMOS } from "../site/demos";
import { type Colour, expectPicture, find, frames, openDemo, test } from "./visit";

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

test("once the visitor has clicked, the victims of break_anything wait for them", async ({ page }) => {
  await page.setViewportSize({ width: 480, height: 320 });
  await openDemo(page, "break_anything");
  await page.mouse.click(240, 60);
  const picture = () => page.locator("canvas").screenshot();
  await expect(async () => {
    const before = await picture();
    for (let second = 0; second < 8; second++) {
      await page.waitForTimeout(1000);
      expect((await picture()).equals(before)).toBe(true);
    }
  }).toPass({ timeout: 60_000 });

  const isRobot: Colour = (red, _, blue) => blue > 200 && red < 150;
  const left = { x: 0, y: 40, width: 160, height: 240 };
  const whole = await find(page, isRobot, left);
  await page.mouse.click(whole.box.x + whole.box.width / 2, whole.box.y + whole.box.height / 2);
  await expect.poll(async () => (await find(page, isRobot, left)).share).toBeLessThan(whole.share / 2);
});

test("far from the belt, an arrow points back to it", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 480 });
  await openDemo(page, "belt");
  const arrow = () => find(page, (red, green, blue) => red === 0x50 && green === 0xff && blue === 0x70);
  expect((await arrow()).share).toBe(0);
  await page.keyboard.down("ArrowRight");
  await expect.poll(async () => (await arrow()).share).toBeGreaterThan(0);
  await page.keyboard.up("ArrowRight");
  await expect.poll(async () => (await arrow()).across).toBeLessThan(0.4);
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
