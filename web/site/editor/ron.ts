// Finds and replaces one setting in a preset's text, and leaves the rest as it was typed.

const TOKEN = /\/\/.*|\/\*[^]*?\*\/|r(#*)"[^]*?"\1|"(?:\\.|[^"\\])*"|[\w.+-]+|\S/g;

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

/** Where each of the file's own settings has its value, and where its opening bracket ends. */
function outline(text: string): { values: Map<string, [number, number]>; start: number } {
  const values = new Map<string, [number, number]>();
  let depth = 0;
  let start = 0;
  let last = "";
  let open: string | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("//") || token.startsWith("/*")) continue;
    if (token === ")" || token === "]") depth--;
    if (depth === 0 || (depth === 1 && token === ",")) open = undefined;
    else if (open) values.set(open, [values.get(open)?.[0] ?? index, index + token.length]);
    else if (depth === 1 && token === ":") open = last;
    if (token === "(" && depth === 0) start = index + 1;
    if (token === "(" || token === "[") depth++;
    last = token;
  }
  return { values, start };
}

export function settingsIn(text: string): Map<string, string> {
  return new Map([...outline(text).values].map(([name, place]) => [name, text.slice(...place)]));
}

/** The value at a path such as `drag` or `look.facing`. `None` counts as no value. */
export function settingAt(text: string, path: string): string | undefined {
  const value = path.split(".").reduce((outer, name) => settingsIn(outer).get(name) ?? "None", text);
  return value === "None" ? undefined : value;
}

/** The edit that gives `value` to the setting at `path`. */
export function setSetting(text: string, path: string, value: string): Edit {
  const [name, ...rest] = path.split(".");
  const { values, start } = outline(text);
  const place = values.get(name);
  const old = place ? text.slice(...place) : "None";
  if (place && rest.length > 0 && old !== "None") {
    // The inner settings may be wrapped in `Some(…)`.
    const opening = /^Some\s*\(/.exec(old)?.[0] ?? "";
    const innerText = opening ? old.slice(opening.length, -1) : old;
    const inner = setSetting(innerText, rest.join("."), value);
    const offset = place[0] + opening.length;
    return { from: offset + inner.from, to: offset + inner.to, insert: inner.insert };
  }
  const whole = rest.reduceRight((inner, key) => `(${key}: ${inner})`, value);
  if (place) return { from: place[0], to: place[1], insert: whole };
  const gap = /^\r?\n[ \t]*/.exec(text.slice(start))?.[0];
  return { from: start, to: start, insert: gap ? `${gap}${name}: ${whole},` : `${name}: ${whole}, ` };
}

export const edited = (text: string, { from, to, insert }: Edit): string => text.slice(0, from) + insert + text.slice(to);
