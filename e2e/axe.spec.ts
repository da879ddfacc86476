import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo, printing } from "./playground-page";

// Half-faded text would be judged on its contrast.
test.use({ contextOptions: { reducedMotion: "reduce" } });
test.slow();

/** Checks what is on show in both themes. Only contrast can differ between them. */
async function audit({ page }: PlaygroundPage, state: string): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"], preload: false });
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const found = (await axe.analyze()).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ""}`));
    expect.soft(found, `${state}, ${colorScheme}`).toEqual([]);
  }
}

test("stepping, the selection and every panel", async ({ app }) => {
  await app.stepTo("SimplifyRedundantTranspose");
  await app.pickOp("toy.mul");
  await audit(app, "a rewrite");
  const panels = [/^Examples/, /^Rewrite \d/, "Why not here?", "Edit passes", "Export", "Share", "Keyboard shortcuts"];
  for (const name of panels) {
    await app.press(name);
    await audit(app, String(name));
    await app.page.keyboard.press("Escape");
  }
  await app.write("def main() { print(x); }");
  await expect(app.ir.locator(".stale-mark")).toHaveCSS("opacity", "1");
  await audit(app, "an error");
});

test("the views of loops", async ({ app }) => {
  await app.open("#lesson/tiling");
  await app.press("Start the exercise");
  await app.press("Step");
  await audit(app, "iterations, beside an exercise");
  await app.press("Close the tutorial");
  await app.chooseExample("A stencil says no");
  await app.press("Do it anyway");
  await audit(app, "dependences");
  await app.open("#lesson/vectors");
  await app.press("Start the exercise");
  await audit(app, "lanes");
});

test("lessons, measuring, slides and the embedded page", async ({ app, page }) => {
  await app.open("#lesson/ast");
  await app.click(page.getByRole("link", { name: "The product" }));
  await audit(app, "the syntax tree");
  await app.open("#lesson/measuring");
  await app.press("Start the exercise");
  await app.press("Time the stages");
  await expect(app.output.locator(".misses")).toBeVisible();
  await audit(app, "measure");
  for (const name of ["Race", "Pin this schedule", "Race them"]) await app.press(name);
  await expect(app.output).toContainText("Same output");
  await audit(app, "a race");
  await app.open("#lessons");
  await app.press("Slides");
  await app.press("Add this view");
  await audit(app, "the list of lessons, and a deck");
  await app.chooseExample("Two transposes");
  await app.press("Present");
  await app.press("Predict");
  await app.press("Next rewrite");
  await audit(app, "presenting");
  await app.open("?embed");
  await audit(app, "embedded");
});

test("the glossary, writing and grading", async ({ app, page }) => {
  await app.open("#lessons/glossary/op");
  await audit(app, "the glossary");
  await app.open("#lessons");
  await app.press("Write a lesson");
  await expect(page.getByRole("group", { name: "Checks" })).toContainText("No mistakes");
  await audit(app, "writing");
  await app.openFile("class.csv", Buffer.from(`name,link\nAda,${linkTo({ source: printing(1) })}\nBo,\n`));
  await expect(page.getByText("0 of 2 solved")).toBeVisible();
  await audit(app, "grading");
});

test("a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await audit(app, "the source");
  await app.open("#lesson/patterns");
  await audit(app, "a lesson");
  await app.click(page.getByRole("link", { name: "the next rewrite" }));
  await audit(app, "a rewrite");
});
