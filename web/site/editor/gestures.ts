// Moves the preview's camera with a mouse, fingers or keys.

import { moveCamera, tap } from "../../pkg/demos";

/** CSS pixels that a pointer may wander, and still tap. */
const SLOP = 8;

const KEYS: Record<string, [number, number, number]> = {
  ArrowLeft: [30, 0, 1],
  ArrowRight: [-30, 0, 1],
  ArrowUp: [0, 30, 1],
  ArrowDown: [0, -30, 1],
  "+": [0, 0, 0.85],
  "-": [0, 0, 1 / 0.85],
};

export function followGestures(glass: HTMLElement): void {
  const pointers = new Map<number, PointerEvent>();
  let travel = 0;
  const spread = (): number => {
    const [a, b] = pointers.values();
    return b ? Math.max(1, Math.hypot(a.x - b.x, a.y - b.y)) : 1;
  };
  glass.onpointerdown = (event): void => {
    glass.setPointerCapture(event.pointerId);
    travel = pointers.set(event.pointerId, event).size > 1 ? Infinity : 0;
  };
  glass.onpointermove = (event): void => {
    const [last, before] = [pointers.get(event.pointerId), spread()];
    if (!last) return;
    pointers.set(event.pointerId, event);
    travel += Math.hypot(event.x - last.x, event.y - last.y);
    moveCamera((event.x - last.x) / pointers.size, (event.y - last.y) / pointers.size, before / spread());
  };
  glass.onpointerup = (event): void => {
    if (travel < SLOP) tap(event.offsetX, event.offsetY);
  };
  glass.onlostpointercapture = (event): boolean => pointers.delete(event.pointerId);
  glass.onwheel = (event): void => {
    event.preventDefault();
    moveCamera(0, 0, 1.15 ** Math.sign(event.deltaY));
  };
  glass.onkeydown = (event): void => {
    if (Object.hasOwn(KEYS, event.key) && !event.ctrlKey && !event.metaKey) moveCamera(...KEYS[event.key]);
  };
}
