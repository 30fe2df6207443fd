// Scenes to start from.

import { BLANK, type Scene, type Subject } from "./scene";

const READY = import.meta.glob<string>("../../../crates/*/presets/*.ron", { query: "?raw", import: "default", eager: true });

const round = (number: number): number => Number(number.toPrecision(2));

/** The scale that frames a victim whose longest side is `size`. */
export const scaleFor = (size: number): number => round(size / 0.3);

/** A scene that breaks a victim whose longest side is `size`: in metres, if a model could be in those. */
export function breaking(victim: string, size: number, is3d: boolean): Scene {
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
    victim,
    space: is3d ? "YUp" : "SideView",
    gravity,
    scale: scaleFor(size),
  };
}

const ready = Object.entries(READY).map(([path, text]): [string, Scene] => {
  const [name, file] = path.slice(path.lastIndexOf("/") + 1).split(".") as [string, Subject];
  const title = name[0].toUpperCase() + name.slice(1).replace("_", " ");
  return [title, { ...BLANK, plays: file, file, [file]: text, scale: name === "firework" ? 1100 : name === "smoke_trail" ? 720 : 480 }];
});

const field = (rockfield: string, more: Partial<Scene> = {}): Scene => ({
  ...BLANK,
  plays: "rockfield",
  file: "rockfield",
  rockfield,
  blast: "// Tap the preview to set it off.\n(\n    radius: 120,\n    speed: 150,\n)\n",
  space: "Weightless2d",
  ...more,
});

const GLASS: Scene = {
  ...breaking("pane", 2, true),
  blastable: `// Click the pane: its cracks run out from there.
(
    cut: 60,
    pattern: Impact,
    outward_speed: (0.2, 0.8),
    spin: (-4, 4),
    bounce: (0.2, 0.5),
    lifetime: 5,
    fade: 0.5,
)
`,
  blast: "// The pieces nearest to the hit fly fastest.\n(\n    radius: 1.2,\n    speed: 4,\n    falloff: 0.9,\n    launch: Radial,\n)\n",
};

const WOOD: Scene = {
  ...breaking("fence", 2, true),
  blastable: `// Each plank splits along its length. For a barrel or a crate, add \`hollow: true\`.
(
    cut: 48,
    pattern: Splinters,
    outward_speed: (0.8, 2.5),
    spin: (-6, 6),
    lifetime: 5,
    shrink: 0.5,
    look: (inside: "#f4dcae"),
)
`,
};

const WALL: Scene = {
  ...breaking("wall", 2, true),
  blastable: `// Click the wall: it loses the pieces that are hit, and those that nothing holds any more.
(
    cut: 130,
    chips: Base,
    outward_speed: (0.1, 0.5),
    lifetime: 5,
    shrink: 0.5,
)
`,
  blast: "// Its radius is the size of the hole.\n(\n    radius: 0.25,\n    speed: 3,\n    launch: Radial,\n)\n",
};

/** By their titles. */
export const GALLERY = new Map<string, Scene>([
  ["A model", breaking("lighthouse", 3, true)],
  ["A sprite", breaking("ship", 128, false)],
  ["Glass", GLASS],
  ["Wood", WOOD],
  ["A wall", WALL],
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
]);
