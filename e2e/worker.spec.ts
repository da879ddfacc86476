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

/** These crashes come before the whole compiler is needed, so it is the starter that restarts. */
const isStarter = (worker: Worker) => worker.url().includes("module=starter");

test("after a crash the text stays, and the compiler restarts once", async ({ page, faults }) => {
  let workers = 0;
  page.on("worker", (worker) => (workers += Number(isStarter(worker))));
  const app = await openSabotaged(page, `throw new Error("sabotage");`);
  await app.write(printing(666));
  await expect(page.getByRole("alert")).toContainText("The compiler crashed");
  await expect(app.editor).toHaveText(printing(666));
  await app.goToStage("toy-to-affine");
  await expect(app.ir).toContainText("arith.mulf");
  await app.write(printing(7));
  await expect(app.output).toContainText("7.000000");
  expect(workers).toBe(2);
  excuse(faults, /sabotage/);
});

test("a draft that crashes the compiler crashes it only once on reload", async ({ page, faults }) => {
  const app = await openSabotaged(page, `throw new Error("sabotage");`);
  await app.write(printing(666));
  let workers = 0;
  page.on("worker", (worker) => (workers += Number(isStarter(worker))));
  await app.reload();
  await expect(page.getByRole("alert")).toContainText("The compiler crashed");
  await expect(app.editor).toHaveText(printing(666));
  await app.write(printing(7));
  await expect(app.output).toContainText("7.000000");
  expect(workers).toBe(2);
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
