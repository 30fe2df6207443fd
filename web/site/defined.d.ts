// What `vite.config.ts` works out as it builds the site.

declare const WASM_BYTES: number;
/** Without one, the site has the source as a download. */
declare const REPOSITORY: string | null;
