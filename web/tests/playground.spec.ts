// The playground's links and downloads.

import { readFile } from "node:fs/promises";
import { expect, type Download, type Page } from "@playwright/test";
import { expectPicture, fingersOf, frames, openDemo, pointIn, test } from "./visit";

async function downloadPresets(page: Page): Promise<Record<string, string>> {
  const files: Download[] = [];
  page.on("download", (file) => files.push(file));
  await page.keyboard.press("Enter");
  await expect.poll(() => files.length).toBe(3);
  const read = async (file: Download) => [file.suggestedFilename(), await readFile(await file.path(), "utf8")];
  return Object.fromEntries(await Promise.all(files.map(read)));
}

/** The middle of the first slider, which sets the rocks from 0 to 400, or a point past its end. */
const rocksSlider = (page: Page, across: number) => pointIn(page, "canvas", across / 1280, 25 / 720);

test.use({ viewport: { width: 800, height: 570 } });

test("sliders make a link, and the link makes the same presets", async ({ page }) => {
  await openDemo(page, "playground", "#blast-speed=900&bounce-up=0.35");
  const [from, to] = [await rocksSlider(page, 100), await rocksSlider(page, 300)];
  await page.mouse.move(from.x, from.y);
  await frames(page, 2);
  await page.mouse.down();
  await frames(page, 2);
  await page.mouse.move(to.x, to.y);
  await frames(page, 2);
  await page.mouse.up();
  await expect(page).toHaveURL(/#rocks=400&blast-speed=900&bounce-up=0.35$/);

  const presets = await downloadPresets(page);
  expect(presets["playground.rockfield.ron"]).toContain("Count(400)");
  expect(presets["playground.blast.ron"]).toContain("speed: 900");
  expect(presets["playground.blastable.ron"]).toContain("vertical: 0.35");
  await page.reload();
  await expectPicture(page);
  expect(await downloadPresets(page)).toEqual(presets);
});

test.describe(() => {
  test.use({ hasTouch: true });
  test("a finger drags a slider", async ({ page }) => {
    await openDemo(page, "playground");
    const fingers = await fingersOf(page);
    await fingers(await rocksSlider(page, 100));
    await fingers(await rocksSlider(page, 300));
    await fingers();
    await expect(page).toHaveURL(/#rocks=400$/);
  });
});

test("a bad link gets a message in plain text, and is left as it is", async ({ page }) => {
  const cases = [
    ["rocks=NaN", 'sets rocks to "NaN", which is not a number from 0 to 400'],
    ["chunks=1e9", 'sets chunks to "1e9"'],
    ["<b>bold</b>=1", "bold"],
    ["rocks=5&".repeat(50_000), "too long"],
  ];
  for (const [link, message] of cases) {
    await page.goto("about:blank");
    await page.goto(`play.html?demo=playground#${link}`);
    const [address, alert] = [page.url(), page.getByRole("alert")];
    await expect(alert).toContainText(message);
    await expect(alert.locator("*")).toHaveCount(0);
    await expectPicture(page);
    expect(page.url()).toBe(address);
  }
});
