// Installing, and the manual.

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { test as plainTest, expect } from "@playwright/test";
import { builders } from "../build/manual";
import { publicAddress, repository } from "../build/repository";
import { dependencies, installCommands } from "../site/install";
import { test } from "./visit";

const PAGES = readdirSync("../docs").filter((name) => name.endsWith(".md"));

test("the front page and the manual have the same install lines, and any download has what they name", async ({ page }) => {
  const commands = installCommands(repository());
  for (const address of ["./", "manual/index.html"]) {
    await page.goto(address);
    await expect(page.locator("pre", { hasText: "cargo add" })).toHaveText(commands);
    await expect(page.getByRole("link", { name: "Download the source" })).toHaveCount(repository() ? 0 : 1);
    if (repository()) continue;

    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download the source" }).click()]);
    const cwd = test.info().outputPath(address === "./" ? "front" : "manual");
    mkdirSync(cwd);
    execFileSync("tar", ["-xf", await download.path()], { cwd });
    for (const [, path] of commands.matchAll(/--path \.\.\/(\S+)/g)) {
      execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1", `--manifest-path=${path}/Cargo.toml`], { cwd });
    }
  }
});

plainTest("install lines name a remote that a visitor can reach, and nothing secret", () => {
  const address = "https://example.org/team/rubble.git";
  for (const remote of [`${address}\n`, "https://me:secret@example.org/team/rubble.git", "git@example.org:team/rubble.git", "ssh://git@example.org:22/team/rubble.git"]) {
    expect(publicAddress(remote)).toBe(address);
  }
  for (const remote of ["", "/srv/rubble.git", "../rubble", "file:///srv/rubble", "https://example.org/a;b"]) {
    expect(publicAddress(remote)).toBeNull();
  }
  expect(installCommands(address)).toContain(`cargo add bevy_rockfield --git ${address}`);
  expect(dependencies(address, "use bevy_rockfield", ["pbr"])).toContain(`bevy_rockfield = { git = "${address}", features = ["pbr"] }`);
});

test("the front page leads to the manual, and every link of that leads somewhere", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator(".start")).toContainText(/cargo add[^]*Bevy 0\.19[^]*MIT/);
  await page.getByRole("link", { name: "Read the manual" }).click();
  await page.waitForURL(/manual/, { waitUntil: "networkidle" });
  const addresses = new Set([page.url()]);
  for (const address of addresses) {
    if (!/manual\/.*\.html|source\.html/.test(address)) {
      expect((await page.request.get(address)).ok()).toBe(true);
      continue;
    }
    await page.goto(address);
    await expect(page.locator("main pre, main table, main p:not([role])").first()).toBeVisible();
    const links = await page.locator("main a").evaluateAll((all) => all.map((link) => (link as HTMLAnchorElement).href.split("#")[0]));
    for (const link of links.filter((link) => link.startsWith(new URL(address).origin))) addresses.add(link);
  }
  expect(addresses.size).toBeGreaterThan(PAGES.length);
});

test("a search finds every builder, and names within code", async ({ page }) => {
  await page.goto("manual/index.html");
  await page.getByRole("button", { name: /search/i }).click();
  const results = page.locator("#mdbook-searchresults");
  const search = async (word: string) => {
    await page.getByRole("searchbox").fill(word);
    await page.getByRole("searchbox").press("End");
    await expect(page.locator("#mdbook-searchresults-header")).toContainText(`'${word}'`);
  };
  for (const [word, title] of [["with_bounce", "Blasts » Settings"], ["campfire", "Ready effects"], ["install", "Install"]]) {
    await search(word);
    await expect(results).toContainText(title);
  }
  expect(builders().size).toBeGreaterThan(80);
  const missing = [];
  for (const builder of builders()) {
    await search(builder);
    if ((await results.locator("li").count()) === 0) missing.push(builder);
  }
  expect(missing).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });

  test("each page links to the demos and the editor, and its tables fit", async ({ page }) => {
    for (const name of ["index", "CHANGELOG", ...PAGES.map((name) => `docs/${name.replace(".md", "")}`)]) {
      await page.goto(`manual/${name}.html`);
      const site = page.url().replace(/manual\/.*/, "");
      await expect(page.getByRole("link", { name: "Demos", exact: true })).toHaveJSProperty("href", `${site}index.html`);
      await expect(page.getByRole("link", { name: "Effect editor", exact: true })).toHaveJSProperty("href", `${site}editor.html`);
      const cells = await page.locator("td:visible").evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().toJSON()));
      expect(cells.filter(({ width, right }) => width < 250 || right > 360), name).toEqual([]);
    }
  });
});
