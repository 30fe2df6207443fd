// The program that plays a scene's file in a game.

import { dependencies } from "../code";
import { is3d, isWeightless, type Scene } from "./scene";
import type { Settings } from "./sliders";

export const fileName = (file: string): string => `your.${file}.ron`;

const float = (number: number | string): string => (/[.e]/.test(String(number)) ? String(number) : `${number}.0`);

/** `Blast`'s builders, for the settings that are not the `usual` ones. */
function blastCode(blast: Settings, usual: Settings): string {
  const builder = ([name, value]: [string, string]): string => {
    const numbers = value.match(/-?\d[\d.e-]*/g) ?? [];
    const cone = `Cone { direction: Vec3::new(${numbers.slice(0, 3).join(", ")}), angle: ${numbers[3]} }`;
    return `.with_${name}(${name !== "launch" ? value : `Launch::${numbers.length ? cone : value}`})`;
  };
  const own = [...blast].filter(([name, value]) => name !== "radius" && value !== usual.get(name));
  return `Blast::new(Vec3::ZERO, ${blast.get("radius")})${own.map(builder).join("")}`;
}

/** `art` is the name of the victim's file, if there is a victim. */
export function rustFor(scene: Scene, [blast, usual]: Settings[], art: string | undefined): string {
  const load = (type: string, file: string): string => `Preset::<${type}>::new(assets.load("${fileName(file)}"))`;
  const world = `BlastSettings::default().with_space(BlastSpace::${scene.space})`
    + (isWeightless(scene) ? "" : `.with_gravity(${float(scene.gravity)})`)
    + (scene.timeScale === 1 ? "" : `.with_time_scale(${float(scene.timeScale)})`);
  const lines = [`commands.insert_resource(${world});`, ...(is3d(scene) ? ["commands.init_resource::<ChunkLooks3d>();"] : [])];
  let [plugins, more] = ["GoblynBlastPlugin::default(), BlastPresetPlugin, BatchPlugin", ""];
  if (scene.file === "rockfield") {
    plugins = `RockfieldPlugin::default(), RockfieldPresetPlugin, ${plugins}`;
    lines.push(`commands.spawn(${is3d(scene) ? `(${load("Rockfield", "rockfield")}, Look3d::default())` : load("Rockfield", "rockfield")});`);
  } else if (scene.file === "emitter") {
    lines.push(`commands.spawn((${load("ChunkEmitter", "emitter")}, Transform::default()));`);
  } else {
    const drawn = !art ? "Transform::default()" : is3d(scene) ? `WorldAssetRoot(assets.load("${art}#Scene0"))` : `Sprite::from_image(assets.load("${art}"))`;
    lines.push(`commands.spawn((${load("Blastable", "blastable")}, ${drawn}));`);
    more = `
fn set_off(commands: &mut Commands, victim: Entity) {
    commands.trigger(Shatter::new(victim, ${blastCode(blast, usual)}));
}
`;
  }
  const code = `use bevy::prelude::*;
use bevy_goblyn_blast::prelude::*;
${scene.file === "rockfield" ? "use bevy_rockfield::prelude::*;\n" : ""}
/// Add it after \`DefaultPlugins\`.
fn plugin(app: &mut App) {
    app.add_plugins((${plugins})).add_systems(Startup, setup);
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    ${lines.join("\n    ")}
}
${more}`;
  const manifest = dependencies(code, [is3d(scene) ? "pbr" : "batch", "presets"]);
  return `${manifest.replace(/^/gm, "// ")}\n${code}`;
}
