// Reads presets with the loader that a game uses.

import { readPreset } from "../../pkg/demos";
import { settingAt } from "./ron";
import { BLANK, type File, FILES, FILES_OF, type Scene } from "./scene";

export interface Reading {
  /** Every setting in its long form. It is empty if there is a problem. */
  settings: string;
  problem?: string;
  /** The problem's line, from 1. */
  line?: number;
}

export function read(file: File, text: string): Reading {
  const reading = readPreset(file, text);
  const { settings, problem, line } = reading;
  reading.free();
  return { settings, problem, line };
}

/** A scene with the last good text of each file that has a mistake. */
export function playable(scene: Scene): Scene {
  const playing = { ...scene, good: {} };
  for (const file of FILES) {
    const texts = [scene[file], scene.good[file]];
    playing[file] = texts.find((text) => text !== undefined && !read(file, text).problem) ?? BLANK[file];
  }
  return playing;
}

/** A scene in which the open file now has `text`. */
export function withText(scene: Scene, text: string): Scene {
  const { file } = scene;
  const others = Object.entries(scene.good).filter(([other]) => other !== file);
  const good = Object.fromEntries(others);
  if (read(file, text).problem) good[file] = playable(scene)[file];
  return { ...scene, [file]: text, good };
}

/** Whether a scene's `.blastable`, or one of its extras, breaks the victim's own art. */
export const cuts = (playing: Scene): boolean => /\b(cut|grid): ?[^ N]/.test(read("blastable", playing.blastable).settings);

/** Whether a scene is a field of particles, which cannot be victims or meshes. */
export const isParticleField = (playing: Scene): boolean =>
  playing.plays === "rockfield" && settingAt(read("rockfield", playing.rockfield).settings, "particles") === "true";

/** Whether a scene throws particles, which the preview cannot count. */
export const throwsParticles = (playing: Scene): boolean =>
  FILES_OF[playing.plays].some((file) => /\bparticles: ?true/.test(read(file, playing[file]).settings));
