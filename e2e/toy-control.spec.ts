import { expect, test } from "./fixtures";

const LOOP = `def main() {
  var total = 0;
  for i in range(5) { if (i != 2) { total = total + i; } }
  print(total);
}`;

test("a loop runs, and the selection follows its variable", async ({ app }) => {
  await app.open();
  await app.write(LOOP);
  await expect(app.output.locator(".printed")).toHaveText("8.000000");
  await app.goToStage("MLIRGen");
  await app.putCaret(2, 9);
  await expect(app.selection).toContainText("%total");
  for (const op of ["toy.for", "toy.if", "toy.add"]) {
    await expect(app.ir.locator(".selected", { has: app.page.locator(`[data-op-name="${op}"]`) }).first()).toBeVisible();
  }

  await app.write("def main() { var n = 0; print(n); while (n >= 0) { n = n + 1; } }");
  await expect(app.output).toContainText("past the limit of", { timeout: 60_000 });
});
