// What the editor says is so.

import { readFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { button, isMagenta, link, model, open, pick, picture, text } from "./editor";
import { type Colour, find, frames, pointIn, test } from "./visit";

/** A PNG of one white pixel with 16 bits in each channel, of this colour type. */
function deepPicture(colourType: number, channels: number): Buffer {
  const chunk = (name: string, data: Buffer) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, 16, colourType, 0, 0, 0]);
  const row = Buffer.alloc(1 + 2 * channels, 255).fill(0, 0, 1);
  return Buffer.concat([picture(1, 1).subarray(0, 8), chunk("IHDR", header), chunk("IDAT", deflateSync(row)), chunk("IEND", Buffer.alloc(0))]);
}

test("a nested value that is out of range is marked on its own line", async ({ page }) => {
  await open(page, "editor.html");
  await button(page, "Splash").click();
  await text(page).fill(readFileSync("../crates/bevy_goblyn_blast/presets/splash.blastable.ron", "utf8").replace("(60, 220)", "(260, 220)"));
  await expect(page.locator("#problem")).toContainText("your.blastable.ron, line 20: `outward_speed`");
  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 250));
  await expect(page.locator(".cm-lintRange-error").first().locator("xpath=ancestor::div[1]")).toContainText("(260, 220)");
});

test("a control whose change the loader would refuse is idle, with the reason", async ({ page }) => {
  await open(page, "editor.html");
  const control = (name: string) => page.locator(".slider", { has: page.getByLabel(name, { exact: true }) });
  await button(page, "Explosion").click();
  await expect(control("cut").getByRole("slider")).toBeDisabled();
  await expect(control("cut")).toContainText("size_spread");
  await button(page, "Glass").click();
  await expect(control("chips").getByRole("combobox")).toBeDisabled();
  await control("pattern").getByRole("combobox").selectOption("Even");
  await control("chips").getByRole("combobox").selectOption("Rim");
  await expect(text(page)).toContainText("chips: Rim");
  await expect(page.locator("#rust")).toContainText("Chip::new");

  for (const title of ["Explosion", "Belt", "Campfire"]) {
    await button(page, title).click();
    for (const slider of await page.getByRole("slider").all()) {
      if (await slider.isEnabled()) await slider.press("PageUp");
    }
    await expect(page.locator("#problem")).toBeHidden();
  }
});

test("a picture of 16 bits gets a message, alone or as a texture, and the preview lives on", async ({ page }) => {
  await open(page, `editor.html${link({ blastable: "(chunks: 3)" })}`);
  const textured = (png: Buffer) => ({
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: `data:image/png;base64,${png.toString("base64")}` }],
  });
  const files: [string, Buffer][] = [
    ["colour.png", deepPicture(6, 4)],
    ["grey.png", deepPicture(0, 1)],
    ["clear.png", deepPicture(4, 2)],
    ["deep.glb", model(1, undefined, textured(deepPicture(2, 3)))],
  ];
  for (const [name, bytes] of files) {
    await pick(page, name, bytes);
    await expect(page.locator("#warning")).toContainText(`${name} has 16 bits a channel`);
  }
  await pick(page, "wide.glb", model(1, undefined, textured(picture(9000, 1))));
  await expect(page.locator("#warning")).toContainText("wide.glb has too large a texture");
  await pick(page, "good.png", picture(50, 50));
  await expect.poll(async () => (await find(page, isMagenta)).share).toBeGreaterThan(0.005);
});

test("the page says when the preview has stopped", async ({ page }) => {
  await open(page, "editor.html");
  await page.locator("canvas").dispatchEvent("webglcontextlost");
  await expect(page.getByRole("status")).toContainText("The preview has crashed");
});

test("Belt has rocks in 3D, and a warning stays for as long as it applies", async ({ page }) => {
  await open(page, "editor.html");
  await button(page, "Belt").click();
  await page.getByRole("combobox", { name: "View" }).selectOption("3D");
  await expect.poll(async () => (await find(page, (red, _, blue) => red > blue + 5)).share).toBeGreaterThan(0.02);

  for (const amount of [30, 31, 32]) {
    await text(page).fill(`(amount: ${amount}, depth: (1, 2))`);
    await frames(page, 8);
    await expect(page.locator("#warning")).toContainText("`depth` does nothing");
  }
  await text(page).fill("(amount: 33, depth: (1, 2), oops)");
  await frames(page, 8);
  await expect(page.locator("#warning")).toContainText("`depth` does nothing");
  await text(page).fill("(amount: 34)");
  await expect(page.locator("#warning")).toBeHidden();
});

test("the Rust and the messages name the victim that the preview shows", async ({ page }) => {
  const rust = page.locator("#rust");
  await open(page, "editor.html");
  await pick(page, "ship.v2.png", picture(90, 70));
  await expect(rust).toContainText('assets.load("ship.v2.png")');

  await button(page, "Explosion").click();
  await expect(page.locator("#art")).not.toContainText("victim");
  await expect(rust).toContainText("ThrowChunks::new");
  await expect(rust).not.toContainText(".png");
  await page.getByRole("combobox", { name: "Victim" }).selectOption("ship.v2.png");
  await expect(rust).toContainText('assets.load("ship.v2.png")');
  await expect.poll(async () => (await find(page, isMagenta)).share).toBeGreaterThan(0.005);

  await pick(page, "two.glb", model(1, undefined, { scene: 1, scenes: [{ nodes: [] }, { nodes: [0] }] }));
  await expect(rust).toContainText("two.glb#Scene1");
  await page.reload();
  await expect(page.locator("#warning")).toHaveText(/^Ours stands in for two.glb[^\n]*$/);
  await expect(rust).toContainText("lighthouse of ours");
  await pick(page, "two.glb", model(1));
  await expect(page.locator("#warning")).toBeHidden();
  await expect(button(page, "two.glb 2")).toHaveCount(0);
});

test("every name that a preset can have is explained", async ({ page }) => {
  const sources = ["bevy_rockfield/src/presets.rs", "bevy_goblyn_blast/src/presets.rs", "bevy_rubble_core/src/presets/look.rs"];
  const code = sources.map((path) => readFileSync(`../crates/${path}`, "utf8")).join();
  // The loaders' examples, which have every setting and every variant.
  const examples = code.match(/"\(\n( {8}.*\n)+/g)?.join().replace(/"[\w#./]*"/g, "") ?? "";
  const arts = /enum Art \{([^]*?)\n\}/.exec(code)?.[1].match(/(?<=^ {4})\w+/gm) ?? [];
  const names = new Set([...(examples.match(/\w+(?=:)|\b[A-Z]\w+/g) ?? []), ...arts]);
  expect(names.size).toBeGreaterThan(100);

  await open(page, "editor.html");
  await page.getByText("Every setting").click();
  await page.getByRole("searchbox").fill("e");
  const explained = (await page.locator("#reference code").allTextContents()).join(" ").split(/\W+/);
  expect([...names].filter((name) => !explained.includes(name))).toEqual([]);
  await expect(page.locator("#reference dt", { hasText: /with_|new\(|\{/ })).toHaveCount(0);
  for (const [name, meaning] of [["persistent", "same rocks"], ["AnyDirection", "every way"]]) {
    await page.getByRole("searchbox").fill(name);
    await expect(page.locator("#reference div").first()).toHaveText(new RegExp(`^${name}.*${meaning}`));
  }
});

test("a field stays while its speed and its blast are tuned, and its Rust has the blast", async ({ page }) => {
  await open(page, "editor.html");
  await button(page, "Asteroids").click();
  await page.getByRole("slider", { name: "speed, min" }).fill("200");
  await expect(text(page)).toContainText("AnyDirection(speed: (min: 200, max: 200))");
  await button(page, ".blast").click();
  await page.getByRole("slider", { name: "falloff" }).fill("0.5");
  await frames(page, 8);
  await expect(page.locator("#counts")).toHaveText(/^\d\d rocks/);
  await expect(page.locator("#rust")).toContainText(/BlastableRocks[^]*Blast::new\(point, 120.0\)[^]*with_falloff\(0.5\)/);

  await button(page, "Rain").click();
  await page.getByLabel("particles").selectOption("true");
  await frames(page, 8);
  await expect(page.locator("#counts")).toHaveText("Only particles");
  await expect(page.locator("#rust")).not.toContainText("BlastableRocks");
});

test("a click hits the victim there, and the victim then waits for the next", async ({ page }) => {
  const isBrick: Colour = (red, _, blue) => red > blue + 30;
  // The pieces vanish, so only the holes show.
  const scene = { blastable: "(cut: 130, chips: Core, lifetime: 0.01)", blast: "(radius: 0.25)", victim: "wall", space: "YUp", scale: "6.7" };
  await open(page, `editor.html${link(scene)}`);
  await page.getByLabel("Slow").check();
  await button(page, "Replay").click();
  await frames(page, 4);
  const { across, down } = await find(page, isBrick);
  const spots = [await pointIn(page, "canvas", across - 0.12, down + 0.03), await pointIn(page, "canvas", across + 0.12, down + 0.03)];
  const areWhole = async () => {
    const whole = [];
    for (const { x, y } of spots) whole.push((await find(page, isBrick, { x: x - 2, y: y - 2, width: 4, height: 4 })).share > 0.5);
    return whole;
  };
  expect(await areWhole()).toEqual([true, true]);

  await page.mouse.click(spots[0].x, spots[0].y);
  await page.getByLabel("Slow").uncheck();
  await expect.poll(areWhole).toEqual([false, true]);
  await frames(page, 60);
  expect(await areWhole()).toEqual([false, true]);
  await page.mouse.click(spots[1].x, spots[1].y);
  await expect.poll(areWhole).toEqual([false, false]);
});
