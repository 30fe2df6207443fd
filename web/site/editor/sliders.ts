// Controls for the main settings. They show what the loader has read, and edit the text.

import { choice, slider } from "./controls";
import { read } from "./loader";
import { edited, setSetting, settingAt } from "./ron";
import { type File, is3d, isWeightless, type Scene } from "./scene";

/** Says why a control would do nothing, if it would. `settings` is the open file, as the loader writes it. */
type Idle = (settings: string, scene: Scene) => string | undefined;

interface NumberSetting {
  setting: string;
  label?: string;
  min?: number;
  max: number;
  /** For a length or a speed, `min` and `max` are shares of the scene's scale. */
  isLength?: boolean;
  isWhole?: boolean;
  /** Which of the value's numbers it moves. The two ends of a range are -2 and -1. */
  index?: number;
  /** The value that it starts from if the file has none, where one number would not do. */
  start?: string;
  idle?: Idle;
}

interface ChoiceSetting {
  setting: string;
  /** The first is the default. */
  options: string[];
  idle?: Idle;
}

const NUMBER = /-?\d+(\.\d+)?(e-?\d+)?/g;
/** What a `cut` has if it sets none. */
const BOUNCE = "(vertical: 0.3, ground: 0.55)";
const OFF_OR_ON = ["false", "true"];

const unless = (setting: string, pattern: RegExp, reason: string): Idle => (settings) =>
  pattern.test(settingAt(settings, setting) ?? "") ? undefined : reason;
const isCut: Idle = (settings) => ((settingAt(settings, "cut") ?? settingAt(settings, "grid")) ? "The cut decides this." : undefined);
const needsCut = unless("cut", /./, "It needs a cut.");
const needs3d: Idle = (_, scene) => (is3d(scene) ? undefined : "It needs 3D.");
const needsLifetime: Idle = (settings, scene) => (settingAt(settings, "lifetime") || isWeightless(scene) ? undefined : "It needs a lifetime.");
export const needsFloor: Idle = (_, scene) => (isWeightless(scene) ? "It needs a floor." : undefined);

function range(ends: NumberSetting): NumberSetting[] {
  const label = ends.label ?? ends.setting;
  return [
    { ...ends, label: `${label}, min`, index: -2 },
    { ...ends, label: `${label}, max`, index: -1 },
  ];
}

const CONTROLS: Record<File, (NumberSetting | ChoiceSetting)[]> = {
  blastable: [
    { setting: "cut", min: 1, max: 200, isWhole: true },
    { setting: "chunks", max: 200, isWhole: true, idle: isCut },
    { setting: "pattern", options: ["Even", "Impact", "Splinters"], idle: needsCut },
    { setting: "chips", options: ["None", "Base", "Rim", "Core"], idle: needsCut },
    { setting: "hollow", options: OFF_OR_ON, idle: (settings, scene) => needsCut(settings, scene) ?? needs3d(settings, scene) },
    { setting: "particles", options: OFF_OR_ON },
    ...range({ setting: "outward_speed", max: 2, isLength: true }),
    { setting: "bounce", label: "bounce, vertical", start: BOUNCE, max: 0.95, idle: needsFloor },
    { setting: "bounce", label: "bounce, ground", start: BOUNCE, index: 1, max: 1, idle: needsFloor },
    { setting: "drag", max: 10 },
    { setting: "gravity_scale", min: -1, max: 2, idle: needsFloor },
    { setting: "chunk_radius", max: 0.12, isLength: true, idle: isCut },
    { setting: "lifetime", min: 0.1, max: 10 },
    { setting: "shrink", max: 3, idle: needsLifetime },
    { setting: "fade", max: 3, idle: needsLifetime },
    { setting: "look.facing", options: ["Camera", "Upright", "Surface"], idle: (settings, scene) => needs3d(settings, scene) ?? isCut(settings, scene) },
  ],
  blast: [
    { setting: "speed", max: 2.5, isLength: true },
    { setting: "speed_spread", max: 1 },
    { setting: "radius", max: 1, isLength: true },
    { setting: "falloff", max: 1 },
  ],
  emitter: [
    { setting: "when", label: "when: Every", min: 0.01, max: 0.5, idle: unless("when", /^Every/, "It is not Every.") },
    { setting: "when", label: "when: Moved", min: 0.002, max: 0.1, isLength: true, idle: unless("when", /^Moved/, "It is not Moved.") },
    { setting: "inherit_velocity", max: 1 },
    { setting: "duration", min: 0.1, max: 10 },
    { setting: "throws.particles", options: OFF_OR_ON },
    { setting: "follow", options: OFF_OR_ON },
  ],
  rockfield: [
    { setting: "amount", max: 1500, isWhole: true, idle: unless("amount", /^Count/, "The file has a density.") },
    { setting: "particles", options: OFF_OR_ON },
    ...range({ setting: "velocity", label: "speed", max: 2, isLength: true, idle: unless("velocity", /speed/, "It needs a velocity of Heading or AnyDirection.") }),
    ...range({ setting: "radius", max: 0.15, isLength: true }),
    ...range({ setting: "spin", min: -6, max: 6, idle: unless("face_velocity", /false/, "Rocks face their velocity.") }),
    { setting: "wind", label: "wind, x", min: -0.6, max: 0.6, isLength: true },
    { setting: "parallax", max: 1.5 },
    { setting: "time_scale", max: 3 },
  ],
};

const numbersIn = (value: string | undefined): number[] => value?.match(NUMBER)?.map(Number) ?? [];

/** `value` with the number at `index` changed. The other end of a range gives way. */
function changed(value: string | undefined, index: number, to: number): string {
  if (value === undefined) return String(to);
  const numbers = numbersIn(value);
  numbers.splice(index, 1, to);
  if (index < 0) {
    const [min, max] = numbers.slice(-2);
    numbers.splice(-2, 2, Math.min(min, to), Math.max(max, to));
  }
  return value.replace(NUMBER, () => String(numbers.shift()));
}

interface Control {
  element: HTMLElement;
  idle?: Idle;
  /** Shows the file's value. With a reason, the control is idle. */
  show(reason?: string): void;
}

export interface Sliders {
  elements: HTMLElement[];
  /** `playing` is `scene` with no mistakes. */
  show(scene: Scene, playing: Scene): void;
}

/** The controls of a scene's open file. They never write what the loader would refuse. */
export function fileSliders({ file, scale }: Scene, write: (setting: string, value: string) => void): Sliders {
  let text = "";
  let settings = "";
  const refusal = (setting: string, value: string): string | undefined => {
    const { problem } = read(file, edited(text, setSetting(text, setting, value)));
    return problem && `That would be refused: ${problem.replace(/^line \d+: /, "").replaceAll("`", "")}.`;
  };

  const numberControl = (own: NumberSetting): Control => {
    const { setting, index = 0 } = own;
    const [min, max] = [own.min ?? 0, own.max].map((end) => Number((end * (own.isLength ? scale : 1)).toPrecision(2)));
    const valueFor = (number: number): string => changed(settingAt(settings, setting) ?? own.start, index, number);
    const control = slider(own.label ?? setting, min, max, own.isWhole ?? false, (number) => {
      const reason = refusal(setting, valueFor(number));
      if (reason) show(reason);
      else write(setting, valueFor(number));
    });
    const show = (idle?: string): void =>
      control.show(numbersIn(settingAt(settings, setting)).at(index), idle ?? refusal(setting, valueFor(max)));
    return { element: control.element, show, idle: own.idle };
  };

  const choiceControl = (own: ChoiceSetting): Control => {
    const { setting, options } = own;
    const control = choice(setting, options, (option) => write(setting, option));
    const show = (idle?: string): void =>
      control.show(settingAt(settings, setting) ?? options[0], (option) => idle ?? refusal(setting, option));
    return { element: control.element, show, idle: own.idle };
  };

  const controls = CONTROLS[file].map((own) => ("options" in own ? choiceControl(own) : numberControl(own)));
  return {
    elements: controls.map(({ element }) => element),
    show(scene, playing): void {
      text = playing[file];
      settings = read(file, text).settings;
      // While the file has a mistake, the page shows that as the reason.
      const hasMistake = scene[file] !== text;
      for (const { show, idle } of controls) show(hasMistake ? "" : idle?.(settings, scene));
    },
  };
}
