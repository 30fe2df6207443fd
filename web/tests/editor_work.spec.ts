// The editor never loses the visitor's work.

import { test as plainTest, expect } from "@playwright/test";
import { button, isMagenta, link, open, pick, picture, text } from "./editor";
import { find, fingersOf, pointIn, test } from "./visit";

test("each effect keeps its edits, through other effects, a drop, a fresh start and a reload", async ({ page }) => {
  const mine = "(amount: 7, velocity: AnyDirection(speed: 0)) // mine";
  await open(page, "editor.html");
  await button(page, "Belt").click();
  await text(page).fill(mine);
  await button(page, "Sparks").click();
  await expect(text(page)).not.toContainText("mine");
  await button(page, "Belt").click();
  await expect(text(page)).toHaveText(mine);

  await pick(page, "hero.png", picture(60, 60));
  await expect(page.locator("#art")).toHaveText("hero.png is the victim.");
  await button(page, "Belt").click();
  await expect(text(page)).toHaveText(mine);

  // Sooner than the address follows.
  await text(page).fill(`${mine}!`);
  await page.reload();
  await expect(text(page)).toHaveText(`${mine}!`);

  await button(page, "Start again").click();
  await expect(text(page)).toContainText("persistent");
  await button(page, "Belt, edited").click();
  await expect(text(page)).toHaveText(`${mine}!`);
});

test("undo goes on in a file that has been closed and opened again", async ({ page }) => {
  await open(page, `editor.html${link({ blastable: "(chunks: 3)" })}`);
  await text(page).fill("(chunks: 4)");
  await button(page, ".blast").click();
  await button(page, ".blastable").click();
  await text(page).press("Control+z");
  await expect(text(page)).toHaveText("(chunks: 3)");
});

test("with a mistake in the text, the last good effect plays after a reload, and in another tab", async ({ page, browser }) => {
  await open(page, `editor.html${link({ blastable: "(chunks: 37)" })}`);
  await text(page).fill("(chunks: 38, drag: fast)");
  await page.reload();
  await expect(page.locator("#counts")).toHaveText("37 chunks");
  await expect(text(page)).toContainText("fast");

  await text(page).fill("(chunks: 39, drag: faster)");
  await expect.poll(() => page.url()).toContain("faster");
  const address = page.url();
  await page.goto("about:blank");
  const other = await browser.newPage();
  await open(other, address);
  await expect(other.locator("#counts")).toHaveText("37 chunks");
  await expect(other.locator("#problem")).toContainText("drag");
  await other.close();
});

// Bevy logs an error for the file that is not there yet.
plainTest("a picture that a look names goes into that look when it is dropped", async ({ page }) => {
  const mine = '(chunks: 9, chunk_radius: 40, outward_speed: 200, look: (art: Images(["star.png"])))';
  await open(page, `editor.html${link({ blastable: mine })}`);
  await expect(page.locator("#warning")).toContainText("star.png");
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "star.png"));
    return transfer;
  }, [...picture(40, 40)]);
  await text(page).dispatchEvent("drop", { dataTransfer });
  await expect.poll(async () => (await find(page, isMagenta)).share).toBeGreaterThan(0.005);
  await expect(page.locator("#warning")).toBeHidden();
  await expect(text(page)).toHaveText(mine);
  await expect(page.locator("#art")).not.toContainText("victim");
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 720 } });

  test("a finger that starts on a slider scrolls the panel, or else slides it", async ({ page }) => {
    await open(page, `editor.html${link({ blastable: "(drag: 1)" })}`);
    const fingers = await fingersOf(page);
    const slider = '[aria-label="drag"]';
    const scrolled = () => page.locator("#panel").evaluate((panel) => panel.scrollTop);
    const swipe = async (across: number, down: number) => {
      await page.locator(slider).evaluate((input) => input.scrollIntoView({ block: "center" }));
      const before = await scrolled();
      const { x, y } = await pointIn(page, slider, 0.5);
      for (const share of [0, 0.05, 0.3, 0.6, 1]) await fingers({ x: x + share * across, y: y + share * down });
      await fingers();
      return (await scrolled()) - before;
    };

    expect(await swipe(6, -90)).toBeGreaterThan(40);
    await expect(text(page)).toHaveText("(drag: 1)");
    await expect(page.locator(slider)).toHaveValue("1");
    await page.waitForTimeout(1000);
    expect(await swipe(60, 3)).toBe(0);
    await expect(text(page)).toHaveText(/drag: [789]/);
  });
});
