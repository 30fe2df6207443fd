// Both games can be played far enough to score, with keys and with fingers.

import { test as plainTest, expect, type Page } from "@playwright/test";
import { expectPicture, find, fingersOf, frames, openDemo, pointIn, test } from "./visit";

interface Player {
  start(): Promise<void>;
  move(): Promise<void>;
  pause(): Promise<void>;
}

/** The games log each change of screen, with the score. */
async function playAndScore(page: Page, log: string[], game: string, player: Player) {
  const screen = () => log.findLast((line) => / points/.test(line)) ?? "";
  await openDemo(page, game);
  await expect.poll(screen).toContain("Title");
  await expect(async () => {
    if (/Title|Over/.test(screen())) await player.start();
    if (/Paused/.test(screen())) await player.pause();
    await frames(page, 2);
    expect(screen()).toContain("Playing");
    await player.move();
    if (/Playing/.test(screen())) await player.pause();
    await frames(page, 2);
    expect(screen()).toMatch(/(Paused|Over), with [1-9]/);
  }).toPass({ timeout: 150_000 });
  await expectPicture(page);
}

for (const [game, key] of [["rockdodger", "ArrowRight"], ["goblyn_stomp", "Space"]]) {
  test(`${game} with keys`, async ({ page, log }) => {
    await playAndScore(page, log, game, {
      start: () => page.keyboard.press("Enter"),
      move: () => page.keyboard.press(key, { delay: 4000 }),
      pause: () => page.keyboard.press("Escape"),
    });
  });

  test.describe(() => {
    test.use({ hasTouch: true, isMobile: true, viewport: { width: 800, height: 380 } });
    test(`${game} with fingers`, async ({ page, log }) => {
      const fingers = await fingersOf(page);
      const tap = async (selector: string) => {
        await fingers(await pointIn(page, selector));
        await fingers();
      };
      await playAndScore(page, log, game, {
        start: () => tap("canvas"),
        move: async () => {
          const stick = await pointIn(page, ".stick", 0.9);
          await fingers(stick);
          if (key === "Space") await fingers(stick, await pointIn(page, ".button.Space"));
          await page.waitForTimeout(4000);
          await fingers();
        },
        pause: () => tap(".button.Escape"),
      });
    });
  });
}

const screenOf = (log: string[]) => () => log.findLast((line) => / points/.test(line)) ?? "";
const minesOf = (log: string[]) => log.slice(log.findLastIndex((line) => /Playing/.test(line))).filter((line) => /Mine \d/.test(line));

test("a round starts clean, goes by the keys' labels, pauses on Tab, and keeps the best score", async ({ page, log }) => {
  const [screen, keyboard] = [screenOf(log), await page.context().newCDPSession(page)];
  await openDemo(page, "goblyn_stomp");
  await expect.poll(screen).toContain("Title");
  await page.keyboard.press("Enter");
  await expect.poll(screen).toContain("Playing");
  await frames(page, 3);
  expect(minesOf(log)).toEqual([]);
  // The key that is labelled Z, on a German and on a French keyboard.
  for (const code of ["KeyY", "KeyW"]) {
    for (const type of ["keyDown", "keyUp"] as const) await keyboard.send("Input.dispatchKeyEvent", { type, code, key: "z" });
    await frames(page, 3);
  }
  expect(minesOf(log)).toHaveLength(2);

  await openDemo(page, "rockdodger");
  await expect.poll(screen).toContain("Title");
  await page.keyboard.press("Enter");
  await expect.poll(screen).toContain("Playing");
  await page.keyboard.press("ArrowRight", { delay: 1500 });
  await frames(page, 5);
  await page.keyboard.press("Tab");
  await expect.poll(screen).toMatch(/Paused, with [1-9]/);
  const score = /with (\d+)/.exec(screen())?.[1];
  await page.locator("canvas").press("Enter");
  await expect.poll(screen).toContain(`Playing, with 0 points, and a best of ${score}`);
});

plainTest("a game waits for a file that hangs, and names one that fails", async ({ page }) => {
  const log: string[] = [];
  page.on("console", (line) => log.push(line.text()));
  await page.route("**/goblyn.blastable.ron", () => {});
  await page.route("**/rocks.png", (route) => (page.url().includes("rockdodger") ? route.fulfill({ status: 404 }) : route.continue()));
  for (const [game, message] of [["goblyn_stomp", "Loading presets/goblyn_stomp/goblyn.blastable.ron"], ["rockdodger", "Could not load art/rocks.png"]]) {
    await page.goto(`play.html?demo=${game}`);
    await expect.poll(() => log.join()).toContain(message);
    await frames(page, 10);
    expect(log.join()).not.toContain("Title");
  }
});

test.describe("on a phone's side", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 844, height: 340 } });

  test("the sky reaches the edges", async ({ page }) => {
    await openDemo(page, "rockdodger");
    await frames(page, 10);
    expect((await page.locator("canvas").boundingBox())?.width).toBe(844);
    expect((await find(page, (red, green, blue) => red === 43 && green === 44 && blue === 47)).share).toBeLessThan(0.001);
  });

  test("buttons leave the street clear, and with a thumb on the stick a tap starts the next round", async ({ page, log }) => {
    const [screen, fingers] = [screenOf(log), await fingersOf(page)];
    await openDemo(page, "goblyn_stomp");
    // The street is 1,220 units wide, in a view that is 720 high.
    const halfStreet = (610 / 720) * ((await page.locator("canvas").boundingBox())?.height ?? NaN);
    for (const control of await page.locator(".stick, .button").all()) {
      const { x, width } = (await control.boundingBox()) ?? { x: NaN, width: NaN };
      expect(Math.abs(x + width / 2 - 422) - width / 2).toBeGreaterThan(halfStreet);
    }
    await expect.poll(screen).toContain("Title");
    const [thumb, middle] = [await pointIn(page, ".stick"), await pointIn(page, "canvas")];
    await fingers(middle);
    await fingers();
    await fingers(thumb);
    await expect.poll(screen, { timeout: 200_000 }).toContain("Over");
    await page.waitForTimeout(1200);
    await frames(page, 6);
    await fingers(thumb, middle);
    await expect.poll(screen).toContain("Playing");
  });
});
