import { expect, test } from "./fixtures";
import { TRANSPOSES, linkTo, printing } from "./playground-page";

test("opens on a working example, with all six regions in view", async ({ app }) => {
  for (const name of ["Source", "Passes", "IR", "Use-def graph", "Loops", "Output"]) {
    await expect(app.region(name)).toBeInViewport({ ratio: 1 });
  }
  await expect(app.currentStage).toHaveText("MLIRGen");
  await expect(app.ir).toContainText("toy.generic_call");
  await expect(app.loops).toContainText("affine.for");
  await expect(app.output).toContainText("Same output at every stage");
});

test("a typed program shows in every pane, stage after stage", async ({ app, page }) => {
  await app.editor.press("ControlOrMeta+a");
  await page.keyboard.type("def main() {\nvar v = [2, 9];\nprint(v + v);\n}");
  await expect(app.output).toContainText("4.000000 18.000000");
  await expect(app.ir).toContainText("toy.add");
  await expect(app.loops).toContainText("arith.addf");
  await expect(app.editor.locator(".tok-keyword")).toHaveText(["def", "var"]);

  await app.press("Previous pass");
  await expect(app.ir.getByRole("tree")).toContainText("BinOp");
  await expect(app.button("Previous pass")).toBeDisabled();
  for (const name of ["MLIRGen", "inline", "canonicalize", "toy-shape-inference", "canonicalize", "cse"]) {
    await app.press("Next pass");
    await expect(app.currentStage).toHaveText(name);
  }
  await expect(app.passes.locator(".stage[aria-current]")).toContainText("no change");
  await app.press("Next pass");
  await expect(app.ir.locator(".removed", { hasText: "toy.add" })).toHaveCount(1);
  await expect(app.ir.locator(".added", { hasText: "arith.addf" })).toHaveCount(1);
  await expect(app.output).toContainText("Same output at every stage");
});

test("the keyboard steps through passes and rewrites, but not while typing", async ({ app, page }) => {
  await page.keyboard.press("Shift+ArrowRight");
  await expect(app.currentStage).toHaveText("inline");
  await page.keyboard.press("ArrowRight");
  await expect(app.passes).toContainText("Rewrite 1 of");
  await app.editor.press("ArrowRight");
  await expect(app.passes).toContainText("Rewrite 1 of");
  await app.goToStage("MLIRGen");
  await page.keyboard.press("ArrowLeft");
  await expect(app.passes.locator(".stage", { hasText: "AST" })).toBeFocused();
});

test("one selection lights up in every pane", async ({ app }) => {
  await app.write(TRANSPOSES);
  await app.putCaret(8, 21);
  await expect(app.ir.locator(".selected")).toHaveText([/toy\.mul/]);
  await expect(app.loops.locator(".selected", { hasText: "arith.mulf" })).toBeInViewport();
  await expect(app.selection.getByRole("cell")).toHaveText(["1", "4", "9", "16", "25", "49"]);

  await app.pickOp("toy.generic_call");
  await expect(app.source.locator(".source-selected")).toHaveText("flip_twice(a)");

  await app.click(app.loops.getByText("arith.mulf"));
  await expect(app.source.locator(".source-selected")).toHaveText("a * b");
  await expect(app.ir.locator(".selected")).toHaveText([/toy\.mul/]);

  await app.goToStage("AST");
  await expect(app.ir.getByRole("treeitem", { selected: true })).toContainText("BinOp");
});

test("the syntax tree selects and folds", async ({ app }) => {
  await app.write(TRANSPOSES);
  await app.goToStage("AST");
  const product = app.ir.getByRole("treeitem").filter({ hasText: "BinOp" });
  await app.click(product);
  await expect(app.source.locator(".source-selected")).toHaveText("a * b");
  await app.ir.getByRole("treeitem").filter({ hasText: "main" }).first().locator(".fold").click();
  await expect(product).toHaveCount(0);
});

test("hovering an op explains it", async ({ app, page }) => {
  await app.ir.getByText("toy.mul").hover();
  await expect(page.getByRole("tooltip")).toContainText(/toy\.mul.*element/s);
  await app.press("MLIR");
  await app.editor.getByText("arith.mulf").first().hover();
  await expect(page.getByRole("tooltip")).toContainText(/arith\.mulf.*Multipl/s);
});

test("a mistake gets a squiggle, and the last good views stay, marked stale", async ({ app, page }) => {
  await app.write(printing(5));
  await app.putCaret(1, 21);
  await page.keyboard.type(" + oops");
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("oops");
  await expect(app.output.locator(".problem.error")).toContainText("oops");
  await expect(app.ir).toContainText("Stale");
  await app.goToStage("toy-to-affine");
  await expect(app.ir).toContainText("memref.alloc");

  await app.editor.press("ControlOrMeta+z");
  await expect(app.ir).not.toContainText("Stale");
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(app.currentStage).toHaveText("toy-to-affine");
});

test("markup in a program stays text", async ({ app, page }) => {
  await app.open(linkTo({ source: `"<img src=x>"() : () -> ()`, language: "mlir" }));
  await app.pickOp("<img src=x>");
  await expect(app.output).toContainText("<img src=x>");
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a long listing draws only the lines near the viewport", async ({ app }) => {
  const statements = Array.from({ length: 400 }, (_, index) => `print([${index}]);`);
  await app.open(linkTo({ source: `def main() {\n${statements.join("\n")}\n}`, passes: "" }));
  await expect(app.ir).toContainText("@main");
  expect(await app.ir.locator(".line").count()).toBeLessThan(200);
  await app.editor.press("ControlOrMeta+End");
  await app.editor.press("ArrowUp");
  await expect(app.ir.locator(".selected", { hasText: "toy.print" })).toBeInViewport();
  await expect(app.ir).not.toContainText("@main");
});
