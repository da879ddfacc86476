// Starts the single file: unpacks the site's files, and does with them what `index.html` asks for. So the page and its
// workers are the very ones of the site.

import { type Files, addressOf, nameOf, serveToFetch } from "./files";

const TYPES: Record<string, string> = { js: "text/javascript", svg: "image/svg+xml", wasm: "application/wasm" };

async function unpack(element: HTMLElement): Promise<[string, Blob]> {
  const name = element.dataset.file ?? "";
  const packed = await (await fetch(`data:;base64,${element.textContent}`)).blob();
  const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  element.remove();
  return [name, new Blob([bytes], { type: TYPES[name.split(".").pop() ?? ""] })];
}

function serveToWorkers(files: Files): void {
  const boot = addressOf(files, "worker-boot.js");
  globalThis.Worker = class extends Worker {
    constructor(script: string | URL, options?: WorkerOptions) {
      super(boot, options);
      this.postMessage({ files, script: String(script) });
    }
  };
}

/** Imports do not go through `fetch`, so a script is given the addresses of those that it names. */
async function link(files: Files, script: string): Promise<string> {
  let linked = script;
  for (const [quoted, address = ""] of script.matchAll(/["'](\.\/[\w.-]+\.js)["']/g)) {
    const file = files.get(nameOf(address));
    if (file) linked = linked.replace(quoted, JSON.stringify(await link(files, await file.text())));
  }
  return URL.createObjectURL(new Blob([linked], { type: TYPES.js }));
}

async function adopt(files: Files, element: Element): Promise<void> {
  const address = element.getAttribute("src") ?? element.getAttribute("href") ?? "";
  const text = async () => (await files.get(nameOf(address))?.text()) ?? element.textContent;
  const add = <K extends "link" | "script" | "style">(tag: K, fields: Partial<HTMLElementTagNameMap[K]>) =>
    document.head.appendChild(Object.assign(document.createElement(tag), fields));
  if (element.matches("link[rel=icon]")) {
    add("link", { rel: "icon", href: addressOf(files, address) });
  } else if (element.matches("link[rel=stylesheet]")) {
    add("style", { textContent: await text() });
  } else if (element instanceof HTMLScriptElement) {
    const src = await link(files, await text());
    await new Promise((onload, onerror) => add("script", { type: element.type, src, onload, onerror }));
  }
}

async function start(): Promise<void> {
  const files: Files = new Map(
    await Promise.all([...document.querySelectorAll<HTMLElement>("[data-file]")].map(unpack)),
  );
  serveToFetch(files);
  serveToWorkers(files);
  const page = new DOMParser().parseFromString(await (await fetch("index.html")).text(), "text/html");
  for (const element of page.querySelectorAll("link, script")) await adopt(files, element);
}

start().catch((error: unknown) => {
  document.body.textContent = "Toyground could not start. This file may be incomplete, or the browser too old.";
  reportError(error);
});
