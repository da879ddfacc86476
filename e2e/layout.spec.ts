import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";

const width = async (pane: Locator): Promise<number> => (await pane.boundingBox())?.width ?? 0;

test("the theme follows the system until it is switched, and is then remembered", async ({ app, page }) => {
  const white = "rgb(255, 255, 255)";
  await expect(app.ir).toHaveCSS("background-color", white);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(app.ir).not.toHaveCSS("background-color", white);
  await app.press("Switch theme");
  await app.reload();
  await expect(app.ir).toHaveCSS("background-color", white);
});

test("the first screen has no more controls than that of the first release", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.drawn();
  expect(await page.locator(":is(button, a[href], input, select):visible").count()).toBeLessThanOrEqual(51);
  await app.press("TableGen");
  for (const pane of [app.source, app.output, app.ir]) expect((await pane.boundingBox())?.height).toBeGreaterThan(150);
});

test("panes resize by pointer and by keyboard", async ({ app, page }) => {
  const splitter = page.getByRole("separator", { name: "Width of the source" });
  await splitter.hover();
  await page.mouse.down();
  await page.mouse.move(620, 500);
  await page.mouse.up();
  await expect.poll(() => width(app.source)).toBeCloseTo(600, -1.5);
  await splitter.press("ArrowLeft");
  await expect.poll(() => width(app.source)).toBeLessThan(580);
  await expect(app.currentStage).toHaveText("MLIRGen");
});

test("a pane maximizes, and stepping goes on", async ({ app, page }) => {
  await app.press("Maximize IR");
  expect(await width(app.ir)).toBeGreaterThan(1400);
  await expect(app.source).toBeHidden();
  await app.press("Next rewrite");
  await expect(app.ir.locator(".removed").first()).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.source).toBeVisible();
});
