// Both games can be played far enough to score, with keys and with fingers.

import { expect, type Page } from "@playwright/test";
import { expectPicture, fingersOf, frames, openDemo, pointIn, test } from "./visit";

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
