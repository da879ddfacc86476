import { expect, test } from "./fixtures";

test.use({ viewport: { width: 1280, height: 720 } });

test("a script is stepped by lines, shows its handles, and explains a use after consumption", async ({ app, page }) => {
  await app.chooseExample("A layer, tiled and fused");
  await app.goToStage("transform-interpreter");
  for (let line = 0; line < 2; line++) await app.press("Next rewrite");
  await expect(app.sentence).toContainText("%matmul holds 1 linalg.matmul");
  await app.press(/^%matmul holds/);
  await expect(app.ir.locator(".line.selected")).toHaveText([/linalg\.matmul/]);
  await expect(page.getByRole("region", { name: "Use-def graph" }).locator('[aria-selected="true"]')).toHaveText([/linalg\.matmul/]);

  for (let line = 0; line < 3; line++) await app.press("Next rewrite");
  await expect(app.sentence).toContainText(/fuse_into_containing_op .* %matmul is consumed/);
  await expect(app.selection).toContainText(/%matmul was consumed on line \d+/);
  await app.press(/^Line \d+$/);
  await app.click(page.getByRole("button", { name: /^Rewrites of line/, expanded: false }).nth(1));
  await app.press(/^FuseProducer/);
  await expect(app.sentence).toContainText("Each iteration needs only the slice");
  await page.keyboard.press("Escape");

  await app.press("Script");
  const script = await app.editor.innerText();
  await app.write(script.replace("%fill into", "%matmul into"));
  await expect(app.passes.locator(".stage.failed")).toContainText("transform-interpreter");
  await expect(app.output).toContainText(/%matmul was consumed by structured.fuse_into_containing_op on line \d+/);
  await app.goToStage("transform-interpreter");
  for (let line = 0; line < 4; line++) await app.press("Next rewrite");
  await expect(app.ir).toContainText("scf.forall");
});

test("fusion is drawn tile by tile, and a tiling is written as a script", async ({ app }) => {
  await app.chooseExample("Fusion that computes twice");
  await expect(app.loops).toContainText("36 of its 100 elements are computed more than once");
  await app.press("Next tile");
  await expect(app.loops).toContainText("This tile computes [0:6, 4:10]");

  await app.chooseExample("Partial tiles");
  await app.press("Write as a script");
  await expect(app.currentStage).toContainText("transform-interpreter");
  await expect(app.editor).toContainText("tile_sizes [2, 4, 3]");
  await expect(app.passes.locator(".stage[aria-current]").getByRole("img")).toHaveAccessibleName("prints the same");
});
