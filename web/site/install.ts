// The lines that add the plugins to a game, from a `repository` or else from the source's download.

/** The source's download. Some hosts would have the browser unpack a `.tar.gz`, and save it under that name. */
export const ARCHIVE = "rubble.tar";

const PLUGINS = ["bevy_rockfield", "bevy_goblyn_blast"];

const pathOf = (plugin: string): string => `../rubble/crates/${plugin}`;

export function installCommands(repository: string | null): string {
  const add = (plugin: string): string => `cargo add ${plugin} ${repository ? `--git ${repository}` : `--path ${pathOf(plugin)}`}`;
  return ["cargo add bevy@0.19", ...PLUGINS.map(add)].join("\n");
}

/** The lines of `Cargo.toml` for code that uses some of the plugins, with these features. */
export function dependencies(repository: string | null, code: string, features: string[]): string {
  const line = (plugin: string): string => {
    const source = repository ? `git = "${repository}"` : `path = "${pathOf(plugin)}"`;
    const own = features.filter((feature) => feature !== "text" || plugin !== "bevy_rockfield").map((feature) => `"${feature}"`);
    return `${plugin} = { ${source}${own.length ? `, features = [${own.join(", ")}]` : ""} }`;
  };
  const hint = repository ? [] : ["# Unpack the source, from the site's front page, beside your game's folder."];
  return ["[dependencies]", 'bevy = "0.19"', ...hint, ...PLUGINS.filter((plugin) => code.includes(plugin)).map(line)].join("\n");
}
