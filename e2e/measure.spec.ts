import { readFile } from "node:fs/promises";
import { expect, test } from "./fixtures";
import { linkTo, printing } from "./playground-page";

const ENDLESS = `func.func @main() {
  cf.br ^again
^again:
  cf.br ^again
}`;

test("a program too large for the interpreter is checked, and two schedules are measured", async ({ app, page }) => {
  test.setTimeout(400_000);
  const patiently = { timeout: 180_000 };
  await (await app.openMenu("Examples")).filter({ hasText: "Time a schedule" }).click();
  await app.output.getByRole("button", { name: "Printed" }).click();
  await expect(app.output).toContainText("Same output at every stage", patiently);
  await expect(app.output).toContainText("Too large to interpret, so it ran as WebAssembly");

  await app.press("Measure");
  await app.output.getByRole("checkbox", { name: "linalg-tile" }).uncheck();
  await app.press("Time the stages");
  const rows = app.output.locator(".chart-row:not(.chart-head)");
  await expect(rows.locator(".chart-title > :first-child")).toHaveText([/toy-to-linalg/, /linalg-vectorize/]);
  await expect(rows.locator(".time svg")).toHaveCount(2, patiently);
  await expect(rows.locator(".time svg").first()).toHaveAccessibleName(/^[\d.]+ [µm]?s, middle half/);
  await expect(rows.locator(".misses")).toHaveCount(2, patiently);
  // Times vary with the machine, but simulated misses do not.
  const [plain = 0, scheduled = 0] = (await rows.locator(".misses").allTextContents()).map((count) =>
    Number(count.replaceAll(",", "")),
  );
  expect(scheduled).toBeLessThan(plain);

  const saved = page.waitForEvent("download");
  await app.press("Download the module");
  const module = new WebAssembly.Module(await readFile(await (await saved).path()));
  expect(WebAssembly.Module.exports(module)).toEqual([{ name: "main", kind: "function" }]);
});

test("an endless loop is stopped, and the page lives on", async ({ app, page }) => {
  await app.open(linkTo({ source: ENDLESS, language: "mlir" }));
  // The check that nobody asked for gives up by itself.
  await expect(app.output).toContainText("did not end within", { timeout: 60_000 });
  await app.press("Run");
  await expect(app.output).toContainText("Running as WebAssembly");
  await expect.poll(() => page.workers().length).toBe(2);
  await app.press("Stop");
  await expect(app.output).toContainText("You stopped the compiled code");
  await expect.poll(() => page.workers().length).toBe(1);

  await app.open(linkTo({ source: printing(7) }));
  await app.press("Run");
  await expect(app.output).toContainText("It ran as WebAssembly");
  await expect(app.output.locator(".printed")).toHaveText("7.000000");
});

test("timings outlast Stop, an edit and a reload, and name their baseline", async ({ app, page }) => {
  const source = "def main() { print(sum(range(8, 8) * 2)); }";
  await app.open(linkTo({ source, passes: "toy-shape-inference,toy-to-affine,lower-affine" }));
  await app.press("Measure");
  const time = async () => {
    await app.press("Time the stages");
    await expect(app.button("Run")).toBeVisible({ timeout: 60_000 });
  };
  await time();
  const chart = app.output.getByRole("group", { name: "Times and misses" });
  const rows = ".chart-row:not(.chart-head)";
  await expect(chart.locator(".comparison")).toHaveText(["baseline", /(as|from) toy-to-affine( when that took .+)?$/]);
  const timed = await chart.locator(rows).allTextContents();

  // The runner never starts, so Stop comes before any new time.
  await page.context().route("**/start-worker.js?*", () => undefined);
  await app.press("Time them again");
  await app.press("Stop");
  await page.context().unrouteAll({ behavior: "ignoreErrors" });
  await expect(chart.locator(rows)).toHaveText(timed);

  await app.write(`${source} # the same`);
  const earlier = chart.getByRole("group", { name: "Earlier text 1, not the one in the editor" });
  await expect(earlier.locator(rows)).toHaveText(timed);
  await app.reload();
  await expect(earlier.locator(rows)).toHaveText(timed);
  await expect(chart.locator(rows)).toHaveCount(2);

  await time();
  await expect(chart.locator(`:scope > ${rows} .comparison`)).toHaveText([/toy-to-affine of text 1\b/, /of text 1\b/]);
  await expect(earlier.locator(rows)).toHaveText(timed);
});

test("a stage whose output is wrong gets no ratio", async ({ app }) => {
  await app.chooseExample("A stencil says no");
  await app.press("Do it anyway");
  await app.press("Measure");
  await app.press("Time the stages");
  await expect(app.output.locator(".comparison")).toHaveText(["baseline", "wrong output"], { timeout: 60_000 });
});

test("on a projector the chart takes room from the source, and gives it back", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const height = async (): Promise<number> => (await app.output.boundingBox())?.height ?? 0;
  const before = await height();
  await app.press("Measure");
  expect(await height()).toBeGreaterThan(1.5 * before);
  await app.press("Printed");
  expect(await height()).toBe(before);
});
