// Every worker of the single file starts as this script. Its first message brings the files, and names the real one.

import { type Files, addressOf, serveToFetch } from "./files";

declare function importScripts(...addresses: string[]): void;

addEventListener(
  "message",
  (event: MessageEvent<{ files: Files; script: string }>) => {
    event.stopImmediatePropagation();
    const { files, script } = event.data;
    const importElsewhere = importScripts;
    const importHere = (...addresses: string[]): void => {
      importElsewhere(...addresses.map((address) => addressOf(files, address)));
    };
    Object.assign(globalThis, { importScripts: importHere });
    serveToFetch(files);
    importHere(script);
  },
  { once: true },
);
