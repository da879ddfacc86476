// Loads a module into a classic worker. This script's query names the module, and holds the build's id to pass on.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

const query = new URLSearchParams(location.search);
const build = `?build=${query.get("build") ?? ""}`;
const moduleName = query.get("module") ?? "worker";

// The starter traps where it lacks a function. That is no fault: an empty answer has the page load the whole compiler.
addEventListener("error", (event) => {
  if (moduleName !== "starter" || !(event.error instanceof WebAssembly.RuntimeError)) return;
  event.preventDefault();
  postMessage(new Uint8Array());
});

importScripts(`${moduleName}.js${build}`);
// A rejected promise would not reach the page; a reported error does.
wasm_bindgen({ module_or_path: `${moduleName}_bg.wasm${build}` }).catch(reportError);
