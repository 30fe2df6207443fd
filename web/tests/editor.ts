// What the editor's tests share.

import { expect, type Page } from "@playwright/test";
import { PNG } from "pngjs";
import type { Colour } from "./visit";

export const isMagenta: Colour = (red, green, blue) => red > 90 && blue > 90 && green < 0.4 * red;

export function picture(width: number, height: number): Buffer {
  const png = new PNG({ width, height });
  return PNG.sync.write(Object.assign(png, { data: Buffer.alloc(4 * width * height, Buffer.from([255, 0, 255, 255])) }));
}

/** A magenta pyramid of this size, far from its origin. */
export function model(size: number, corners = [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3], more = {}): Buffer {
  const points = new Float32Array([[0, 0, 0], [0, 0, 1], [1, 0, 0.5], [0.4, 1, 0.5]].flat().map((it) => it * size));
  const binary = Buffer.concat([Buffer.from(points.buffer), Buffer.from(new Uint16Array(corners).buffer)]);
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation: [9 * size, -5 * size, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 0, 1, 1], metallicFactor: 0 } }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: "VEC3", min: [0, 0, 0], max: [size, size, size] },
      { bufferView: 1, componentType: 5123, count: 12, type: "SCALAR" },
    ],
    bufferViews: [{ buffer: 0, byteLength: 48 }, { buffer: 0, byteOffset: 48, byteLength: 24 }],
    buffers: [{ byteLength: 72 }],
    ...more,
  });
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const words = (...numbers: number[]) => Buffer.from(new Uint32Array(numbers).buffer);
  return Buffer.concat([words(0x46546c67, 2, 100 + text.length, text.length, 0x4e4f534a), text, words(72, 0x4e4942), binary]);
}

export const text = (page: Page) => page.getByRole("textbox", { name: "The preset" });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const pick = (page: Page, name: string, buffer: Buffer) => page.locator("#picker").setInputFiles({ name, buffer, mimeType: "" });
export const link = (scene: Record<string, string>) => `#${new URLSearchParams({ file: "blastable", ...scene })}`;

export async function open(page: Page, address: string): Promise<void> {
  await page.goto("about:blank");
  await page.goto(address);
  await expect(page.locator("#counts")).toContainText("chunks");
}
