// Loads the compiler into a classic worker. This script's query holds the build's id, and is passed on.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

importScripts(`worker.js${location.search}`);
// A rejected promise would not reach the page; a reported error does.
wasm_bindgen({ module_or_path: `worker_bg.wasm${location.search}` }).catch(reportError);
