// Which victim a scene shows, and what a file that is dropped is for.

import { type Art, assetName, loadArt } from "./art";
import { breaking, scaleFor } from "./gallery";
import { cuts, playable } from "./loader";
import { FILES_OF, is3d, propsFor, type Scene } from "./scene";
import type { Work } from "./work";

/** The visitor's files that have loaded, by their names. */
export const ownArt = new Map<string, Art>();

/** The victims that a scene's view can show. */
export function choicesFor(scene: Scene): string[] {
  const own = [...ownArt.values()].filter((art) => art.is3d === is3d(scene));
  return [...propsFor(scene), ...own.map((art) => art.name)];
}

/** The victim that the preview shows. It is a prop if the scene's own cannot be shown, or if a `cut` has no victim. */
export function victimOf(playing: Scene): string {
  if (playing.plays !== "blastable") return "";
  if (choicesFor(playing).includes(playing.victim)) return playing.victim;
  return playing.victim || cuts(playing) ? propsFor(playing)[0] : "";
}

/** Why the preview does not show the visitor's victim as it is, if it does not. */
export function victimWarning(scene: Scene): string {
  const art = ownArt.get(scene.victim);
  const name = scene.victim.slice(0, 100);
  if (!/\.(png|glb)$/.test(scene.victim)) return "";
  if (!art) return `Ours stands in for ${name}, which the page does not keep. Drop it in again.`;
  if (art.is3d !== is3d(scene)) return `Ours stands in for ${name}, which needs a ${art.is3d ? "3D" : "2D"} view.`;
  if (art.missing.length === 0) return "";
  return `${name} is white, since its texture is in another file. Give that too: ${art.missing.join(", ").slice(0, 200)}`;
}

/** An effect that cuts art of about this size takes the new victim. Any other stays as it is, beside a new one. */
function makeVictim(work: Work, art: Art): void {
  const { scene } = work;
  const doublings = Math.abs(Math.log2(scaleFor(art.size) / scene.scale));
  const isSimilar = is3d(scene) === art.is3d && doublings < 0.8;
  if (scene.plays === "blastable" && isSimilar && (scene.victim === art.name || cuts(playable(scene)))) {
    work.put(work.title, { ...scene, victim: art.name });
  } else {
    work.add(art.name.slice(0, 30), breaking(art.name, art.size, art.is3d));
  }
}

/** Loads art that a look names, a model's missing textures, or else a victim. Throws an error that names the file. */
export async function takeFiles(work: Work, files: File[]): Promise<void> {
  const load = async (file: File, others: File[]): Promise<Art> => {
    const art = await loadArt(file, others).catch((error: Error) => {
      throw new Error(`${file.name.slice(0, 100)} ${error.message}.`);
    });
    ownArt.set(art.name, art);
    return art;
  };

  // A look names a file as "star.png", or a part of one as "rock.glb#Mesh0/Primitive0".
  const { scene } = work;
  const texts = FILES_OF[scene.plays].map((file) => scene[file]).join();
  const named = files.filter((file) => ['"', "#"].some((end) => texts.includes(`"${assetName(file)}${end}`)));
  for (const file of named) await load(file, files);

  const unfinished = [...ownArt.values()].filter((art) => files.some(({ name }) => art.missing.includes(name)));
  for (const art of unfinished) await load(art.files[0], [...files, ...art.files]);

  // A picture that has gone into a look or onto a model is not also the victim.
  const model = files.find((file) => assetName(file).endsWith(".glb") && !named.includes(file));
  const victim = model ?? (named.length + unfinished.length === 0 ? files[0] : undefined);
  if (victim) makeVictim(work, await load(victim, files));
}
