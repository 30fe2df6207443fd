// The code that plays a scene in a game.

import { dependencies } from "../install";
import type { Art } from "./art";
import { isParticleField, read } from "./loader";
import { settingAt, settingsIn } from "./ron";
import { is3d, isWeightless, type Scene } from "./scene";

export const fileName = (file: string): string => `your.${file}.ron`;

const float = (number: number): string => (/[.e]/.test(String(number)) ? String(number) : `${number}.0`);
const load = (path: string): string => `assets.load(${JSON.stringify(path)})`;
const preset = (type: string, file: string): string => `Preset::<${type}>::new(${load(fileName(file))})`;

function launchCode(launch: string): string {
  const direction = settingAt(launch, "direction");
  return direction ? `Launch::Cone { direction: vec3${direction}, angle: ${settingAt(launch, "angle")} }` : `Launch::${launch}`;
}

/** The `.blast` file as builders, for a blast at `point`. */
function blastCode(text: string): string {
  const usual = settingsIn(read("blast", "()").settings);
  const settings = settingsIn(read("blast", text).settings);
  let code = `Blast::new(point, ${settings.get("radius")})`;
  for (const [name, value] of settings) {
    if (name === "radius" || value === usual.get(name)) continue;
    code += `\n        .with_${name}(${name === "launch" ? launchCode(value) : value})`;
  }
  return `let blast = ${code};`;
}

function settingsCode(scene: Scene): string {
  let code = `BlastSettings::default().with_space(BlastSpace::${scene.space})`;
  if (!isWeightless(scene)) code += `.with_gravity(${float(scene.gravity)})`;
  if (scene.timeScale !== 1) code += `.with_time_scale(${float(scene.timeScale)})`;
  return code;
}

/** What differs between the sorts of scene. */
interface Parts {
  /** The statement that starts it. */
  setup: string;
  /** The items that follow the setup. */
  rest: string;
}

function fieldParts(scene: Scene): Parts {
  if (isParticleField(scene)) return { setup: `commands.spawn(${preset("Rockfield", "rockfield")});`, rest: "" };
  const components = [preset("Rockfield", "rockfield"), "BlastableRocks", preset("Blastable", "blastable")];
  if (is3d(scene)) components.push("Look3d::default()");
  return {
    setup: `commands.spawn((\n        ${components.join(",\n        ")},\n    ));`,
    rest: `
pub fn blast_rocks(commands: &mut Commands, point: Vec3) {
    ${blastCode(scene.blast)}
    commands.trigger(blast);
}
`,
  };
}

function victimParts(scene: Scene, art: Art | undefined): Parts {
  const name = art?.name ?? (is3d(scene) ? "your.glb" : "your.png");
  const drawn = is3d(scene) ? `WorldAssetRoot(${load(`${name}#Scene${art?.scene ?? 0}`)})` : `Sprite::from_image(${load(name)})`;
  const note = art ? "" : `// The preview has a ${scene.victim} of ours in place of ${name}.\n    `;
  const event = settingAt(read("blastable", scene.blastable).settings, "chips") ? "Chip" : "Shatter";
  return {
    setup: `${note}commands.spawn((\n        ${preset("Blastable", "blastable")},\n        ${drawn},\n    ));`,
    rest: `
pub fn hit(commands: &mut Commands, victim: Entity, point: Vec3) {
    ${blastCode(scene.blast)}
    commands.trigger(${event}::new(victim, blast));
}
`,
  };
}

function effectParts(scene: Scene): Parts {
  return {
    setup: `commands.insert_resource(Effect(${load(fileName("blastable"))}));`,
    rest: `
#[derive(Resource)]
pub struct Effect(Handle<Blastable>);

/// Run it with \`commands.run_system_cached_with(throw, point)\`.
pub fn throw(In(point): In<Vec3>, mut commands: Commands, effect: Res<Effect>, all: Res<Assets<Blastable>>) {
    let Some(effect) = all.get(&effect.0) else { return };
    ${blastCode(scene.blast)}
    commands.trigger(ThrowChunks::new(point, effect.clone(), blast));
}
`,
  };
}

function partsOf(scene: Scene, art: Art | undefined): Parts {
  if (scene.plays === "rockfield") return fieldParts(scene);
  if (scene.plays === "emitter") return { setup: `commands.spawn((${preset("ChunkEmitter", "emitter")}, Transform::default()));`, rest: "" };
  return scene.victim ? victimParts(scene, art) : effectParts(scene);
}

/** `scene` is what the preview plays. `art` is its victim, if that is the visitor's. */
export function rustFor(scene: Scene, art: Art | undefined): string {
  const isField = scene.plays === "rockfield";
  const { setup, rest } = partsOf(scene, art);
  const code = `use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
${isField ? "use bevy_rockfield::prelude::*;\n" : ""}
/// Add it after \`DefaultPlugins\`, in a game with a ${is3d(scene) ? "`Camera3d` and a light" : "`Camera2d`"}.
pub fn plugin(app: &mut App) {
    app.add_plugins((GoblynBlastPlugin::default(), BlastPresetPlugin, BatchPlugin))${isField ? "\n        .add_plugins((RockfieldPlugin::default(), RockfieldPresetPlugin))" : ""}
        .insert_resource(${settingsCode(scene)})
        .add_systems(Startup, setup);
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    ${setup}
}
${rest}`;
  const manifest = dependencies(REPOSITORY, code, is3d(scene) ? ["pbr", "presets"] : ["presets"]);
  return `${manifest.replace(/^/gm, "// ")}\n${code}`;
}
