// The effect editor: starts the preview, and listens to the page's controls.

import { replay, runEditor, setSpeed } from "../../pkg/demos";
import { byId, copyButton, inputById, make } from "../elements";
import { loadProgram, stop } from "../program";
import { GALLERY, scaleFor } from "./gallery";
import { followGestures } from "./gestures";
import { read } from "./loader";
import { notify } from "./notices";
import { Panel } from "./panel";
import { listeners } from "./reports";
import { fileName } from "./rust";
import type { Scene } from "./scene";
import { ownArt, takeFiles } from "./victims";
import { Work } from "./work";

/** For how long after a file has loaded a crash is put down to it. */
const BLAME_MS = 5000;

const work = new Work();
const panel = new Panel(work);
/** The file that is loading, or has only just been drawn. */
let suspect: File | undefined;
/** Drops take turns, since the preview loads one file at a time. */
let drops = Promise.resolve();

function drop(files: File[]): void {
  drops = drops.then(async () => {
    const mainFile = files.find(({ name }) => /\.glb$/i.test(name)) ?? files[0];
    suspect = mainFile;
    try {
      await takeFiles(work, files);
      panel.reload();
    } catch (error) {
      notify("action", (error as Error).message);
    }
    setTimeout(() => {
      if (suspect === mainFile) suspect = undefined;
    }, BLAME_MS);
  });
}

/** If a file has brought the program down, the page starts again without it, and says so. */
function recover(): void {
  work.share();
  if (!suspect) return stop("The preview has crashed. Reload to go on: your work is kept.");
  history.replaceState({ culprit: suspect.name }, "");
  suspect = undefined;
  location.reload();
}

function chooseSpace(): void {
  const view = inputById("view").value;
  if (!inputById("floor").checked) panel.change({ space: view === "3d" ? "Weightless3d" : "Weightless2d" });
  else if (view === "3d") panel.change({ space: "YUp" });
  else panel.change({ space: view === "above" ? "TopDown" : "SideView" });
}

function chooseVictim(): void {
  const victim = inputById("victim").value;
  const art = ownArt.get(victim);
  const scale = art ? scaleFor(art.size) : work.scene.scale;
  work.put(work.title, { ...work.scene, victim, scale });
  // The sliders' ends follow the scale, so they are made again.
  panel.open();
}

/** Brings back the gallery's effect. The visitor's version is kept, under a title of its own. */
function reset(): void {
  const { title, scene } = work;
  work.add(`${title}, edited`, scene);
  work.put(title, GALLERY.get(title) as Scene);
  panel.open();
}

function download(): void {
  const { file } = work.scene;
  const text = work.scene[file];
  if (read(file, text).problem) notify("action", "This file has a mistake, so a game would refuse it.");
  const href = `data:application/octet-stream,${encodeURIComponent(text.toWellFormed())}`;
  make("a", { download: fileName(file), href }).click();
}

/** A bad link stays in the address, to be mended, until something is changed. */
function openAddress(): void {
  let problem = "";
  try {
    work.openAddress();
  } catch (error) {
    problem = `This link ${(error as Error).message}.`;
  }
  panel.open();
  notify("action", problem);
}

function listenToControls(): void {
  byId("takeaway").append(copyButton("Copy the Rust", () => byId("rust").textContent), copyButton("Copy a link", () => work.share()));
  byId("download").onclick = download;
  byId("reset").onclick = reset;
  byId("replay").onclick = (): void => replay();
  byId("slow").onchange = (): void => setSpeed(inputById("slow").checked ? 0.15 : 1);
  byId("victim").onchange = chooseVictim;
  byId("floor").onchange = chooseSpace;
  byId("view").onchange = (): void => {
    // From above, the ground is all that differs.
    inputById("floor").checked ||= inputById("view").value === "above";
    chooseSpace();
  };
  byId("search").oninput = (): void => panel.search();
  followGestures(byId("glass"));
}

function listenForFiles(): void {
  const picker = inputById("picker");
  byId("pick").onclick = (): void => picker.click();
  picker.onchange = (): void => {
    if (picker.files?.length) drop([...picker.files]);
    picker.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  const onDrop = (event: DragEvent): void => {
    if (!event.dataTransfer?.files.length) return;
    // Or the text box would take the file for text.
    event.preventDefault();
    event.stopPropagation();
    drop([...event.dataTransfer.files]);
  };
  addEventListener("drop", onDrop, { capture: true });
}

async function start(): Promise<void> {
  await loadProgram();
  listenToControls();
  listenForFiles();
  listeners.count = (chunks, rocks): void => panel.count({ chunks, rocks });
  listeners.previewHasCrashed = recover;
  addEventListener("error", recover);
  byId("preview").addEventListener("webglcontextlost", recover);
  addEventListener("hashchange", openAddress);

  const culprit: string | undefined = history.state?.culprit;
  history.replaceState(null, "");
  if (work.restore()) panel.open();
  else openAddress();
  if (culprit) notify("action", `${culprit.slice(0, 100)} is damaged, or too much for this browser: it stopped the preview.`);

  runEditor("#preview");
  byId("status").hidden = true;
  byId("bar").inert = false;
  byId("panel").inert = false;
}

start().catch((error: Error) => stop(`The editor could not start: ${error.message}.`));
