// Takes the visitor's picture or model.

import { ArtFile, showArt } from "../../pkg/demos";
import { awaited } from "./reports";

const MAX_MEGABYTES = 32;
/** What nearly every WebGL2 device has room for. */
const MAX_PIXELS = 4096;

export interface Art {
  /** A path that an asset, and Rust's strings, can have. */
  name: string;
  is3d: boolean;
  /** Its longest side, in its own units. */
  size: number;
  /** The names of the textures that a model keeps in other files, and that were not given. */
  missing: string[];
}

const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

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

/** Makes `file` the victim, or throws an error that completes a sentence about it. `others` may be its textures. */
export async function loadArt(file: File, others: File[]): Promise<Art> {
  const [, stem, type] = /^(.*)\.(png|glb)$/is.exec(file.name) ?? [];
  if (!type) throw new Error("is neither a .png nor a .glb");
  if ([file, ...others].some(({ size }) => size > MAX_MEGABYTES * 2 ** 20)) throw new Error(`is too large: the limit is ${MAX_MEGABYTES} MB`);
  const [bytes, is3d] = [new Uint8Array(await file.arrayBuffer()), type.toLowerCase() === "glb"];
  const head = new DataView(bytes.buffer);
  if (bytes.length < 24 || head.getUint32(0) !== (is3d ? 0x676c5446 : 0x89504e47)) {
    throw new Error(`is damaged, or is not really a .${type}`);
  }
  if (is3d && head.getUint32(8, true) !== bytes.length) throw new Error("is damaged: it is not as long as it says");
  if (!is3d && Math.max(head.getUint32(16), head.getUint32(20)) > MAX_PIXELS) {
    throw new Error(`is too large: the limit is ${MAX_PIXELS} pixels across`);
  }
  const name = `${stem.slice(0, 80).replace(/[^\p{L}\p{N}_ -]/gu, "_") || "art"}.${type.toLowerCase()}`;
  const [files, missing]: [ArtFile[], string[]] = [[new ArtFile(name, bytes)], []];
  for (const path of is3d ? texturesOf(bytes) : []) {
    const given = others.find((other) => other.name === lastPart(path));
    if (!given) missing.push(lastPart(path));
    files.push(new ArtFile(path, new Uint8Array(await (given ?? (await plainWhite(path))).arrayBuffer())));
  }
  const size = await new Promise<number>((resolve, reject) => {
    Object.assign(awaited, { resolve, reject });
    showArt(files);
  });
  return { name, is3d, size, missing };
}
