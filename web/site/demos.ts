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
  isLarge?: boolean;
}

const arrows = (does: string): Control => ({ keys: "Arrows", does, touch: "stick" });
const start: Control = { keys: "Enter", does: "start" };
const pause: Control = { keys: "Esc", does: "pause", touch: "Escape" };

export const DEMOS: Demo[] = [
  {
    name: "goblyn_stomp",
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
    title: "Rockdodger",
    about: "Fly right through a thickening field. Your exhaust pushes rocks.",
    controls: [start, arrows("thrust"), pause],
    isLarge: true,
  },
  {
    name: "playground",
    title: "Playground",
    about: "Tune both plugins with sliders. Download your presets, or share the address.",
    controls: [
      { keys: "Click", does: "blast" },
      { keys: "Arrows", does: "pan" },
      { keys: "Wheel", does: "zoom" },
      { keys: "Q E", does: "rotate" },
      { keys: "G", does: "gizmos", touch: "KeyG" },
      { keys: "R", does: "restart", touch: "KeyR" },
      { keys: "Enter", does: "download", touch: "Enter" },
    ],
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
    title: "A blast",
    about: "A crowd becomes a fountain.",
    controls: [{ keys: "Click", does: "blast" }],
  },
  {
    name: "side_view",
    title: "Side view",
    about: "Crates, coins and dust in a tile level.",
    controls: [{ keys: "Click", does: "lob a grenade" }],
  },
  {
    name: "belt",
    title: "A belt",
    about: "Rocks that stay put, and stay gone once you have shot them.",
    controls: [arrows("fly"), { keys: "Space", does: "fire", touch: "Space" }],
  },
  { name: "split_screen", title: "Split screen", about: "One field for two cameras.", controls: [] },
  { name: "three_d", title: "Hills in 3D", about: "Meteors break crates, in metres.", controls: [] },
  {
    name: "asteroid_ring",
    title: "A planet's ring",
    about: "A chase camera in a 3D field.",
    controls: [arrows("steer")],
  },
  {
    name: "stress",
    title: "Stress test",
    about: "How many rocks and chunks can this browser draw?",
    controls: [
      { keys: "Up", does: "double", touch: "ArrowUp" },
      { keys: "Down", does: "halve", touch: "ArrowDown" },
      { keys: "B", does: "batching", touch: "KeyB" },
      { keys: "C", does: "clear remains", touch: "KeyC" },
    ],
  },
];
