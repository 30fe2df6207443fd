// A slider and a list of choices, each with a label and a place to say why it is idle.

import { make } from "../elements";

/** CSS pixels that a finger may wander before it has chosen between sliding and scrolling. */
const SLOP = 8;

export interface Slider {
  element: HTMLElement;
  /** With a `reason`, it is idle. */
  show(value: number | undefined, reason: string | undefined): void;
}

export function slider(label: string, min: number, max: number, isWhole: boolean, set: (value: number) => void): Slider {
  const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((max - min) / 50));
  const input = make("input", { type: "range", min: String(min), max: String(max), step: String(step), ariaLabel: label });
  const reading = make("span", {});
  const why = make("small", {});
  let shown = min;
  const write = (): void => set(Number(input.valueAsNumber.toPrecision(4)));
  const undo = (): void => void (input.valueAsNumber = shown);

  // The browser moves the knob under any finger, even one that is about to scroll the panel.
  let start: Touch;
  let finger: "down" | "scrolls" | undefined;
  const onStart = (event: TouchEvent): void => {
    start = event.changedTouches[0];
    finger = "down";
  };
  const onMove = (event: TouchEvent): void => {
    const across = Math.abs(event.changedTouches[0].screenX - start.screenX);
    const down = Math.abs(event.changedTouches[0].screenY - start.screenY);
    if (finger === "down" && Math.max(across, down) > SLOP) finger = down > across ? "scrolls" : undefined;
    if (finger === "scrolls") undo();
  };
  const onEnd = (event: TouchEvent): void => {
    if (finger === "scrolls" || event.type === "touchcancel") undo();
    else write();
    finger = undefined;
  };
  input.addEventListener("touchstart", onStart, { capture: true, passive: true });
  input.addEventListener("touchmove", onMove, { passive: true });
  input.addEventListener("touchend", onEnd);
  input.addEventListener("touchcancel", onEnd);
  input.oninput = (): void => {
    if (finger === undefined) write();
  };

  return {
    element: make("label", { className: "slider" }, make("span", {}, label), reading, input, why),
    show(value, reason): void {
      shown = value ?? min;
      input.valueAsNumber = shown;
      input.disabled = reason !== undefined;
      reading.textContent = String(value ?? "not set");
      why.textContent = reason ?? "";
    },
  };
}

export interface Choice {
  element: HTMLElement;
  /** `reasonAgainst` says why an option cannot be chosen, if it cannot. */
  show(value: string, reasonAgainst: (option: string) => string | undefined): void;
}

export function choice(label: string, options: string[], set: (value: string) => void): Choice {
  const select = make("select", { ariaLabel: label }, ...options.map((option) => make("option", {}, option)));
  const why = make("small", {});
  select.onchange = (): void => set(select.value);
  return {
    element: make("label", { className: "slider" }, make("span", {}, label), select, why),
    show(value, reasonAgainst): void {
      const reasons: string[] = [];
      for (const option of select.options) {
        const reason = option.value === value ? undefined : reasonAgainst(option.value);
        option.disabled = reason !== undefined;
        if (reason !== undefined) reasons.push(reason);
      }
      select.value = value;
      select.disabled = reasons.length === options.length - 1;
      why.textContent = reasons[0] ?? "";
    },
  };
}
