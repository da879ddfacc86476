import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo } from "./playground-page";

const heightOf = async (target: Locator): Promise<number> => (await target.first().boundingBox())?.height ?? 0;

async function key(app: PlaygroundPage, name: string): Promise<void> {
  await app.page.keyboard.press(name);
  await app.settled();
}

test("Present enlarges the chosen panes, and a clicker steps even from the editor", async ({ app, page }) => {
  const parts = [app.ir.locator(".line"), app.source.locator(".cm-line"), page.locator(".graph-node.card")];
  const before = await Promise.all(parts.map(heightOf));
  await app.press("Present");
  await expect(page.getByRole("region")).toHaveText([/^AST/, /^Source/, /^IR/]);
  await app.press("Graph");
  for (const [index, part] of parts.entries()) expect(await heightOf(part)).toBeGreaterThan(1.2 * (before[index] ?? 0));

  // The mouse has just pressed a button, which Space must not press again.
  await key(app, "Space");
  await expect(app.sentence).toContainText("SimplifyRedundantTranspose");
  await key(app, "ArrowRight");
  await app.click(app.source.getByText("flip_twice").first());
  await key(app, "PageDown");
  await expect(app.passes).toContainText("Rewrite 3 of");
  await key(app, "PageUp");
  await expect(app.passes).toContainText("Rewrite 2 of");

  await app.reload();
  await expect(page.getByRole("region")).toHaveCount(4);
  for (let presses = 0; presses < 2 && !(await app.button("Present").isVisible()); presses++) await key(app, "Escape");
  await expect(page.getByRole("region")).toHaveCount(6);
  await expect(app.button("Present")).toBeFocused();
});

test("an enlarged listing and graph still scroll to the selection", async ({ app, page }) => {
  const prints = Array.from({ length: 120 }, (_, index) => `print(${1000 + index});`);
  await app.open(linkTo({ source: `def main() {\n${prints.join("\n")}\n}`, passes: "" }));
  await app.press("Present");
  await app.press("Graph");
  await app.press("Larger type");
  await app.putCaret(100, 9);
  await expect(app.ir.locator(".line.selected")).toContainText("1098");
  for (const selected of [app.ir.locator(".line.selected"), page.locator(".graph-node.subject .outline")]) {
    await expect(selected).toBeInViewport();
  }
  await app.ir.locator(".listing").evaluate((listing) => (listing.scrollTop = listing.scrollHeight));
  await expect(app.ir.getByText("toy.return")).toBeInViewport();
});

test("Predict gives nothing of the next step away until it is revealed", async ({ app, page }) => {
  await app.pickOp("toy.transpose", 1);
  await app.press("Present");
  for (const name of ["Graph", "Loops", "Output"]) await app.press(name);
  const main = page.locator("main");
  const spoilers = [/SimplifyRedundantTranspose/, /affine\.for/, /no change/, /7 ops/, /Why not here/];
  for (const spoiler of spoilers) await expect(main).toContainText(spoiler);

  await app.press("Predict");
  await key(app, "PageDown");
  await expect(app.sentence).toHaveText("What does inline rewrite first?");
  for (const spoiler of spoilers) await expect(main).not.toContainText(spoiler);
  await expect(main.locator(".line.removed, .graph-node.erased")).toHaveCount(0);

  await app.press("Reveal");
  await expect(app.sentence).toContainText("SimplifyRedundantTranspose");
  await expect(app.ir.locator(".line.removed").first()).toContainText("toy.transpose");
});
