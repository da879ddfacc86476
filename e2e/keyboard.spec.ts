import { expect, test } from "./fixtures";
import type { PlaygroundPage } from "./playground-page";

async function type(app: PlaygroundPage, ...keys: string[]): Promise<void> {
  for (const key of keys) {
    await app.page.keyboard.press(key);
    await app.settled();
  }
}

test("F6 goes round the panes, and each selects by keyboard", async ({ app, page }) => {
  const spoken = page.locator("#spoken-selection");
  await type(app, "F6", "F6", "F6");
  await expect(app.editor).toBeFocused();
  await type(app, "F6", "F6", "End", "ArrowUp");
  await expect(spoken).toContainText(/^Selected .*toy\.print/);
  await type(app, "1");
  await expect(spoken).toContainText(/= toy\.transpose/);
  await expect(app.selection).toContainText("1 use");

  // These loops are of a later stage, so the selection alone cannot tell where the keys stand.
  await type(app, "F6", "Home");
  const first = await app.selection.textContent();
  await type(app, "End", "ArrowUp");
  await expect(app.selection).not.toHaveText(first ?? "");
  await expect(app.loops.locator(".line.selected").last()).toBeInViewport();

  await type(app, "F6", "Home");
  await expect(page.getByRole("tree", { name: "Ops and arguments" })).toBeFocused();
  await type(app, "F6", "Shift+F6", "Escape");
  await expect(page.getByRole("tree", { name: "Ops and arguments" })).toBeFocused();
  await expect(app.selection).toHaveCount(0);
});

test("steps and errors are announced", async ({ app, page }) => {
  const spoken = page.locator("#spoken-step[aria-live=polite]");
  await type(app, "Shift+ArrowRight");
  await expect(spoken).toHaveText(/^Stage 3 of \d+, \d+ rewrites\. inline: /);
  await app.stepTo("SimplifyRedundantTranspose");
  await expect(spoken).toHaveText(/^inline, rewrite \d of \d+\. SimplifyRedundantTranspose: Transposing twice/);
  await app.write("def main() {\n  print(x);\n}");
  await expect(page.locator("#spoken-error[aria-live=polite]")).toHaveText(/^Error in line 2: .*x/);
});

test("the keys are listed, and a panel gives the focus back", async ({ app, page }) => {
  await type(app, "?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Previous or next rewrite");
  await type(app, "Tab", "Escape");
  await expect(app.button("Keyboard shortcuts")).toBeFocused();

  await type(app, "F6", "Shift+F6", "Enter", "Tab", "Tab", "Tab", "Tab", "Enter");
  await expect(app.editor).not.toContainText("transpose(transpose");
  await expect(app.button(/^Examples and drafts/)).toBeFocused();
});

test("with reduced motion, nothing is animated", async ({ app, page }) => {
  const countMoving = () =>
    page.evaluate(() => {
      const styles = [...document.querySelectorAll("*")].map((element) => getComputedStyle(element));
      return styles.filter((it) => /[1-9]|smooth/.test(it.animationDuration + it.transitionDuration + it.scrollBehavior))
        .length;
    });
  await app.press("Next rewrite");
  await app.write("def");
  expect(await countMoving()).toBeGreaterThan(0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await countMoving()).toBe(0);
});
