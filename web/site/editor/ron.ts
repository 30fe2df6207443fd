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
  let [depth, start, last] = [0, 0, ""];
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

export function setSetting(text: string, name: string, value: string): Edit {
  const { values, start } = outline(text);
  const place = values.get(name);
  if (place) return { from: place[0], to: place[1], insert: value };
  const gap = /^\r?\n[ \t]*/.exec(text.slice(start))?.[0];
  return { from: start, to: start, insert: gap ? `${gap}${name}: ${value},` : `${name}: ${value}, ` };
}
