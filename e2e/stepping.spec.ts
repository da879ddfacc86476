import { expect, test } from "./fixtures";
import { TRANSPOSES, linkTo } from "./playground-page";

test.beforeEach(async ({ app }) => {
  await app.write(TRANSPOSES);
});

test("steps to SimplifyRedundantTranspose, and back", async ({ app }) => {
  await app.stepTo("SimplifyRedundantTranspose");
  await expect(app.currentStage).toHaveText("inline");
  await expect(app.ir.locator(".removed", { hasText: "toy.transpose" })).toHaveCount(1);
  await expect(app.ir.locator(".added")).toHaveText([/toy\.return %x/]);

  await app.press("Next rewrite");
  await expect(app.sentence).not.toContainText("SimplifyRedundantTranspose");
  await app.press("Previous rewrite");
  await expect(app.sentence).toContainText("SimplifyRedundantTranspose");
  await app.press("Previous rewrite");
  await expect(app.ir.locator(".line:not(.removed)", { hasText: "toy.transpose" })).toHaveCount(3);
});

test("the scrubber and the list reach any rewrite", async ({ app, page }) => {
  await app.goToStage("toy-to-affine");
  await page.getByRole("slider", { name: "Scrubber" }).fill("2");
  await app.press(/^Rewrite 2 of/);
  const list = page.getByRole("dialog", { name: "Rewrites" });
  await expect(list.locator("[aria-current] .step-number")).toHaveText("2");
  await app.click(list.getByRole("button", { name: "The whole pass" }));
  await expect(app.button(/^\d+ rewrites$/)).toBeVisible();
});

test("routine rewrites fold into one entry that opens", async ({ app, page }) => {
  await app.click(app.passes.locator(".stage", { hasText: "canonicalize" }).last());
  await app.press(/^\d+ rewrites$/);
  const list = page.getByRole("dialog", { name: "Rewrites" });
  await expect(list.locator(".in-run")).toHaveCount(0);
  await list.getByRole("button", { expanded: false }).first().click();
  await app.click(list.locator(".in-run").nth(1));
  await expect(app.button(/^Rewrite \d+ of/)).toBeVisible();
});

test("says why a pattern does not apply, and applies one that does", async ({ app, page }) => {
  await app.press("Why not here?");
  await app.pickOp("toy.transpose", 0);
  const rules = page.getByRole("dialog", { name: "Why not here?" }).getByRole("listitem");
  await expect(rules.filter({ hasText: "SimplifyRedundantTranspose" })).toContainText("its input is an argument");

  await app.pickOp("toy.transpose", 1);
  await app.press("Apply SimplifyRedundantTranspose");
  await expect(app.passes).toContainText("Off the pipeline");
  await expect(app.ir.locator(".added")).toHaveText([/toy\.return %x/]);
  await app.press("Undo");
  await expect(app.passes).not.toContainText("Off the pipeline");
  await expect(app.ir.locator(".added")).toHaveCount(0);
});

test("follows a * b to its arith.mulf", async ({ app }) => {
  await app.putCaret(8, 21);
  await app.click(
    app.selection.getByRole("list", { name: "History" }).getByRole("button", { name: "toy-to-affine" }).first(),
  );
  await expect(app.currentStage).toHaveText("toy-to-affine");
  await expect(app.ir.locator(".selected.added", { hasText: "arith.mulf" })).toBeInViewport();
  await app.press("Next pass");
  await expect(app.ir.locator(".selected", { hasText: "arith.mulf" })).toBeInViewport();
  await expect(app.source.locator(".source-selected")).toHaveText("a * b");
});

test("a value shows its uses, and a grid for each call", async ({ app }) => {
  await app.chooseExample("One function, two shapes");
  await app.click(app.ir.getByText("%x", { exact: true }).first());
  await expect(app.ir.locator(".mention")).toHaveCount(3);
  await expect(app.selection.getByRole("group", { name: "Uses" })).toContainText("toy.mul");
  await expect(app.selection.getByRole("table")).toHaveCount(2);
  await expect(app.selection.getByRole("cell")).toHaveText(["1", "2", "3", "4", "5", "6", "7"]);
});

test("names the step that removed an expression", async ({ app }) => {
  await app.write("def main() {\nvar unused = [1] + [2];\nprint(3);\n}");
  await app.putCaret(2, 18);
  await app.goToStage("cse");
  await app.click(app.selection.locator(".removed-by").getByRole("button"));
  await expect(app.ir.locator(".removed", { hasText: "toy.add" })).toBeVisible();
});

test("shows the IR plain, side by side, exact, generic and with locations", async ({ app, page }) => {
  await app.goToStage("inline");
  await app.press("Plain");
  await expect(app.ir.locator(".added, .removed")).toHaveCount(0);
  await expect(app.ir).toContainText("%a = toy.constant");
  await app.press("Exact");
  await expect(app.ir).toContainText("%0 = toy.constant dense<[[1.000000e+00");
  await app.press("Generic");
  await app.press("Locations");
  await expect(app.ir).toContainText(/"toy\.mul"\(.*loc\(/);

  await app.goToStage("toy-to-affine");
  await app.press("Side by side");
  await page.getByRole("combobox", { name: "Stage to compare with" }).selectOption({ label: "1. After MLIRGen" });
  await expect(app.ir.locator(".side").first()).toContainText("toy.mul");
  await expect(app.ir.locator(".side").last()).toContainText("affine.for");
});

test("copied IR is valid MLIR, whatever the view", async ({ app, stranger }) => {
  await app.stepTo("SimplifyRedundantTranspose");
  await app.press("Export");
  await stranger.open(linkTo({ source: await app.copyWith(/^Copy IR/), language: "mlir" }));
  await expect(stranger.output).toContainText("9.000000 49.000000");
  await app.press("Export");
  expect(await app.copyWith(/^Copy for mlir-opt/)).toContain('"toy.mul"(');
});

test("Edit from here opens the IR with the remaining passes", async ({ app }) => {
  await app.goToStage("toy-to-affine");
  await app.press("Export");
  await app.press(/^Edit from here/);
  await expect(app.button("MLIR")).toHaveAttribute("aria-pressed", "true");
  await expect(app.editor).toContainText("memref.alloc");
  await expect(app.passes.locator(".stage-name")).toHaveText([/./, "canonicalize", "cse"]);
  await expect(app.output).toContainText("9.000000 49.000000");
  await app.press("Toy");
  await expect(app.editor).toContainText("[4, 5, 7]");
  await expect(app.currentStage).toHaveText("toy-to-affine");
});
