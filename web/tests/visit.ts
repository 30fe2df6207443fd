// What every test of the site shares.

import { test as base, expect, type Page } from "@playwright/test";
import { PNG } from "pngjs";

/** `log` has the console's lines. A test fails if any is an error, or if a request fails. */
export const test = base.extend<{ log: string[] }>({
  log: [
    async ({ page }, use) => {
      const [log, problems]: string[][] = [[], []];
      page.on("console", (line) => {
        log.push(line.text());
        // Bevy logs every level with `console.log`, and Chromium logs WebGL's errors as warnings.
        if (line.type() === "error" || /ERROR|GL_INVALID|INVALID_/.test(line.text())) problems.push(line.text());
      });
      page.on("pageerror", (error) => problems.push(error.message));
      // Leaving a page aborts what it was still loading.
      page.on("requestfailed", (it) => it.failure()?.errorText !== "net::ERR_ABORTED" && problems.push(`${it.url()} failed`));
      page.on("response", (it) => it.status() >= 400 && problems.push(`${it.url()} gave ${it.status()}`));
      await use(log);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

/** Whether the canvas has many colours, and more than a line of text on its background. */
export async function showsPicture(page: Page): Promise<boolean> {
  const clip = await page.locator("canvas").boundingBox();
  if (!clip || (await page.locator("#status").isVisible())) return false;
  const { data } = PNG.sync.read(await page.screenshot({ clip, path: test.info().outputPath("canvas.png") }));
  const counts = new Map<number, number>();
  for (let at = 0; at < data.length; at += 4) {
    counts.set(data.readUInt32LE(at), (counts.get(data.readUInt32LE(at)) ?? 0) + 1);
  }
  const commonest = [...counts.values()].reduce((a, b) => Math.max(a, b));
  return counts.size > 20 && commonest < 0.98 * (data.length / 4);
}

export async function expectPicture(page: Page): Promise<void> {
  await expect.poll(() => showsPicture(page), { message: "a picture" }).toBe(true);
}

export async function openDemo(page: Page, name: string): Promise<void> {
  await page.goto(`play.html?demo=${name}`);
  await expectPicture(page);
}

/** Waits until the demo has drawn this many more frames. */
export async function frames(page: Page, count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** The point at these shares of an element's width and height. */
export async function pointIn(page: Page, selector: string, across = 0.5, down = 0.5) {
  const box = await page.locator(selector).boundingBox();
  if (!box) throw new Error(`${selector} is not showing`);
  return { x: box.x + across * box.width, y: box.y + down * box.height };
}

/** Puts real fingers down at `points`, moves those that are down, or lifts them all if there are none. */
export async function fingersOf(page: Page) {
  const session = await page.context().newCDPSession(page);
  let down = 0;
  return async (...points: { x: number; y: number }[]) => {
    const type = points.length === 0 ? "touchEnd" : points.length > down ? "touchStart" : "touchMove";
    down = points.length;
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((at, id) => ({ ...at, id })) });
    await frames(page, 3);
  };
}

export type Colour = (red: number, green: number, blue: number) => boolean;

export type Box = Record<"x" | "y" | "width" | "height", number>;

export const overlap = (a: Box, b: Box) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * The share of the canvas, or of a `part` of the page, that has such a colour; the middle of that, as shares of its
 * width and height; and the box around it, on the page.
 */
export async function find(page: Page, isWanted: Colour, part?: Box) {
  const clip = part ?? ((await page.locator("canvas").boundingBox()) as Box);
  const { data, width, height } = PNG.sync.read(await page.screenshot({ clip, scale: "css" }));
  const xs: number[] = [];
  const ys: number[] = [];
  for (let at = 0; at < width * height; at++) {
    if (!isWanted(data[4 * at], data[4 * at + 1], data[4 * at + 2])) continue;
    xs.push(at % width);
    ys.push(Math.floor(at / width));
  }
  const mean = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0) / numbers.length;
  const left = xs.reduce((a, b) => Math.min(a, b), width);
  const right = xs.reduce((a, b) => Math.max(a, b), 0);
  const box = { x: clip.x + left, y: clip.y + ys[0], width: right - left, height: ys[ys.length - 1] - ys[0] };
  return { share: xs.length / (width * height), across: mean(xs) / width, down: mean(ys) / height, box };
}
