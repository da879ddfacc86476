// Loads the compiler into a classic worker, and tells the page how many bytes of it have arrived.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: Response }): Promise<unknown>;

/** The page draws itself anew for each report. */
const REPORT_MILLISECONDS = 100;

async function reportProgress({ body }: Response): Promise<void> {
  let bytes = 0;
  let lastReport = performance.now();
  const write = (chunk: Uint8Array): void => {
    bytes += chunk.length;
    if (performance.now() - lastReport < REPORT_MILLISECONDS) return;
    lastReport = performance.now();
    postMessage(bytes);
  };
  await body?.pipeTo(new WritableStream({ write }));
}

/** This script's query holds the build's id, which keeps a cached file of another build away. */
async function start(): Promise<void> {
  const download = fetch(`worker_bg.wasm${location.search}`);
  importScripts(`worker.js${location.search}`);
  const response = await download;
  // The browser compiles the module as it arrives, so the bytes are counted on a copy.
  await Promise.all([reportProgress(response.clone()), wasm_bindgen({ module_or_path: response })]);
}

// A rejected promise would not reach the page; a reported error does.
start().catch(reportError);
