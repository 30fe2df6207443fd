// The visitor's work: each effect that they have opened, as they left it. It outlasts a reload.

import { GALLERY } from "./gallery";
import { fromLink, type Scene, toLink } from "./scene";

const KEY = "rubble editor";
/** Browsers refuse a change of address in every frame of a drag. */
const ADDRESS_DELAY_MS = 300;

interface Stored {
  title: string;
  /** Each effect that is not the gallery's, as a link, after its title. */
  links: [string, string][];
  /** What the address had then. It may be behind the work. */
  address: string;
}

export class Work {
  /** By their titles: the gallery's effects, and then the visitor's own. */
  readonly effects = new Map(GALLERY);
  title = [...GALLERY.keys()][0];
  private pendingAddress: number | undefined;

  get scene(): Scene {
    return this.effects.get(this.title) as Scene;
  }

  /** Whether an effect of the gallery is not as it came. */
  isEdited(title: string): boolean {
    const stock = GALLERY.get(title);
    const own = this.effects.get(title);
    return !!stock && !!own && toLink({ ...own, file: stock.file }) !== toLink(stock);
  }

  /** Makes `scene` the effect called `title`, and opens it. */
  put(title: string, scene: Scene): void {
    this.title = title;
    this.effects.set(title, scene);
    this.store();
    clearTimeout(this.pendingAddress);
    this.pendingAddress = window.setTimeout(() => this.share(), ADDRESS_DELAY_MS);
  }

  /** Adds an effect beside the others, with a number after its title if that is taken. */
  add(title: string, scene: Scene): void {
    let free = title;
    for (let number = 2; this.effects.has(free); number++) free = `${title} ${number}`;
    this.put(free, scene);
  }

  /** Brings the address up to date, and returns it. */
  share(): string {
    history.replaceState(null, "", `${location.pathname}#${toLink(this.scene)}`);
    this.store();
    return location.href;
  }

  /** Opens the effect that the address has. Throws an error that completes "This link …". */
  openAddress(): void {
    clearTimeout(this.pendingAddress);
    if (location.hash.length <= 1) return;
    const scene = fromLink(location.hash.slice(1));
    const known = [...this.effects].find(([, own]) => toLink(own) === toLink(scene));
    if (known) this.put(...known);
    else this.add("From a link", scene);
  }

  /** Brings back what this tab had. Returns whether the address is still the one that it had. */
  restore(): boolean {
    try {
      const stored: Stored = JSON.parse(sessionStorage.getItem(KEY) ?? "");
      for (const [title, link] of stored.links) this.effects.set(title, fromLink(link));
      if (this.effects.has(stored.title)) this.title = stored.title;
      return stored.address === location.hash;
    } catch {
      return false;
    }
  }

  private store(): void {
    const own = [...this.effects].filter(([title, scene]) => scene !== GALLERY.get(title));
    const links = own.map(([title, scene]): [string, string] => [title, toLink(scene)]);
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ title: this.title, links, address: location.hash } satisfies Stored));
    } catch {
      // Storage is full or switched off. The address still has the effect that is open.
    }
  }
}
