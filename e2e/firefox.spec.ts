import { expect, test } from "./fixtures";
import { printing } from "./playground-page";

test("Firefox steps, selects, compiles, runs and teaches", async ({ app, page }) => {
  expect(await page.evaluate(() => navigator.userAgent)).toContain("Firefox");
  await app.stepTo("SimplifyRedundantTranspose");
  await expect(app.ir.locator(".removed").first()).toBeVisible();
  await app.pickOp("toy.mul");
  await expect(page.locator(".graph-node.subject")).toBeInViewport();
  await expect(app.selection).toContainText("a * b");

  await app.editor.press("ControlOrMeta+a");
  await page.keyboard.type(printing(42));
  await expect(app.output).toContainText("42.000000");
  await app.press("Run");
  await expect(app.output).toContainText("It ran as WebAssembly");
  await app.reload();
  await expect(app.editor).toHaveText(printing(42));

  await app.open("#lesson/tiling");
  await app.press("Step");
  await expect(app.loops).toContainText("2 of 13,824");
});
