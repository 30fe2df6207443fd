// The effect editor, with a mouse and on a touch screen.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { test as plainTest, expect, type Locator, type Page } from "@playwright/test";
import { edited, setSetting } from "../site/editor/ron";
import { button, isMagenta, link, model, open, pick, picture, text } from "./editor";
import { find, fingersOf, frames, pointIn, test } from "./visit";

/** A heap of still magenta rocks, in the middle. */
const MARKER = link({
  file: "rockfield",
  space: "Weightless2d",
  blast: "(radius: 40)",
  rockfield: `(amount: Density(0.02), velocity: AnyDirection(speed: 0), radius: 9, elsewhere: 0, zones: [(shape: Disc((0, 0), 40))],
    kinds: [(look: (art: Glow, tint: "#f0f"))])`,
});

for (const isTouch of [false, true]) {
  test.describe(isTouch ? "by touch" : "with a mouse", () => {
    test.use({ permissions: ["clipboard-read", "clipboard-write"] });
    if (isTouch) test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 720 } });
    const press = (target: Locator) => (isTouch ? target.tap() : target.click());
    const copied = async (page: Page, name: string) => {
      await press(button(page, name));
      await expect(button(page, "Copied")).toBeVisible();
      await expect(button(page, name)).toBeVisible();
      return page.evaluate(() => navigator.clipboard.readText());
    };

    test("text, sliders, the file, the Rust and the address agree, and a mistake changes nothing", async ({ page }) => {
      await open(page, `editor.html${link({})}`);
      const [counts, typed] = [page.locator("#counts"), "(\n    // <b>mine</b>\n    chunks: 37, drag: 1,\n)"];
      await text(page).fill(typed);
      await expect(counts).toHaveText("37 chunks");
      await expect(page.getByRole("slider", { name: "chunks" })).toHaveValue("37");
      await expect(page.getByRole("slider", { name: "fade" })).toBeDisabled();

      for (const [mistake, message] of [["drag: fast", "line 3: `drag`"], ["drag: -1", "line 3: `drag` is -1.0"]]) {
        await text(page).fill(typed.replace("37, drag: 1", `5, ${mistake}`));
        await expect(page.locator("#problem")).toContainText(message);
        await expect(page.locator(".cm-lintRange-error").first()).toContainText("chunks");
        await press(button(page, "Replay"));
        await frames(page, 5);
        await expect(counts).toHaveText("37 chunks");
      }

      await text(page).fill(typed);
      await press(page.getByRole("slider", { name: "chunks" }));
      const chunks = await page.getByRole("slider", { name: "chunks" }).inputValue();
      await expect(counts).toHaveText(`${chunks} chunks`);
      const [download] = await Promise.all([page.waitForEvent("download"), press(button(page, "Download your.blastable.ron"))]);
      expect([+chunks > 80, await readFile(await download.path(), "utf8")]).toEqual([true, typed.replace("37", chunks)]);

      await page.getByRole("slider", { name: "gravity, in the Rust" }).fill("550");
      await page.getByRole("combobox", { name: "View" }).selectOption("3D");
      expect(await copied(page, "Copy the Rust")).toMatch(/YUp\)\.with_gravity\(550\.0\)[^]*your\.blastable\.ron/);
      await press(page.getByLabel("Floor"));
      await expect(page.getByRole("slider", { name: "gravity, in the Rust" })).toBeDisabled();
      await open(page, await copied(page, "Copy a link"));
      await expect(counts).toHaveText(`${chunks} chunks`);
      await expect(text(page)).toContainText("<b>mine</b>");
      await expect(page.locator("#rust")).toContainText("Weightless3d");

      await press(page.getByText("Every setting"));
      await page.getByRole("searchbox").fill("weightless_drag");
      await expect(page.locator("#reference div").first()).toContainText("unit: 1/s · default: none");
    });

    test("the camera drags and zooms, and a tap blasts what is under it", async ({ page }) => {
      await open(page, `editor.html${MARKER}`);
      await expect.poll(async () => (await find(page, isMagenta)).across).toBeCloseTo(0.5, 1);
      const [{ share }, from, to] = [await find(page, isMagenta), await pointIn(page, "canvas"), await pointIn(page, "canvas", 0.75)];
      if (isTouch) {
        const [fingers, apart] = [await fingersOf(page), (by: number) => [-by, by].map((y) => ({ x: to.x, y: to.y + y }))];
        for (const points of [[from], [to], [], apart(30), apart(50), []]) await fingers(...points);
      } else {
        await page.mouse.move(from.x, from.y);
        await page.mouse.down();
        await page.mouse.move(to.x, to.y);
        await page.mouse.up();
        for (let notch = 0; notch < 3; notch++) await page.mouse.wheel(0, -100).then(() => frames(page, 2));
      }
      await expect.poll(async () => (await find(page, isMagenta)).share).toBeGreaterThan(1.5 * share);
      const { across, down } = await find(page, isMagenta);
      expect(across).toBeGreaterThan(0.75);
      const { x, y } = await pointIn(page, "canvas", across, down);
      await press(page.getByLabel("Slow"));
      await (isTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
      await expect(page.locator("#counts")).toHaveText(/\d\d+ chunks/);
    });

    test("a picture and a model become the victim, framed to fit, and nothing is sent", async ({ page }) => {
      await open(page, `editor.html${link({ blastable: "(chunks: 1)" })}`);
      const requests: string[] = [];
      page.on("request", (request) => requests.push(request.url()));
      const files: [string, Buffer, string][] = [["<b>me#.PNG", picture(900, 700), 'load("<b>me_.png")'], ["tiny.glb", model(0.01), "tiny.glb#Scene0"]];
      for (const [name, buffer, code] of files) {
        const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page.locator("#pick"))]);
        await chooser.setFiles({ name, buffer, mimeType: "" });
        await expect(page.locator("#art")).toContainText(`${name} is the victim.`);
        await expect(page.locator("#rust")).toContainText(code);
        await expect(async () => {
          const { share, across } = await find(page, isMagenta);
          expect(share > 0.005 && share < 0.2 && Math.abs(across - 0.5) < 0.15).toBe(true);
        }).toPass();
        await expect(page.locator("#counts")).toHaveText(/^2\d chunks/);
      }
      expect(requests).toEqual([]);
    });
  });
}

// `.ci/gallery` compiles what this writes.
test("every scene of the gallery plays, with no warning, and has its Rust", async ({ page }) => {
  await mkdir("test-results/gallery", { recursive: true });
  await open(page, "editor.html");
  const scenes = await page.locator("#gallery button").all();
  expect(scenes.length).toBeGreaterThan(18);
  for (const scene of scenes) {
    await scene.click();
    await frames(page, 6);
    await expect(page.locator("#counts")).toHaveText(/[1-9]/);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(page.locator("#reference dt").first()).toBeAttached();
    const name = (await scene.innerText()).replace(/\W/g, "_").toLowerCase();
    await writeFile(`test-results/gallery/${name}.rs`, (await page.locator("#rust").textContent()) ?? "");
  }
});

test("slow motion is slower, and a field starts again when a change needs it", async ({ page }) => {
  await open(page, `editor.html${link({ file: "rockfield" })}`);
  await text(page).fill("(amount: 60, radius: 5, velocity: AnyDirection(speed: 0), no_overlap: true)");
  await expect(page.locator("#counts")).toHaveText(/^[5-7]\d rocks/);

  await open(page, `editor.html${link({ blastable: "(chunks: 3, lifetime: 1, gravity_scale: 0)" })}`);
  await page.getByLabel("Slow").check();
  await button(page, "Replay").click();
  await expect(page.locator("#counts")).toHaveText("3 chunks");
  await frames(page, 5);
  const started = Date.now();
  await expect(page.locator("#counts")).toHaveText("0 chunks");
  expect(Date.now() - started).toBeGreaterThan(3000);
});

// Bevy logs an error for a file that it cannot load.
plainTest("a bad file gets a message in plain text, and the page lives on", async ({ page }) => {
  await open(page, `editor.html${link({ blastable: "(chunks: 3)" })}`);
  const cases: [string, Buffer, string][] = [
    ["<i>notes.txt", Buffer.from("hello"), "<i>notes.txt is neither a .png nor a .glb"],
    ["huge.glb", Buffer.alloc(33 * 2 ** 20), "the limit is 32 MB"],
    ["wide.png", picture(5000, 1), "the limit is 4096 pixels"],
    ["photo.png", Buffer.alloc(99), "is not really a .png"],
    ["half.png", picture(200, 200).subarray(0, 60), "half.png is damaged"],
    ["half.glb", model(1).subarray(0, 99), "not as long as it says"],
    ["garbled.glb", model(1).fill(" ", 20, 40), "garbled.glb is damaged"],
    ["stray.glb", model(1, Array(12).fill(999)), "stray.glb is damaged"],
  ];
  for (const [name, buffer, message] of cases) {
    await pick(page, name, buffer);
    await expect(page.locator("#warning")).toContainText(message);
    await expect(page.locator("#warning *")).toHaveCount(0);
  }
  await expect(page.locator("#counts")).toHaveText("3 chunks");
});

test("a model whose texture is in another file asks for that, and takes it", async ({ page }) => {
  await open(page, "editor.html");
  const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }];
  await pick(page, "tent.glb", model(2, undefined, { materials, textures: [{ source: 0 }], images: [{ uri: "Textures/my%20skin.png" }] }));
  await expect(page.locator("#warning")).toContainText("my skin.png");
  await pick(page, "my skin.png", picture(4, 4));
  await expect.poll(async () => (await find(page, isMagenta)).share).toBeGreaterThan(0.005);
  await expect(page.locator("#art")).toHaveText("tent.glb is the victim.");
});

test("a bad link gets a message in plain text, and is left as it is", async ({ page }) => {
  const cases = [
    ["#<b>bold</b>=1", "<b>bold</b>"],
    ["#gravity=-1", 'sets gravity to "-1"'],
    ["#space=<img>", 'sets space to "<img>"'],
  ];
  for (const [end, message] of cases) {
    await page.goto(`editor.html${end}`);
    await expect(page.locator("#warning")).toContainText(message);
    await expect(page.locator("#warning *")).toHaveCount(0);
    expect(decodeURI(page.url())).toContain(end);
  }
});

plainTest("a slider changes its own setting, and nothing else in the text", () => {
  const cases = [
    ['( // drag: 9)\n  extras: [(drag: 1)], look: (tint: "),drag:"), drag /* a */ : 2 // b\n)', ": 2 //", ": 5 //"],
    ["Blastable(\r\n\textras: [(drag: 1)]\r\n)", "(\r\n", "(\r\n\tdrag: 5,\r\n"],
    ["(drag: Some(1))", "Some(1)", "5"],
    ["()", "(", "(drag: 5, "],
  ];
  for (const [before, old, changed] of cases) {
    expect(edited(before, setSetting(before, "drag", "5"))).toBe(before.replace(old, changed));
  }
  const nested = [
    ["(look: (facing: Camera), facing: 1)", "(look: (facing: Upright), facing: 1)"],
    ["(look: Some((art: Glow)))", "(look: Some((facing: Upright, art: Glow)))"],
    ["(look: None)", "(look: (facing: Upright))"],
    ["()", "(look: (facing: Upright), )"],
  ];
  for (const [before, after] of nested) expect(edited(before, setSetting(before, "look.facing", "Upright"))).toBe(after);
});
