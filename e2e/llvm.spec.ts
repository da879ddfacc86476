import { expect, test } from "./fixtures";

test("a program goes down to LLVM IR and WebAssembly, and stays linked to its source", async ({ app }) => {
  await app.chooseExample("All the way down");

  await app.goToStage("convert-scf-to-cf");
  await expect(app.region("Use-def graph")).toContainText("^bb1");
  await app.goToStage("toy-to-llvm");
  await app.stepTo("LowerPrintToPrintf");
  await expect(app.sentence).toContainText("printf");
  await expect(app.passes.locator(".stage", { hasText: "toy-to-llvm" }).getByLabel("prints the same")).toBeVisible();

  await app.press("Next pass");
  await expect(app.currentStage).toHaveText("LLVM IR");
  await expect(app.button("Next pass")).toBeDisabled();
  await app.putCaret(6, 11);
  await expect(app.ir.locator(".line.selected", { hasText: "fmul double" })).toBeVisible();

  await app.reload();
  await expect(app.currentStage).toHaveText("LLVM IR");
  await app.press("Export");
  expect(await app.copyWith(/^Copy LLVM IR/)).toContain("define void @main()");

  await app.press(/^WebAssembly/);
  await app.click(app.ir.locator(".line", { hasText: "f64.mul" }).locator(".tok-op").first());
  await expect(app.selection).toContainText("a * a");
});
