import { readFile } from "node:fs/promises";
import type { Page, Worker } from "@playwright/test";
import { excuse, expect, test } from "./fixtures";
import { PlaygroundPage, printing } from "./playground-page";

/** Opens the page with a worker that runs `sabotage` on any request that holds the number 666. */
async function openSabotaged(page: Page, sabotage: string): Promise<PlaygroundPage> {
  const trap = `addEventListener("message", (event) => {
    if (new TextDecoder().decode(event.data).includes("666")) { event.stopImmediatePropagation(); ${sabotage} }
  });`;
  const body = trap + (await readFile("dist/start-worker.js", "utf8"));
  await page
    .context()
    .route("**/start-worker.js?*", (route) => route.fulfill({ body, contentType: "text/javascript" }));
  const app = new PlaygroundPage(page);
  await app.open();
  return app;
}

/** The workers that start from now on. */
function watchWorkers(page: Page): Worker[] {
  const workers: Worker[] = [];
  page.on("worker", (worker) => workers.push(worker));
  return workers;
}

test("after a crash the text stays, and the compiler restarts once", async ({ page, faults }) => {
  const workers = watchWorkers(page);
  const app = await openSabotaged(page, `throw new Error("sabotage");`);
  await app.write(printing(666));
  await expect(page.getByRole("alert")).toContainText("The compiler crashed");
  await expect(app.editor).toHaveText(printing(666));
  await app.goToStage("toy-to-affine");
  await expect(app.ir).toContainText("arith.mulf");
  await app.write(printing(7));
  await expect(app.output).toContainText("7.000000");
  expect(workers).toHaveLength(2);
  excuse(faults, /sabotage/);
});

test("a draft that crashes the compiler crashes it only once on reload", async ({ page, faults }) => {
  const app = await openSabotaged(page, `throw new Error("sabotage");`);
  await app.write(printing(666));
  const workers = watchWorkers(page);
  await app.reload();
  await expect(page.getByRole("alert")).toContainText("The compiler crashed");
  await expect(app.editor).toHaveText(printing(666));
  await app.write(printing(7));
  await expect(app.output).toContainText("7.000000");
  expect(workers).toHaveLength(2);
  excuse(faults, /sabotage/);
});

test("a compiler that never answers is given up on", async ({ page }) => {
  await page.clock.install();
  const app = await openSabotaged(page, "");
  await app.editor.press("ControlOrMeta+a");
  await page.keyboard.insertText(printing(666));
  await expect(page.locator("main")).toHaveAttribute("data-busy", "true");
  await expect(async () => {
    await page.clock.runFor(10_000);
    expect(await page.getByRole("alert").allTextContents()).toEqual([expect.stringContaining("limit of 30 seconds")]);
  }).toPass();
  await app.write(printing(7));
  await expect(app.output).toContainText("7.000000");
});

test("a panic says in the console what went wrong", async ({ app, page, faults }) => {
  await expect(app.output).toContainText("Same output at every stage");
  // No request is empty.
  await page.workers()[0]?.evaluate(() => {
    setTimeout(() => dispatchEvent(new MessageEvent("message", { data: new Uint8Array() })));
  });
  await expect.poll(() => faults.join()).toMatch(/panicked at.*the page is of the same build/s);
  await app.write(printing(7));
  await expect(app.output).toContainText("7.000000");
  excuse(faults, /panicked at|unreachable/);
});
