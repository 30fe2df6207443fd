// Shows the effect that is open: keeps the text, the sliders, the preview and the Rust in step with it.

import { showScene } from "../../pkg/demos";
import { coloured } from "../code";
import { byId, inputById, make } from "../elements";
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

function countTextFor(playing: Scene): (counts: Counts) => string {
  if (isParticleField(playing)) return () => "Only particles";
  const more = throwsParticles(playing) ? ", and particles" : "";
  return ({ chunks, rocks }) => `${playing.plays === "rockfield" ? `${rocks} rocks, ` : ""}${chunks} chunks${more}`;
}

export class Panel {
  private readonly text = new PresetText(byId("text"), (typed) => this.change(withText(this.work.scene, typed)));
  private sliders: Sliders | undefined;
  /** What the preview was last sent. */
  private sent = "";
  private counts: Counts = { chunks: 0, rocks: 0 };
  private countText: (counts: Counts) => string = () => "";

  constructor(private readonly work: Work) {}

  /** What the preview plays. */
  get playing(): Scene {
    const playing = playable(this.work.scene);
    return { ...playing, victim: victimOf(playing) };
  }

  get rust(): string {
    const { playing } = this;
    return rustFor(playing, ownArt.get(playing.victim));
  }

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

  count(counts = this.counts): void {
    this.counts = counts;
    byId("counts").textContent = this.countText(counts);
  }

  private buildSliders(scene: Scene): void {
    const own = fileSliders(scene, (setting, value) => this.text.set(setting, value));
    const most = Number(Math.max(scene.gravity * 3, scene.scale).toPrecision(1));
    const gravity = slider("gravity, in the Rust", most / 100, most, false, (gravity) => this.change({ gravity }));
    this.sliders = {
      elements: [...own.elements, gravity.element],
      show(scene, playing): void {
        own.show(scene, playing);
        gravity.show(scene.gravity, needsFloor("", scene));
      },
    };
    byId("sliders").replaceChildren(...this.sliders.elements);
  }

  private refresh(): void {
    const { scene } = this.work;
    const { playing } = this;
    // Another tab is the same scene.
    const json = JSON.stringify({ ...playing, file: undefined });
    if (json !== this.sent) showScene(json);
    this.sent = json;

    this.showEffects();
    this.showProblem(scene);
    this.showVictim(scene, playing);
    this.sliders?.show(scene, playing);
    this.countText = countTextFor(playing);
    this.count();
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
    const readings = [scene.file, ...FILES_OF[scene.plays]].map((file) => ({ file, ...read(file, scene[file]) }));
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

    const art = ownArt.get(playing.victim);
    const given = art?.files[0].name;
    const renaming = given === art?.name ? "" : ` For Bevy, rename it to ${art?.name}.`;
    byId("art").textContent = art ? `${given} is the victim.${renaming}` : "or drop it here. Nothing is uploaded.";
    notify("victim", victimWarning(scene));
  }
}
