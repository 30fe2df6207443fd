// The demos. Each has an arm in `src/main.rs`, and a picture in `docs/images`.

export interface Control {
  keys: string;
  does: string;
  /** On a touch screen: a stick for the arrow keys, or a button for the key with this code. */
  touch?: string;
}

export interface Demo {
  /** The example's name. */
  name: string;
  title: string;
  about: string;
  controls: Control[];
  /** The features of the plugins that its source needs. */
  features?: string[];
  isLarge?: boolean;
}

const arrows = (does: string): Control => ({ keys: "Arrows", does, touch: "stick" });
const start: Control = { keys: "Enter", does: "start" };
const pause: Control = { keys: "Esc", does: "pause", touch: "Escape" };

export const DEMOS: Demo[] = [
  {
    name: "goblyn_stomp",
    features: ["batch", "presets"],
    title: "Goblyn Stomp",
    about: "Hold a street against a growing horde, with your boots and five mines.",
    controls: [
      start,
      arrows("run"),
      { keys: "Space", does: "stomp", touch: "Space" },
      { keys: "Z", does: "lay mine", touch: "KeyZ" },
      { keys: "X", does: "set off", touch: "KeyX" },
      pause,
    ],
    isLarge: true,
  },
  {
    name: "rockdodger",
    features: ["batch", "presets"],
    title: "Rockdodger",
    about: "Fly right through a thickening field. Your exhaust pushes rocks.",
    controls: [start, arrows("thrust"), pause],
    isLarge: true,
  },
  {
    name: "rockfield",
    title: "A rockfield",
    about: "Forty rocks stay in view, wherever the camera goes.",
    controls: [arrows("move the camera")],
  },
  {
    name: "blast",
    features: ["presets"],
    title: "A blast",
    about: "A crowd becomes a fountain.",
    controls: [{ keys: "Click", does: "blast" }],
  },
  {
    name: "break_anything",
    features: ["batch", "presets", "text"],
    title: "Break anything",
    about: "Sprites, a word and a mesh break into their own pieces.",
    controls: [{ keys: "Click", does: "blast" }],
  },
  {
    name: "fireworks",
    features: ["batch", "presets"],
    title: "Fireworks",
    about: "Rockets, trails and stars, from one preset.",
    controls: [{ keys: "Click", does: "send one up" }],
  },
  {
    name: "side_view",
    features: ["batch", "presets"],
    title: "Side view",
    about: "Crates, coins, a lift and rain in a tile level.",
    controls: [{ keys: "Click", does: "lob a grenade" }],
  },
  {
    name: "belt",
    features: ["batch", "presets"],
    title: "A belt",
    about: "Rocks that orbit and split, and stay gone once you have shot them. A green arrow leads back.",
    controls: [arrows("fly"), { keys: "Space", does: "fire", touch: "Space" }],
  },
  { name: "split_screen", title: "Split screen", about: "One field for two cameras.", controls: [] },
  {
    name: "shooting_range",
    features: ["pbr", "presets"],
    title: "A shooting range",
    about: "A wall, a window, a fence and barrels break where they are hit.",
    controls: [
      { keys: "Click", does: "shoot" },
      { keys: "Drag", does: "slice" },
      { keys: "Space", does: "new targets", touch: "Space" },
    ],
  },
  {
    name: "three_d",
    features: ["pbr", "presets"],
    title: "Hills in 3D",
    about: "Meteors break props, in metres.",
    controls: [],
  },
  {
    name: "asteroid_ring",
    features: ["pbr", "presets"],
    title: "A planet's ring",
    about: "A chase camera in a 3D field.",
    controls: [arrows("steer")],
  },
  {
    name: "stress",
    features: ["batch"],
    title: "Stress test",
    about: "How many rocks and chunks can this browser draw?",
    controls: [
      { keys: "Up", does: "double", touch: "ArrowUp" },
      { keys: "Down", does: "halve", touch: "ArrowDown" },
      { keys: "Left", does: "particles or entities", touch: "ArrowLeft" },
      { keys: "Right", does: "clear remains", touch: "ArrowRight" },
    ],
  },
];
