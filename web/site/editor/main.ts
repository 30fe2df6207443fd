// The effect editor: keeps the text, the sliders, the preview, the Rust and the address in step.

import { readPreset, replay, runEditor, setSpeed, showScene } from "../../pkg/demos";
import { coloured } from "../code";
import { byId, copyButton, make } from "../elements";
import { loadProgram, stop } from "../program";
import { type Art, loadArt } from "./art";
import { breaking, GALLERY } from "./gallery";
import { followGestures } from "./gestures";
import { reference } from "./reference";
import { warn } from "./reports";
import { settingsIn } from "./ron";
import { fileName, rustFor } from "./rust";
import { BLANK, type File as PresetFile, FILES, fromLink, is3d, isWeightless, type Scene, toLink } from "./scene";
import { control, fileSliders, needsFloor, type Settings } from "./sliders";
import { PresetText } from "./text";

const input = (id: string): HTMLInputElement => byId(id) as HTMLInputElement;
const text = new PresetText(byId("text"), (typed) => change({ [scene.file]: typed }));

/** What the visitor has typed and chosen. */
let scene = BLANK;
/** The same, with the last text of each file that had no mistake. */
let playing = BLANK;
const arts: Art[] = [];
/** The files of a model that lacks textures, and the names of those. */
let unfinished: { files: File[]; missing: string[] } | undefined;
let showSliders: (settings: Settings | undefined) => void;
let pendingLink: number | undefined;

function read(file: PresetFile, typed: string): { settings?: Settings; problem?: string; line: number } {
  const reading = readPreset(file, typed);
  const { settings, problem, line } = reading;
  reading.free();
  return { settings: problem ? undefined : settingsIn(settings), problem, line };
}

function rust(): string {
  const [victim, blast, usual] = [read("blastable", playing.blastable), read("blast", playing.blast), read("blast", "()")].map((it) => it.settings ?? new Map());
  const isCut = victim.get("cut") !== "None" || victim.get("grid") !== "None";
  const art = arts.findLast((it) => it.is3d === is3d(scene))?.name ?? (isCut ? `your.${is3d(scene) ? "glb" : "png"}` : undefined);
  return rustFor(playing, [blast, usual], art);
}

function refresh(): void {
  const readings = Object.fromEntries(FILES.map((file) => [file, read(file, scene[file])]));
  playing = { ...scene, ...Object.fromEntries(FILES.filter((file) => readings[file].problem).map((file) => [file, playing[file]])) };
  const { settings, problem, line } = readings[scene.file];
  const bad = problem ? scene.file : FILES.find((file) => readings[file].problem);
  const message = bad && `${fileName(bad)}, line ${readings[bad].line}: ${readings[bad].problem}`;
  Object.assign(byId("problem"), { textContent: message, hidden: !bad });
  // Not in the middle of the text box's own update.
  queueMicrotask(() => text.mark(line, problem));
  showSliders(settings);
  byId("rust").replaceChildren(...coloured(rust()));
  input("view").value = is3d(scene) ? "3d" : scene.space === "TopDown" ? "above" : "side";
  input("floor").checked = !isWeightless(scene);
}

/** Makes a change that the visitor has asked for. */
function change(part: Partial<Scene>): void {
  const before = JSON.stringify(playing);
  scene = { ...scene, ...part };
  refresh();
  byId("warning").hidden = true;
  if (JSON.stringify(playing) !== before) showScene(JSON.stringify(playing));
  // Browsers refuse a change of address in every frame of a drag.
  clearTimeout(pendingLink);
  pendingLink = window.setTimeout(share, 300);
}

function share(): string {
  history.replaceState(null, "", `${location.pathname}#${toLink(scene)}`);
  return location.href;
}

/** Sets the page up for another scene, or another of its files. */
function lay(next: Scene): void {
  text.open(next[next.file], next.file === scene.file && scene !== BLANK);
  const sliders = fileSliders(next, (setting, value) => text.set(setting, value));
  const most = Number(Math.max(next.gravity * 3, next.scale).toPrecision(1));
  const gravity = control("gravity, in the Rust", [most / 100, most], false, (gravity) => change({ gravity }));
  byId("sliders").replaceChildren(...sliders.elements, gravity.element);
  showSliders = (settings): void => {
    sliders.update(settings, scene);
    gravity.show(scene.gravity, needsFloor(new Map(), scene));
  };
  const tab = (file: PresetFile): HTMLElement =>
    make("button", { type: "button", ariaPressed: String(file === next.file), onclick: () => open({ ...scene, file }) }, `.${file}`);
  const focused = [...byId("tabs").children].indexOf(document.activeElement as Element);
  byId("tabs").replaceChildren(...FILES.map(tab));
  (byId("tabs").children[focused] as HTMLElement | undefined)?.focus();
  byId("download").textContent = `Download ${fileName(next.file)}`;
  byId("reference").replaceChildren(...reference(next.file, input("search").value));
}

function open(next: Scene): void {
  lay(next);
  change(next);
}

/** A scene of the gallery; if it breaks a victim, then one that suits the visitor's. */
function forOwnArt(start: Scene): Scene {
  const art = arts.findLast((it) => it.is3d === is3d(start));
  return art && start.file === "blastable" && settingsIn(start.blastable).has("cut") ? breaking(art.size, art.is3d) : start;
}

async function takeArt(given: File[]): Promise<void> {
  const files = given.some(({ name }) => unfinished?.missing.includes(name)) ? [...given, ...(unfinished?.files ?? [])] : given;
  const file = files.find(({ name }) => /\.glb$/i.test(name)) ?? files[0];
  if (!file) return;
  // If the file brings the program down, the page starts again and says so.
  sessionStorage.setItem("reading", file.name);
  try {
    const art = await loadArt(file, files);
    unfinished = { files, missing: art.missing };
    arts.push(art);
    byId("art").textContent = `${file.name.slice(0, 100)} is the victim.`;
    const fitting = breaking(art.size, art.is3d);
    // An effect that cuts art of about this size is the visitor's own work, and stays.
    const isCut = read("blastable", playing.blastable).settings?.get("cut") !== "None";
    const suits = isCut && is3d(scene) === art.is3d && Math.abs(Math.log(fitting.scale / scene.scale)) < 0.7;
    const { blastable, blast, space, gravity } = suits ? scene : fitting;
    open({ ...scene, blastable, blast, space, gravity, file: "blastable", scale: fitting.scale });
    replay();
    if (art.missing.length) warn(`It is white, since its texture is in another file. Give that too: ${art.missing.join(", ").slice(0, 200)}`);
  } catch (error) {
    warn(`${file.name.slice(0, 100)} ${(error as Error).message}.`);
  }
  // Drawing it may do the same.
  setTimeout(() => sessionStorage.removeItem("reading"), 5000);
}

function recover(): void {
  if (sessionStorage.getItem("reading") === null) return stop("The preview has crashed. Reload to go on: the address has your work.");
  share();
  location.reload();
}

function chooseSpace(): void {
  const [view, hasFloor] = [input("view").value, input("floor").checked];
  if (view === "3d") change({ space: hasFloor ? "YUp" : "Weightless3d" });
  else change({ space: !hasFloor ? "Weightless2d" : view === "above" ? "TopDown" : "SideView" });
}

function listen(): void {
  byId("gallery").append(...GALLERY.map(([title, start]) => make("button", { type: "button", onclick: () => open(forOwnArt(start)) }, title)));
  byId("takeaway").append(copyButton("Copy the Rust", rust), copyButton("Copy a link", share));
  byId("download").onclick = (): void => {
    const href = `data:application/octet-stream,${encodeURIComponent(scene[scene.file].toWellFormed())}`;
    if (read(scene.file, scene[scene.file]).problem) warn("This file has a mistake, so a game would refuse it.");
    make("a", { download: fileName(scene.file), href }).click();
  };
  byId("replay").onclick = (): void => replay();
  byId("slow").onchange = (): void => setSpeed(input("slow").checked ? 0.15 : 1);
  byId("floor").onchange = chooseSpace;
  byId("view").onchange = (): void => {
    // From above, the ground is all that differs.
    input("floor").checked ||= input("view").value === "above";
    chooseSpace();
  };
  byId("search").oninput = (): void => byId("reference").replaceChildren(...reference(scene.file, input("search").value));
  byId("pick").onclick = (): void => byId("picker").click();
  byId("picker").onchange = (): Promise<unknown> => takeArt([...(input("picker").files ?? [])]).then(() => (input("picker").value = ""));
  addEventListener("dragover", (event) => event.preventDefault());
  const drop = (event: DragEvent): void => {
    if (!event.dataTransfer?.files.length) return;
    // Or the text box would take the file for text.
    event.preventDefault();
    event.stopPropagation();
    void takeArt([...event.dataTransfer.files]);
  };
  addEventListener("drop", drop, { capture: true });
  addEventListener("hashchange", openAddress);
  addEventListener("error", recover);
  byId("preview").addEventListener("webglcontextlost", recover);
  followGestures(byId("glass"));
}

/** A bad link stays in the address, to be mended, until something is changed. */
function openAddress(): void {
  const link = location.hash.slice(1);
  let [next, problem] = [GALLERY[0][1], ""];
  try {
    if (link) next = fromLink(link);
  } catch (error) {
    problem = `This link ${(error as Error).message}.`;
  }
  lay(next);
  scene = next;
  refresh();
  showScene(JSON.stringify(playing));
  byId("warning").hidden = true;
  if (problem) warn(problem);
}

async function start(): Promise<void> {
  await loadProgram();
  listen();
  openAddress();
  const culprit = sessionStorage.getItem("reading");
  sessionStorage.removeItem("reading");
  if (culprit !== null) warn(`${culprit.slice(0, 100)} is damaged, or too much for this browser: it stopped the preview.`);
  runEditor("#preview");
  byId("status").hidden = true;
  byId("bar").inert = byId("panel").inert = false;
}

start().catch((error: Error) => stop(`The editor could not start: ${error.message}.`));
