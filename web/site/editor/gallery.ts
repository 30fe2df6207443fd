// Scenes to start from.

import { BLANK, type File, type Scene } from "./scene";

const READY = import.meta.glob<string>("../../../crates/*/presets/*.ron", { query: "?raw", import: "default", eager: true });

const round = (number: number): number => Number(number.toPrecision(2));

/** A scene that breaks art whose longest side is `size`: in metres, if a model could be in those. */
export function breaking(size: number, is3d: boolean): Scene {
  const gravity = is3d && size >= 0.2 && size <= 12 ? 9.8 : round(8 * size);
  const speed = Math.sqrt(gravity * size);
  return {
    ...BLANK,
    blastable: `// Breaks whatever the victim draws.
(
    cut: 24,
    outward_speed: (${round(0.2 * speed)}, ${round(0.6 * speed)}),
    spin: (-5, 5),
    bounce: (0.3, 0.6),
    lifetime: 6,
    shrink: 0.5,
)
`,
    blast: `// What sets the effect off. Its speed throws all the chunks one way.
(
    speed: ${round(0.9 * speed)},
    launch: Cone(direction: (0, 1), angle: 20),
)
`,
    space: is3d ? "YUp" : "SideView",
    gravity,
    scale: round(size / 0.3),
  };
}

const ready = Object.entries(READY).map(([path, text]): [string, Scene] => {
  const [name, file] = path.slice(path.lastIndexOf("/") + 1).split(".") as [string, File];
  const title = name[0].toUpperCase() + name.slice(1).replace("_", " ");
  return [title, { ...BLANK, file, [file]: text, scale: name === "firework" ? 1100 : name === "smoke_trail" ? 720 : 480 }];
});

const field = (rockfield: string, more: Partial<Scene> = {}): Scene => ({
  ...BLANK,
  file: "rockfield",
  rockfield,
  blast: "// Tap the preview to set it off.\n(\n    radius: 120,\n    speed: 150,\n)\n",
  space: "Weightless2d",
  ...more,
});

export const GALLERY: [string, Scene][] = [
  ["A model", breaking(3, true)],
  ["A sprite", breaking(128, false)],
  ...ready,
  ["Asteroids", field("(\n    amount: 40,\n    velocity: AnyDirection(speed: (20, 90)),\n    radius: (12, 45),\n    refill: true,\n)\n")],
  [
    "Belt",
    field(`(
    amount: Density(0.002),
    velocity: AnyDirection(speed: (0, 8)),
    radius: (4, 14),
    kinds: [(weight: 7), (weight: 1, look: (tint: "#fc3"))],
    zones: [(shape: Ring(center: (0, 0), inner: 210, outer: 290), edge: 60)],
    elsewhere: 0.02,
    persistent: true,
)
`),
  ],
  [
    "Rain",
    field(`(
    amount: 700,
    velocity: Heading(direction: (1, -4), speed: (700, 1100)),
    radius: (14, 30),
    face_velocity: true,
    kinds: [(look: (art: Sparks, tint: "#8cbfff99"))],
)
`),
  ],
  ["3D rocks", field("(\n    amount: 150,\n    velocity: AnyDirection(speed: (10, 60)),\n    radius: (15, 60),\n)\n", { space: "Weightless3d" })],
];
