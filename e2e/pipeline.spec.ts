import { expect, test } from "./fixtures";

test.beforeEach(async ({ app }) => {
  await app.press("Edit passes");
});

test("passes are added, moved, switched off and removed", async ({ app, page }) => {
  const text = page.getByRole("textbox", { name: "Pipeline text" });
  const stages = app.passes.locator(".stage-name");
  await text.fill("inline,cse");
  await expect(stages).toHaveText(["AST", "MLIRGen", "inline", "cse"]);

  await page.getByRole("searchbox", { name: "Search passes" }).fill("symbol");
  await expect(app.button("Add cse")).toHaveCount(0);
  await app.press("Add symbol-dce");
  await expect(app.currentStage).toHaveText("symbol-dce");
  await app.press("Move symbol-dce up");
  await app.click(page.getByRole("checkbox", { name: "inline" }));
  await expect(stages).toHaveText(["AST", "MLIRGen", "symbol-dce", "cse"]);
  await app.press("Remove cse");
  await expect(text).toHaveValue("symbol-dce");
  expect(await app.copyWith("Copy command")).toBe("toyground opt program.toy --pass-pipeline symbol-dce");
});

test("an option takes only values of its type", async ({ page }) => {
  const text = page.getByRole("textbox", { name: "Pipeline text" });
  await text.fill("canonicalize");
  const option = page.getByRole("textbox", { name: "max-iterations" });
  await option.fill("3");
  await expect(text).toHaveValue("canonicalize{max-iterations=3}");
  await option.fill("many");
  await expect(page.getByRole("alert")).toHaveText("This takes one whole number.");
  await expect(text).toHaveValue("canonicalize{max-iterations=3}");
});

test("a preset replaces the pipeline", async ({ app, page }) => {
  await app.press(/^Chapter 3/);
  await expect(page.getByRole("textbox", { name: "Pipeline text" })).toHaveValue("canonicalize");
});

test("text that is no pipeline is kept and explained", async ({ app, page }) => {
  const text = page.getByRole("textbox", { name: "Pipeline text" });
  await text.fill("cse inline");
  await expect(page.getByRole("alert")).toContainText("expected , before inline");
  await expect(text).toHaveValue("cse inline");
  await expect(app.passes.locator(".stage")).toHaveCount(10);
});

test("a pass in the wrong place says what it needs, and earlier stages stay browsable", async ({ app, page }) => {
  await page.getByRole("textbox", { name: "Pipeline text" }).fill("canonicalize,toy-to-affine,cse");
  await expect(app.passes.locator(".stage-detail")).toContainText(["ops", "failed", "not reached"]);
  await app.goToStage("toy-to-affine");
  await expect(app.sentence).toContainText("inline");
  await app.goToStage("canonicalize");
  await app.press("Next rewrite");
  await expect(app.sentence).toContainText("SimplifyRedundantTranspose");
});
