// Both games can be played far enough to score, with keys and with fingers.

import { test as plainTest, expect, type Page } from "@playwright/test";
import { type Box, type Colour, expectPicture, find, fingersOf, frames, openDemo, overlap, pointIn, test } from "./visit";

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

test("a round starts clean, goes by the keys' labels, pauses on Tab, and keeps the best score through a reload", async ({ page, log }) => {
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
  // The keys that the banner names work.
  await page.keyboard.press("Enter");
  await expect.poll(screen).toContain(`Playing, with 0 points, and a best of ${score}`);
  await page.keyboard.press("Shift+Tab");
  await expect.poll(screen).toContain("Paused");
  await page.keyboard.press("Escape");
  await expect.poll(screen).toContain("Playing");

  // A second Tab leaves the game.
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  await expect(page.getByRole("link", { name: "Source" })).toBeFocused();

  await page.reload();
  await expect.poll(screen).toContain(`Title, with 0 points, and a best of ${score}`);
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

  test("with a thumb on the stick a tap starts the next round", async ({ page, log }) => {
    const [screen, fingers] = [screenOf(log), await fingersOf(page)];
    await openDemo(page, "goblyn_stomp");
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

test("a hero who stands and stomps soon falls, and scores far less than one who uses mines", async ({ page, log }) => {
  const screen = screenOf(log);
  const score = () => Number(/with (\d+)/.exec(screen())?.[1]);
  await page.setViewportSize({ width: 480, height: 320 });
  await openDemo(page, "goblyn_stomp");
  await expect.poll(screen).toContain("Title");
  await page.keyboard.press("Enter");
  await page.keyboard.down("Space");
  await expect.poll(screen).toContain("Over");
  await page.keyboard.up("Space");
  const byStomping = score();
  expect(byStomping).toBeLessThan(700);

  await page.keyboard.press("Enter");
  await expect.poll(screen).toContain("Playing");
  // Pausing logs the score.
  while (!/Over/.test(screen()) && score() <= 2 * byStomping) {
    for (const key of "zxzxzxzxzxzx") {
      await page.keyboard.press(key);
      await frames(page, 2);
    }
    for (const key of ["Escape", "Escape"]) {
      if (!/Over/.test(screen())) await page.keyboard.press(key);
      await frames(page, 2);
    }
  }
  expect(score()).toBeGreaterThan(2 * byStomping);
});

const isHero: Colour = (red, green, blue) => green > red + 60 && blue > green + 30;
const isHeart: Colour = (red, green, blue) => red > 220 && green < 110 && blue < 110;
const isGold: Colour = (red, green, blue) => red === 255 && green === 209 && blue === 102;

for (const [width, height] of [[667, 331], [360, 560], [740, 280]]) {
  test.describe(`at ${width} by ${height}`, () => {
    test.use({ hasTouch: true, isMobile: true, viewport: { width, height } });

    test("nothing covers the hero, the hearts or the banner", async ({ page, log }) => {
      const screen = screenOf(log);
      await openDemo(page, "goblyn_stomp");
      await page.addStyleTag({ content: "#touch { opacity: 0 }" });
      const controls = await Promise.all((await page.locator(".stick, .button").all()).map((control) => control.boundingBox()));
      const expectInTheClear = async (isWanted: Colour, part: Box) => {
        await expect(async () => {
          const { share, box } = await find(page, isWanted, part);
          expect(share).toBeGreaterThan(0);
          expect(controls.filter((control) => !control || overlap(control, box))).toEqual([]);
        }).toPass({ timeout: 5000 });
      };
      const canvas = (await page.locator("canvas").boundingBox()) as Box;
      const top = { ...canvas, height: width < height ? 95 : 45 };
      // Below the houses, some of which are as blue as the hero.
      const street = { ...canvas, y: canvas.y + 0.3 * canvas.height, height: 0.7 * canvas.height };

      await expect.poll(screen).toContain("Title");
      for (const side of ["ArrowLeft", "ArrowRight"]) {
        await page.keyboard.press("Enter");
        await expect.poll(screen).toContain("Playing");
        await expectInTheClear(isHeart, { x: width - 100, y: canvas.y, width: 100, height: 45 });
        await expectInTheClear(isHero, street);
        await page.keyboard.down("ArrowDown");
        await page.keyboard.down(side);
        await expect.poll(async () => Math.abs((await find(page, isHero, street)).across - 0.5), { intervals: [0] }).toBeGreaterThan(0.2);
        await page.waitForTimeout(900);
        await expectInTheClear(isHero, street);
        await expect.poll(screen).toContain("Over");
        await page.keyboard.up(side);
        await expectInTheClear(isGold, top);
      }
    });
  });
}
