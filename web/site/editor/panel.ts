// Shows the effect that is open: keeps the text, the sliders, the preview and the Rust in step with it.

import { showScene } from "../../pkg/demos";
import { coloured } from "../code";
import { byId, inputById, make } from "../elements";
import type { Art } from "./art";
import { slider } from "./controls";
import { isParticleField, playable, read, throwsParticles, withText } from "./loader";
import { notify } from "./notices";
import { reference } from "./reference";
import { fileName, rustFor } from "./rust";
import { FILES_OF, is3d, isWeightless, type Scene } from "./scene";
import { fileSliders, needsFloor, type Sliders } from "./sliders";
import { PresetText } from "./text";
import { choicesFor, ownArt, victimOf, victimWarning } from "./victims";
import type { Work } from "./work";

/** Gives `parent` a button for each label. One that is there already stays, and keeps the focus. */
function showButtons(parent: HTMLElement, labels: string[], pressed: string, press: (label: string) => void): HTMLElement[] {
  if ([...parent.children].map((button) => button.textContent).join("/") !== labels.join("/")) {
    parent.replaceChildren(...labels.map((label) => make("button", { type: "button", onclick: () => press(label) }, label)));
  }
  const buttons = [...parent.children] as HTMLElement[];
  for (const button of buttons) button.ariaPressed = String(button.textContent === pressed);
  return buttons;
}

interface Counts {
  chunks: number;
  rocks: number;
}

/** What a scene has in it, beside chunks. */
interface Contents {
  hasRocks: boolean;
  hasParticles: boolean;
  hasOnlyParticles: boolean;
}

function countText({ chunks, rocks }: Counts, contents: Contents): string {
  if (contents.hasOnlyParticles) return "Only particles";
  const before = contents.hasRocks ? `${rocks} rocks, ` : "";
  const after = contents.hasParticles ? ", and particles" : "";
  return `${before}${chunks} chunks${after}`;
}

/** The words beside the button that takes files. `art` is the victim, if that is the visitor's. */
function artText(art: Art | undefined): string {
  if (!art) return "or drop it here. Nothing is uploaded.";
  const given = art.files[0].name;
  const renaming = given === art.name ? "" : ` For Bevy, rename it to ${art.name}.`;
  return `${given} is the victim.${renaming}`;
}

export class Panel {
  private readonly text = new PresetText(byId("text"), (typed) => this.change(withText(this.work.scene, typed)));
  private showSliders: Sliders["show"] | undefined;
  /** What the preview was last sent. */
  private sent = "";
  private counts: Counts = { chunks: 0, rocks: 0 };
  private contents: Contents = { hasRocks: false, hasParticles: false, hasOnlyParticles: false };

  constructor(private readonly work: Work) {}

  /** Makes a change that the visitor has asked for, to the effect that is open. */
  change(part: Partial<Scene>): void {
    this.work.put(this.work.title, { ...this.work.scene, ...part });
    notify("action", "");
    this.refresh();
  }

  /** Sets the page up for another effect, or another of its files. */
  open(): void {
    const { title, scene } = this.work;
    this.text.open(`${scene.file} ${title}`, scene[scene.file]);
    this.buildSliders(scene);
    byId("download").textContent = `Download ${fileName(scene.file)}`;
    notify("action", "");
    this.search();
    this.refresh();
  }

  /** Plays the effect again, since the art that it names has changed. */
  reload(): void {
    this.sent = "";
    this.open();
  }

  search(): void {
    byId("reference").replaceChildren(...reference(this.work.scene.file, inputById("search").value));
  }

  count(counts: Counts): void {
    this.counts = counts;
    byId("counts").textContent = countText(counts, this.contents);
  }

  private buildSliders(scene: Scene): void {
    const own = fileSliders(scene, (setting, value) => this.text.set(setting, value));
    const most = Number(Math.max(scene.gravity * 3, scene.scale).toPrecision(1));
    const gravity = slider("gravity, in the Rust", most / 100, most, false, (gravity) => this.change({ gravity }));
    this.showSliders = (scene, playing): void => {
      own.show(scene, playing);
      gravity.show(scene.gravity, needsFloor("", scene));
    };
    byId("sliders").replaceChildren(...own.elements, gravity.element);
  }

  private refresh(): void {
    const { scene } = this.work;
    const good = playable(scene);
    const playing = { ...good, victim: victimOf(good) };
    // Opening another of its files does not start the scene again.
    const json = JSON.stringify({ ...playing, file: undefined });
    if (json !== this.sent) showScene(json);
    this.sent = json;

    this.showEffects();
    this.showProblem(scene);
    this.showVictim(scene, playing);
    this.showSliders?.(scene, playing);
    this.contents = {
      hasRocks: playing.plays === "rockfield",
      hasParticles: throwsParticles(playing),
      hasOnlyParticles: isParticleField(playing),
    };
    this.count(this.counts);
    byId("rust").replaceChildren(...coloured(rustFor(playing, ownArt.get(playing.victim))));
    inputById("view").value = is3d(scene) ? "3d" : scene.space === "TopDown" ? "above" : "side";
    inputById("floor").checked = !isWeightless(scene);
  }

  private showEffects(): void {
    const { work } = this;
    const openEffect = (title: string): void => {
      work.put(title, work.effects.get(title) as Scene);
      this.open();
    };
    for (const button of showButtons(byId("gallery"), [...work.effects.keys()], work.title, openEffect)) {
      button.classList.toggle("edited", work.isEdited(button.textContent));
    }
    const openFile = (tab: string): void => {
      work.put(work.title, { ...work.scene, file: tab.slice(1) as Scene["file"] });
      this.open();
    };
    showButtons(byId("tabs"), FILES_OF[work.scene.plays].map((file) => `.${file}`), `.${work.scene.file}`, openFile);
    byId("reset").hidden = !work.isEdited(work.title);
  }

  private showProblem(scene: Scene): void {
    // The open file comes first, so its mistake is the one that is shown.
    const files = new Set([scene.file, ...FILES_OF[scene.plays]]);
    const readings = [...files].map((file) => ({ file, ...read(file, scene[file]) }));
    const bad = readings.find(({ problem }) => problem);
    byId("problem").textContent = bad ? `${fileName(bad.file)}, ${bad.problem}` : "";
    byId("problem").hidden = !bad;
    // Not in the middle of the text box's own update.
    queueMicrotask(() => this.text.mark(readings[0].problem, readings[0].line));
  }

  private showVictim(scene: Scene, playing: Scene): void {
    const select = byId("victim") as HTMLSelectElement;
    const options = choicesFor(scene).map((name) => make("option", { value: name }, name.slice(0, 30)));
    const none = make("option", { value: "", disabled: victimOf({ ...playing, victim: "" }) !== "" }, "No victim");
    select.replaceChildren(none, ...options);
    select.value = playing.victim;
    select.hidden = scene.plays !== "blastable";

    byId("art").textContent = artText(ownArt.get(playing.victim));
    notify("victim", victimWarning(scene));
  }
}
