// All that the preview shows, and the address that holds it.

export const FILES = ["blastable", "blast", "emitter", "rockfield"] as const;
export type File = (typeof FILES)[number];

/** What a scene can be about, and the files that it then uses. */
export const FILES_OF = {
  blastable: ["blastable", "blast"],
  emitter: ["emitter"],
  rockfield: ["rockfield", "blast", "blastable"],
} as const satisfies Record<string, readonly File[]>;
export type Subject = keyof typeof FILES_OF;

export const SPACES = ["SideView", "TopDown", "YUp", "Weightless2d", "Weightless3d"] as const;

/** `src/editor/files.rs` has the same. Each of the `FILES` has its text. */
export interface Scene extends Record<File, string> {
  plays: Subject;
  /** The file that is open. */
  file: File;
  /** The name of a prop, or of the visitor's file. An effect with no victim has an empty one. */
  victim: string;
  space: (typeof SPACES)[number];
  gravity: number;
  timeScale: number;
  /** The units that the camera shows at first. */
  scale: number;
  /** For each file that has a mistake, its last text that had none. */
  good: Partial<Record<File, string>>;
}

export const BLANK: Scene = {
  plays: "blastable",
  file: "blastable",
  blastable: "(\n    cut: 6,\n    outward_speed: (60, 200),\n    lifetime: 2,\n    shrink: 0.5,\n)\n",
  blast: "// What sets the effect off. Its speed throws all the chunks one way.\n(\n    speed: 0,\n)\n",
  emitter: "(\n    when: Every(0.05),\n    throws: (chunks: 2, outward_speed: (200, 500), chunk_radius: 6, lifetime: 1),\n)\n",
  rockfield: "(\n    amount: 40,\n)\n",
  victim: "",
  space: "SideView",
  gravity: 1800,
  timeScale: 1,
  scale: 720,
  good: {},
};

/** Room for three files of the most that the loader takes, with most characters escaped. */
const MAX_LINK = 600_000;

export const is3d = ({ space }: Scene): boolean => space === "YUp" || space === "Weightless3d";
export const isWeightless = ({ space }: Scene): boolean => space.startsWith("Weightless");

/** Our own victims for a scene's view. `src/editor/props.rs` builds them. */
export const propsFor = (scene: Scene): string[] => (is3d(scene) ? ["lighthouse", "pane", "fence", "wall"] : ["ship"]);

export function toLink(scene: Scene): string {
  const { good, ...parts } = scene;
  const link = new URLSearchParams({ plays: scene.plays });
  for (const [key, value] of Object.entries(parts)) {
    if (value !== BLANK[key as keyof Scene]) link.set(key, String(value));
  }
  if (scene.file !== scene.plays) link.set("file", scene.file);
  for (const [file, text] of Object.entries(good)) link.set(`good.${file}`, text);
  // Scenes are compared by their links.
  link.sort();
  return link.toString();
}

function isAllowed(key: string, text: string): boolean {
  const choices: Record<string, readonly string[]> = { plays: Object.keys(FILES_OF), file: FILES, space: SPACES };
  if (typeof BLANK[key as keyof Scene] !== "number") return choices[key]?.includes(text) ?? true;
  const least = key === "timeScale" ? 0 : 1e-6;
  return text !== "" && Number(text) >= least && Number(text) <= 1e9;
}

/** Throws an error that completes "This link …". */
export function fromLink(link: string): Scene {
  if (link.length > MAX_LINK) throw new Error(`is too long: it has over ${MAX_LINK} characters`);
  const given = new URLSearchParams(link);
  const scene: Scene = { ...BLANK, good: {} };
  for (const [key, text] of given) {
    const mistaken = FILES.find((file) => key === `good.${file}`);
    if (mistaken) {
      scene.good[mistaken] = text;
    } else if (key === "good" || !Object.hasOwn(BLANK, key)) {
      throw new Error(`names "${key.slice(0, 60)}", which is no part of a scene`);
    } else if (!isAllowed(key, text)) {
      throw new Error(`sets ${key} to "${text.slice(0, 60)}", which it cannot be`);
    } else {
      Object.assign(scene, { [key]: typeof BLANK[key as keyof Scene] === "number" ? Number(text) : text });
    }
  }
  // A link may give only `plays` or only `file`. The other then follows from it.
  if (!given.has("plays") && scene.file !== "blast") scene.plays = scene.file;
  const files: readonly File[] = FILES_OF[scene.plays];
  if (!given.has("file") || !files.includes(scene.file)) scene.file = scene.plays;
  return scene;
}
