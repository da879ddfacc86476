import { readFile, readdir } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "./fixtures";

const LIMIT_KB = 3000;

// The service worker fetches whatever the page has not, so a visit gets every file but the single one.
test(`a whole visit downloads at most ${LIMIT_KB} KB, gzipped`, async () => {
  const entries = await readdir("dist", { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && entry.name !== "toyground.html");
  let total = 0;
  for (const { parentPath, name } of files) {
    const kilobytes = gzipSync(await readFile(`${parentPath}/${name}`)).length / 1000;
    console.log(`${kilobytes.toFixed(1).padStart(7)} KB  ${name}`);
    total += kilobytes;
  }
  console.log(`${total.toFixed(1).padStart(7)} KB  in all`);
  expect(files.map(({ name }) => name)).toContain("worker_bg.wasm");
  expect(total).toBeLessThanOrEqual(LIMIT_KB);
});
