import { expect, test } from "@playwright/test";
import { PlaygroundPage, printing } from "./playground-page";

const attempt = (line: string): string => `def main() { var a = [1, 2, 3]; var b = [10, 20, 30]; ${line} }`;

test("a first visit leads through a lesson, and nothing typed is lost", async ({ page }) => {
  const app = new PlaygroundPage(page);
  const panel = page.getByRole("complementary", { name: "Tutorial" });
  const link = (name: string | RegExp) => app.click(panel.getByRole("link", { name }));
  await app.open();
  await app.write(printing(41));
  await app.press("Take the tutorial");
  await expect(page).toHaveURL(/#lesson\/ast$/);
  await expect(page.getByRole("status")).toContainText("kept in your drafts");
  await expect(panel.locator("pre").first()).toContainText("8.000000 9.000000 10.000000");
  for (const name of ["Source", "Passes", "IR", "Use-def graph", "Loops", "Output"]) {
    await expect(app.region(name)).toBeInViewport({ ratio: 1 });
  }

  await link("The product");
  await expect(app.currentStage).toHaveText("AST");
  await expect(app.selection).toContainText("b * b");

  await app.press("Start the exercise");
  await app.write(attempt("print((a + b) * 3);"));
  await expect(panel.getByRole("list", { name: "Goals" })).toContainText(/Met:The sum.*is 33, and should be 22/);
  await app.press("Reset the exercise");
  await expect(app.editor).toContainText("a + b * 2");
  await app.press("Undo the reset");
  await expect(app.editor).toContainText("* 3");
  await panel.locator("summary", { hasText: "Solution" }).click();
  await app.press("Open the solution");
  await expect(app.editor).toContainText("(a + b) * 2");
  await expect(panel).not.toContainText("Solved");
  await app.press("Back to your attempt");
  await link("The product");
  await app.press("Continue the exercise");
  await expect(app.editor).toContainText("* 3");

  await app.write(attempt("print(2 * (b + a));"));
  await expect(panel).toContainText("Solved. Well done!");
  await app.reload();
  await expect(app.editor).toContainText("2 * (b + a)");
  await link("All lessons");
  await expect(panel.getByRole("link", { name: /^Solved/ })).toHaveText([/Toy and its syntax tree/]);

  await link(/Patterns and canonicalization/);
  await link("SimplifyRedundantTranspose fire");
  await expect(app.sentence).toContainText("Transposing twice");
  await app.press("Close the tutorial");
  await expect(panel).toHaveCount(0);
  await page.goBack();
  await expect(panel.getByRole("heading", { level: 2 })).toHaveText("Patterns and canonicalization");
  await page.goBack();
  await expect(page).toHaveURL(/#lessons$/);
  await page.goForward();
  await expect(panel.getByRole("heading", { level: 2 })).toHaveText("Patterns and canonicalization");

  await app.click((await app.openMenu("Your drafts")).filter({ hasText: "Two transposes" }));
  await expect(app.editor).toHaveText(printing(41));
});

test("on a phone with storage blocked, a lesson makes way for the playground and comes back", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(globalThis, name, {
        get() {
          throw new Error("blocked");
        },
      });
    }
  });
  const app = new PlaygroundPage(page);
  await app.open("#lesson/ast");
  expect((await page.getByRole("complementary", { name: "Tutorial" }).boundingBox())?.width).toBe(390);
  await app.press("Start the exercise");
  await app.write(attempt("print((a + b) * 2);"));
  await app.press("Back to the lesson: 2 of 2 goals met");
  await expect(page.getByText("Solved. Well done!")).toBeInViewport();
});
