// A tap lands under the finger, at any pixel density.

import { expect } from "@playwright/test";
import config from "../playwright.config";
import { find, fingersOf, openDemo, pointIn, test } from "./visit";

const launchOptions = config.use?.launchOptions;
test.use({
  hasTouch: true,
  viewport: { width: 300, height: 520 },
  deviceScaleFactor: 2,
  launchOptions: { ...launchOptions, args: [...(launchOptions?.args ?? []), "--force-device-scale-factor=2"] },
});

test("a tap on empty ground shows a blast there", async ({ page }) => {
  await openDemo(page, "blast");
  const fingers = await fingersOf(page);
  await expect(async () => {
    await fingers(await pointIn(page, "canvas", 0.75, 0.92));
    await fingers();
    // Only below the crowd.
    const clip = { ...(await pointIn(page, "canvas", 0.65, 0.86)), width: 60, height: 50 };
    expect((await find(page, (red) => red > 90, clip)).share).toBeGreaterThan(0.02);
  }).toPass({ timeout: 60_000 });
});
