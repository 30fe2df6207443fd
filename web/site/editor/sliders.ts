// Sliders for the main settings. They show what the loader has read, and edit the text.

import { make } from "../elements";
import type { File, Scene } from "./scene";

/** Each setting of the open file, as the loader writes it. */
export type Settings = Map<string, string>;

interface Slider {
  setting: string;
  /** For a length or a speed, as a share of the scene's scale. */
  max: number;
  isLength?: boolean;
  min?: number;
  isWhole?: boolean;
  /** For a value with several numbers: its label, and which of them it moves. */
  part?: [string, number];
  /** Why it would do nothing, or could not be written. */
  idle?: (settings: Settings, scene: Scene) => string | false;
}

const NUMBER = /-?\d+(\.\d+)?(e-?\d+)?/g;
const has = (settings: Settings, name: string): boolean => settings.get(name) !== "None";
const isCut = (settings: Settings): string | false => (has(settings, "cut") || has(settings, "grid")) && "The cut decides this.";
const needsLifetime = (settings: Settings, scene: Scene): string | false =>
  !has(settings, "lifetime") && !scene.space.startsWith("Weightless") && "It needs a lifetime.";
export const needsFloor = (_: Settings, scene: Scene): string | false => scene.space.startsWith("Weightless") && "It needs a floor.";

const range = (setting: string, slider: Omit<Slider, "setting">): Slider[] =>
  ["min", "max"].map((end, index) => ({ setting, part: [`${setting}, ${end}`, index], ...slider }));

const SLIDERS: Record<File, Slider[]> = {
  blastable: [
    { setting: "cut", min: 1, max: 120, isWhole: true, idle: (it) => has(it, "grid") && "The grid decides this." },
    { setting: "chunks", max: 200, isWhole: true, idle: isCut },
    ...range("outward_speed", { max: 2, isLength: true }),
    { setting: "bounce", part: ["bounce, vertical", 0], max: 0.95, idle: needsFloor },
    { setting: "bounce", part: ["bounce, ground", 1], max: 1, idle: needsFloor },
    { setting: "drag", max: 10 },
    { setting: "gravity_scale", min: -1, max: 2, idle: needsFloor },
    { setting: "chunk_radius", max: 0.12, isLength: true, idle: isCut },
    { setting: "lifetime", min: 0.1, max: 10 },
    { setting: "shrink", max: 3, idle: needsLifetime },
    { setting: "fade", max: 3, idle: needsLifetime },
  ],
  blast: [
    { setting: "speed", max: 2.5, isLength: true },
    { setting: "speed_spread", max: 1 },
    { setting: "radius", max: 1, isLength: true },
  ],
  emitter: [
    { setting: "when", part: ["when: Every", 0], min: 0.01, max: 0.5, idle: (it) => !it.get("when")?.startsWith("Every") && "It is not Every." },
    { setting: "when", part: ["when: Moved", 0], min: 0.002, max: 0.1, isLength: true, idle: (it) => !it.get("when")?.startsWith("Moved") && "It is not Moved." },
    { setting: "inherit_velocity", max: 1 },
    { setting: "duration", min: 0.1, max: 10 },
  ],
  rockfield: [
    { setting: "amount", max: 1500, isWhole: true, idle: (it) => !it.get("amount")?.startsWith("Count") && "The file has a density." },
    ...range("radius", { max: 0.15, isLength: true }),
    ...range("spin", { min: -6, max: 6, idle: (it) => it.get("face_velocity") === "true" && "Rocks face their velocity." }),
    { setting: "wind", part: ["wind, x", 0], min: -0.6, max: 0.6, isLength: true },
    { setting: "parallax", max: 1.5 },
    { setting: "time_scale", max: 3 },
  ],
};

/** `value` with one of its numbers changed. The other end of a range gives way. */
function changed(value: string, part: number, to: number): string {
  if (value === "None") return String(to);
  let index = 0;
  const replace = (old: string): string => {
    const own = index++;
    if (own === part) return String(to);
    return value.startsWith("(min") ? String((own < part ? Math.min : Math.max)(+old, to)) : old;
  };
  return value.replace(/^Some\((.*)\)$/, "$1").replace(NUMBER, replace);
}

export interface Control {
  element: HTMLElement;
  /** Shows a value, or with a `reason` that it is idle. */
  show(value: number | undefined, reason: string | false): void;
}

export function control(label: string, [min, max]: [number, number], isWhole: boolean, set: (value: number) => void): Control {
  const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50));
  const input = make("input", { type: "range", min: String(min), max: String(max), step: String(step), ariaLabel: label });
  const [reading, why] = [make("span", {}), make("small", {})];
  input.oninput = (): void => set(Number(input.valueAsNumber.toPrecision(4)));
  return {
    element: make("label", { className: "slider" }, make("span", {}, label), reading, input, why),
    show(value, reason): void {
      input.disabled = reason !== false;
      input.valueAsNumber = value ?? min;
      reading.textContent = String(value ?? "none");
      why.textContent = reason || "";
    },
  };
}

/** The sliders of a scene's open file. `update` takes nothing while that has a mistake. */
export function fileSliders(
  { file, scale }: Scene,
  write: (setting: string, value: string) => void,
): { elements: HTMLElement[]; update(settings: Settings | undefined, scene: Scene): void } {
  let known: Settings | undefined;
  const controls = SLIDERS[file].map((slider) => {
    const { setting, part: [label, index] = [setting, 0] } = slider;
    const ends = [slider.min ?? 0, slider.max].map((end) => Number((end * (slider.isLength ? scale : 1)).toPrecision(2)));
    const set = (value: number): void => write(setting, changed(known?.get(setting) ?? "None", index, value));
    return { slider, index, ...control(label, ends as [number, number], slider.isWhole ?? false, set) };
  });
  return {
    elements: controls.map(({ element }) => element),
    update(settings, scene): void {
      known = settings ?? known;
      for (const { slider, index, show } of controls) {
        const number = known?.get(slider.setting)?.match(NUMBER)?.[index];
        show(number === undefined ? undefined : +number, settings ? (slider.idle?.(settings, scene) ?? false) : "");
      }
    },
  };
}
