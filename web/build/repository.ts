// Where visitors get the plugins.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The address of a git remote, as a visitor could use it. A local folder has none, and a password is left out. */
export function publicAddress(remote: string): string | null {
  // `git@host:path` is short for an address.
  const address = remote.trim().replace(/^(?:[\w.-]+@)?([\w-]+\.[\w.-]+):(?!\/\/)\/?/, "https://$1/");
  if (!/^(https?|ssh|git):\/\//.test(address) || !URL.canParse(address)) return null;
  const { protocol, host, hostname, pathname } = new URL(address);
  // The address goes into shell commands and TOML, so it may have only plain characters.
  if (!/^[\w./~%+-]+$/.test(hostname + pathname)) return null;
  return protocol.startsWith("http") ? `${protocol}//${host}${pathname}` : `https://${hostname}${pathname}`;
}

/** `RUBBLE_REPOSITORY`, or else the clone's remote. With neither, the site offers the source as a download. */
export function repository(): string | null {
  const setting = process.env.RUBBLE_REPOSITORY;
  if (!setting) return publicAddress(spawnSync("git", ["remote", "get-url", "origin"], { encoding: "utf8" }).stdout ?? "");
  const address = publicAddress(setting);
  if (!address) throw new Error(`RUBBLE_REPOSITORY must be an address such as https://example.org/rubble.git, and is ${setting}`);
  return address;
}

/** Packs the source into a file that unpacks to a folder called `rubble`. */
export function packSource(file: string): void {
  const files = ["Cargo.toml", "Cargo.lock", "README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "rustfmt.toml"];
  const folders = [".ci", "assets", "crates", "docs", "examples", "scripts", "tests", "web"];
  const isSource = (path: string): boolean => !/\/(dist|node_modules|pkg|test-results|__pycache__)$/.test(path);
  const work = mkdtempSync(join(tmpdir(), "rubble-"));
  for (const part of [...files, ...folders]) cpSync(`../${part}`, join(work, "rubble", part), { recursive: true, filter: isSource });
  execFileSync("tar", ["-cf", file, "-C", work, "rubble"]);
  rmSync(work, { recursive: true });
}
