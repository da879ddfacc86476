import { expect, test } from "./fixtures";
import { PlaygroundPage, SLUGS, printing } from "./playground-page";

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

test("the last lesson runs and times compiled code", async ({ app, page }) => {
  const panel = page.getByRole("complementary", { name: "Tutorial" });
  await app.open("#lesson/measuring");
  await app.click(panel.getByRole("link", { name: "a small product" }));
  await expect(app.ir).toContainText("f64x2.mul");
  await app.press("Start the exercise");
  await expect(panel.getByRole("list", { name: "Goals" })).toContainText("the count of loads is");
  await app.press("Time the stages");
  await expect(app.output.locator(".time svg")).toBeInViewport();
  await app.write("def main() { var a = range(32, 32); var x = range(32, 1); print(sum(a @ (a @ x))); }");
  await expect(panel).toContainText("Solved. Well done!");
});

test("every lesson is shown formatted, with its listings", async ({ page }) => {
  test.setTimeout(200_000);
  const app = new PlaygroundPage(page);
  const text = page.getByRole("complementary", { name: "Tutorial" }).locator(".markdown").first();
  for (const slug of SLUGS) {
    await app.open(`#lesson/${slug}`);
    await expect(text.getByRole("heading").first(), slug).toBeVisible();
    await expect(text.locator("a.cue").first(), slug).toBeVisible();
    await expect(text, slug).not.toContainText(/```|\]\(<show|Compiling…|could not be made/);
  }
});

test("a slide's notes are shown formatted", async ({ app, page, isSingleFile }) => {
  await expect(page).toHaveURL(isSingleFile ? /^file:/ : /^http:/);
  await app.press("Slides");
  await app.press("Add this view");
  await page.getByRole("textbox", { name: /^Notes/ }).fill("A **bold** claim");
  await app.press("Play slides");
  await expect(app.region("Slide").locator("strong")).toHaveText("bold");
});

test("the glossary opens from a lesson and from a hover, and each part has its slides", async ({ app, page }) => {
  const panel = page.getByRole("complementary", { name: "Tutorial" });
  const current = panel.locator(".glossary [aria-current]");
  await app.ir.locator('[data-op-name="toy.constant"]').first().hover();
  await page.getByRole("tooltip").getByRole("link", { name: "tensor" }).click();
  await expect(current).toContainText(/^tensor/);
  await expect(current).toBeInViewport();

  await app.open("#lesson/ast");
  await panel.getByRole("link", { name: "AST", exact: true }).click();
  await expect(panel.getByRole("group", { name: "Glossary" })).toContainText("The tree that a parser makes");
  await expect(page).toHaveURL(/#lesson\/ast$/);

  await app.click(panel.getByRole("link", { name: "All lessons" }));
  await app.press("Slides for Reading IR");
  await expect(app.region("Slide")).toBeVisible();
});
