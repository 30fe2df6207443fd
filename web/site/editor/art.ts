// Takes the visitor's picture or model.

import { addArt, ArtFile } from "../../pkg/demos";
import { listeners } from "./reports";

const MAX_MEGABYTES = 32;
/** What nearly every WebGL2 device has room for. */
const MAX_PIXELS = 4096;

export interface Art {
  /** The file, and then the others that came with it. */
  files: File[];
  /** Its file's name, as an asset's path can have it. */
  name: string;
  /** The number of the scene that a model shows. */
  scene: number;
  is3d: boolean;
  /** Its longest side, in its own units. */
  size: number;
  /** The names of the textures that a model keeps in other files, and that were not given. */
  missing: string[];
}

const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Bevy takes a `#` to start a label, and goes by an extension in lower case. */
export const assetName = ({ name }: File): string =>
  name.replace(/[#\\/\p{C}]/gu, "_").replace(/\.\w+$/, (extension) => extension.toLowerCase());

/** The paths of a model's textures that are in other files. */
function texturesOf(bytes: Uint8Array): string[] {
  try {
    const json = new TextDecoder().decode(bytes.subarray(20, 20 + new DataView(bytes.buffer).getUint32(12, true)));
    const images: { uri?: string }[] = JSON.parse(json).images ?? [];
    return images.flatMap(({ uri }) => (uri && !uri.startsWith("data:") ? [decodeURIComponent(uri)] : []));
  } catch {
    throw new Error("is damaged: its contents cannot be read");
  }
}

/** Stands in for a texture. */
function plainWhite(path: string): Promise<Blob> {
  const canvas = new OffscreenCanvas(1, 1);
  Object.assign(canvas.getContext("2d") ?? {}, { fillStyle: "white" });
  canvas.getContext("2d")?.fillRect(0, 0, 1, 1);
  return canvas.convertToBlob({ type: /\.jpe?g$/i.test(path) ? "image/jpeg" : "image/png" });
}

/** Throws an error that completes a sentence about the file, if its first bytes show that it will not load. */
function checkHeader(bytes: Uint8Array, is3d: boolean): void {
  const head = new DataView(bytes.buffer);
  if (bytes.length < 24 || head.getUint32(0) !== (is3d ? 0x676c5446 : 0x89504e47)) {
    throw new Error(`is damaged, or is not really a ${is3d ? ".glb" : ".png"}`);
  }
  if (is3d && head.getUint32(8, true) !== bytes.length) throw new Error("is damaged: it is not as long as it says");
  if (!is3d && Math.max(head.getUint32(16), head.getUint32(20)) > MAX_PIXELS) {
    throw new Error(`is too large: the limit is ${MAX_PIXELS} pixels across`);
  }
}

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

/** Gives `file` to the preview, or throws an error that completes a sentence about it. `others` may be its textures. */
export async function loadArt(file: File, others: File[]): Promise<Art> {
  const name = assetName(file);
  const is3d = name.endsWith(".glb");
  if (!is3d && !name.endsWith(".png")) throw new Error("is neither a .png nor a .glb");
  if ([file, ...others].some(({ size }) => size > MAX_MEGABYTES * 2 ** 20)) throw new Error(`is too large: the limit is ${MAX_MEGABYTES} MB`);
  const bytes = await bytesOf(file);
  checkHeader(bytes, is3d);

  const assets = [new ArtFile(name, bytes)];
  const missing: string[] = [];
  for (const path of is3d ? texturesOf(bytes) : []) {
    const given = others.find((other) => other.name === lastPart(path));
    if (!given) missing.push(lastPart(path));
    assets.push(new ArtFile(path, await bytesOf(given ?? (await plainWhite(path)))));
  }
  return new Promise((resolve, reject) => {
    listeners.artIsReady = (size, scene): void => resolve({ files: [file, ...others], name, scene, is3d, size, missing });
    listeners.artHasFailed = (cause): void => reject(new Error(cause));
    addArt(assets);
  });
}
