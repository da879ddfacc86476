import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";
import { linkTo, printing } from "./playground-page";

const program = (name: string): string => readFileSync(`core/tests/programs/${name}.mlir`, "utf8");

test("nothing of the last program is exported while the source has an error", async ({ app }) => {
  await app.open(linkTo({ source: printing(1) }));
  await app.write("def main() { print(2 }");
  await expect(app.button("Run")).toBeDisabled();
  await app.press("Export");
  await expect(app.page.getByRole("note")).toHaveText("The source does not compile, so there is no IR to export.");
  for (const name of [/^Copy IR/, /^Copy for/, /^Copy this/, /^Edit from/, /^Download this/, /as SVG/, /as PNG/]) {
    await expect(app.button(name)).toBeDisabled();
  }
  await expect(app.button(/^Download the source/)).toBeEnabled();

  await app.page.keyboard.press("Escape");
  await app.write(printing(2));
  await app.press("Export");
  expect(await app.copyWith(/^Copy IR/)).toContain("dense<2.0");
});

test("MLIR with no main is no error in any pane", async ({ app }) => {
  const source = program("time-stencil").replace("@main", "@kernel");
  await app.open(linkTo({ source, language: "mlir", passes: "cse,affine-loop-unroll" }));
  await app.goToStage("affine-loop-unroll");
  await expect(app.output).toContainText("There is no main, so nothing runs.");
  await expect(app.page.locator(".problem, .bad")).toHaveCount(0);
  for (const tab of ["Iterations", "Dependences", "Measure"]) {
    await app.press(tab);
    await expect(tab === "Measure" ? app.output : app.loops).toContainText("There is no main");
    await expect(app.page.locator("main")).not.toContainText(/stops|never/);
  }
  // With no picture, the list has the room for all its rows.
  await expect(app.loops.locator("tbody tr").nth(8)).toBeInViewport();
});

test("a refusal, its picture and its controls speak of one nest, in the names on show", async ({ app }) => {
  await app.open(linkTo({ source: program("two-nests"), language: "mlir", passes: "affine-loop-interchange" }));
  await app.goToStage("affine-loop-interchange");
  await expect(app.button("Swap x and t")).toBeVisible();
  await app.press("Show dependences");
  await expect(app.loops.locator("text.axis")).toHaveText(["%x", "%t"]);
  await app.loops.getByLabel("Loop nest").selectOption({ label: "line 4: 2 loops" });
  await expect(app.button("Swap c and r")).toBeVisible();
  await expect(app.passes.getByRole("note")).toContainText("The nest at line 11: These loops are not interchanged");

  await app.loops.getByLabel("Loop nest").selectOption({ label: "refused at line 11" });
  await app.press("Exact");
  await app.press(/^Problems/);
  for (const text of [app.passes.getByRole("note"), app.output, app.loops.locator("tr.broken"), app.ir]) {
    await expect(text).toContainText("%alloc[%arg0 - 1, %arg1 + 1]");
  }
  await expect(app.button("Swap arg1 and arg0")).toBeVisible();
});

test("a square uses its operand twice", async ({ app }) => {
  await app.open(linkTo({ source: "def main() { var a = [1, 2]; print(a * a); }" }));
  await app.pickOp("toy.constant");
  await expect(app.selection).toContainText("2 uses, in 1 op");
});
