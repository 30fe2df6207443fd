// All that the preview shows, and the address that holds it.

export const FILES = ["blastable", "blast", "emitter", "rockfield"] as const;
export type File = (typeof FILES)[number];

export const SPACES = ["SideView", "TopDown", "YUp", "Weightless2d", "Weightless3d"] as const;

/** `src/editor/files.rs` has the same. Each of the `FILES` has its text. */
export interface Scene extends Record<File, string> {
  /** The one that is open. */
  file: File;
  space: (typeof SPACES)[number];
  gravity: number;
  timeScale: number;
  /** The units that the camera shows at first. */
  scale: number;
}

export const BLANK: Scene = {
  file: "blastable",
  blastable: "(\n    cut: 6,\n    outward_speed: (60, 200),\n    lifetime: 2,\n    shrink: 0.5,\n)\n",
  blast: "// What sets the effect off. Its speed throws all the chunks one way.\n(\n    speed: 0,\n)\n",
  emitter: "(\n    when: Every(0.05),\n    throws: (chunks: 2, outward_speed: (200, 500), chunk_radius: 6, lifetime: 1),\n)\n",
  rockfield: "(\n    amount: 40,\n)\n",
  space: "SideView",
  gravity: 1800,
  timeScale: 1,
  scale: 720,
};

/** Room for four files of the most that the loader takes, with most characters escaped. */
const MAX_LINK = 600_000;

export const is3d = ({ space }: Scene): boolean => space === "YUp" || space === "Weightless3d";
export const isWeightless = ({ space }: Scene): boolean => space.startsWith("Weightless");

export function toLink(scene: Scene): string {
  const own = Object.entries(scene).filter(([key, value]) => value !== BLANK[key as keyof Scene]);
  return new URLSearchParams([["file", scene.file], ...own.filter(([key]) => key !== "file").map(([key, value]) => [key, String(value)])]).toString();
}

/** Throws an error that completes "This link …". */
export function fromLink(link: string): Scene {
  if (link.length > MAX_LINK) throw new Error(`is too long: it has over ${MAX_LINK} characters`);
  const scene: Record<string, string | number> = { ...BLANK };
  const choices: Record<string, readonly string[]> = { file: FILES, space: SPACES };
  for (const [key, text] of new URLSearchParams(link)) {
    if (!Object.hasOwn(BLANK, key)) throw new Error(`names "${key.slice(0, 60)}", which is no part of a scene`);
    const isNumber = typeof scene[key] === "number";
    const least = key === "timeScale" ? 0 : 1e-6;
    const isGood = isNumber ? text !== "" && +text >= least && +text <= 1e9 : (choices[key]?.includes(text) ?? true);
    if (!isGood) throw new Error(`sets ${key} to "${text.slice(0, 60)}", which it cannot be`);
    scene[key] = isNumber ? +text : text;
  }
  return scene as unknown as Scene;
}
