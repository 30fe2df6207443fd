// Turns fingers into keys and a mouse, so that the demos need no code of their own for touch.

import { setCovered } from "../pkg/demos";
import type { Control } from "./demos";
import { byId, isTouchScreen, make } from "./elements";

/** How far the stick must lean along an axis to press its key, as a share of its radius. */
const LEAN = 0.3;

export function addTouchControls(canvas: HTMLCanvasElement, controls: Control[]): void {
  const held = new Set<string>();
  const setKey = (code: string, isDown: boolean): void => {
    if (isDown === held.has(code)) return;
    if (!held.delete(code)) held.add(code);
    canvas.dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code, key: code }));
  };
  for (const { does, touch } of controls) {
    if (touch) byId("touch").append(touch === "stick" ? stick(setKey) : button(does, touch, setKey));
  }
  touchAsMouse(canvas);
  new ResizeObserver(reportCovered).observe(byId("touch"));

  const show = (): void => document.body.classList.add("touched");
  if (isTouchScreen()) show();
  addEventListener("touchstart", show, { once: true });
}

/** Tells the demo which margins the controls take: one at the bottom of an upright screen, or else one at each side. */
function reportCovered(): void {
  const stage = byId("touch").getBoundingClientRect();
  const isUpright = matchMedia("(orientation: portrait)").matches;
  const covered = { left: 0, right: 0, bottom: 0 };
  for (const control of byId("touch").children) {
    const box = control.getBoundingClientRect();
    if (isUpright) covered.bottom = Math.max(covered.bottom, stage.bottom - box.top);
    else if (box.left < stage.width / 2) covered.left = Math.max(covered.left, box.right - stage.left);
    else covered.right = Math.max(covered.right, stage.right - box.left);
  }
  setCovered(covered.left, covered.right, covered.bottom);
}

type SetKey = (code: string, isDown: boolean) => void;

/** Calls `follow` with each event of a finger that came down on `element`, and with nothing when it lifts. */
function onFinger(element: HTMLElement, follow: (finger?: PointerEvent) => void): HTMLElement {
  element.onpointerdown = (event): void => {
    // The canvas lets go of all keys if it loses the focus.
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
    follow(event);
  };
  element.onpointermove = (event): void => {
    if (element.hasPointerCapture(event.pointerId)) follow(event);
  };
  element.onlostpointercapture = (): void => follow();
  element.oncontextmenu = (event): void => event.preventDefault();
  return element;
}

function button(label: string, code: string, setKey: SetKey): HTMLElement {
  const element = make("div", { className: `button ${code}`, role: "button" }, label);
  return onFinger(element, (finger) => setKey(code, element.classList.toggle("held", !!finger)));
}

function stick(setKey: SetKey): HTMLElement {
  const knob = make("div", {});
  const element = make("div", { className: "stick" }, knob);
  return onFinger(element, (finger) => {
    const radius = element.clientWidth / 2;
    const offset = finger ? [finger.offsetX - radius, finger.offsetY - radius] : [0, 0];
    const [x, y] = offset.map((part) => part / Math.max(radius, Math.hypot(...offset)));
    knob.style.translate = `${0.6 * radius * x}px ${0.6 * radius * y}px`;
    setKey("ArrowLeft", x < -LEAN);
    setKey("ArrowRight", x > LEAN);
    setKey("ArrowUp", y < -LEAN);
    setKey("ArrowDown", y > LEAN);
  });
}

/** The first finger on the canvas is the left mouse button, even while another holds the stick. */
function touchAsMouse(canvas: HTMLCanvasElement): void {
  let finger: number | undefined;
  const repeat = (type: string, buttons: number) => (event: PointerEvent): void => {
    if (event.pointerType !== "touch") return;
    if (type === "pointerdown") finger ??= event.pointerId;
    if (event.pointerId !== finger) return;
    if (type === "pointerup") finger = undefined;
    // Without a view, the browser does not allow for the pixel density in the event's offset.
    const place = { clientX: event.clientX, clientY: event.clientY, view: window };
    // Winit reads a move that names a button as a move with that button held.
    canvas.dispatchEvent(new PointerEvent(type, { ...place, pointerId: event.pointerId, pointerType: "mouse", button: 0, buttons }));
  };
  canvas.addEventListener("pointerdown", repeat("pointerdown", 1));
  canvas.addEventListener("pointermove", repeat("pointermove", 1));
  canvas.addEventListener("pointerup", repeat("pointerup", 0));
  canvas.addEventListener("pointercancel", repeat("pointerup", 0));
}
