import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, siteUrl, test } from "./fixtures";
import { PlaygroundPage } from "./playground-page";

const LIMIT_KB = 900;

test(`the first view downloads at most ${LIMIT_KB} KB, gzipped`, async ({ context, page }) => {
  const names: string[] = [];
  // The context also hears what workers ask for.
  context.on("request", (request) => {
    if (request.url().startsWith(siteUrl())) names.push(request.url().slice(siteUrl().length).replace(/\?.*/, ""));
  });
  const app = new PlaygroundPage(page);
  await app.open();
  await expect(app.output).toContainText("Same output at every stage");
  await page.waitForLoadState("networkidle");

  let total = 0;
  for (const name of names.map((name) => name || "index.html")) {
    const kilobytes = gzipSync(await readFile(`dist/${name}`)).length / 1000;
    console.log(`${kilobytes.toFixed(1).padStart(7)} KB  ${name}`);
    total += kilobytes;
  }
  console.log(`${total.toFixed(1).padStart(7)} KB  in all`);
  expect(names.filter((name) => name.endsWith(".wasm")).length, "the page and the compiler").toBeGreaterThan(1);
  expect(names, "the starter lacks something that the first view needs").not.toContain("worker_bg.wasm");
  expect(total).toBeLessThanOrEqual(LIMIT_KB);
});
