import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { PlaygroundPage, blockStorage, printing } from "./playground-page";

test.use({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

const tab = (page: Page, name: string | RegExp) => page.getByRole("tab", { name });

async function expectInFront(app: PlaygroundPage, name: string): Promise<void> {
  await expect(app.page.locator(".pane:visible")).toHaveAttribute("aria-label", name);
  await expect(app.region(name)).toBeInViewport({ ratio: 0.99 });
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
}

test("the panes are tabs that share one selection, and follow the stepping", async ({ app, page }) => {
  await expectInFront(app, "Source");
  await app.stepTo("SimplifyRedundantTranspose");
  await expectInFront(app, "IR");
  await app.ir.locator(`[data-op-name="toy.mul"]`).tap();
  await tab(page, "Graph").tap();
  await expectInFront(app, "Use-def graph");
  await expect(page.locator(".graph-node.subject")).toBeInViewport();
  await tab(page, "Output").tap();
  await expect(app.selection).toContainText("a * b");
  await tab(page, "Output").press("ArrowLeft");
  await expect(tab(page, "Loops")).toBeFocused();
  await expectInFront(app, "Loops");
  await app.press("Iterations");
  await app.press("Step");
  await expect(app.loops).toContainText("2 of 6");
  await app.press("Edit passes");
  await expect(page.getByRole("dialog", { name: "Pipeline" })).toBeInViewport({ ratio: 1 });
});

test("typing works above an on-screen keyboard, and an error leads back to its place", async ({ app, page }) => {
  await app.editor.tap();
  await page.setViewportSize({ width: 390, height: 400 });
  await expect.poll(async () => (await app.source.boundingBox())?.height).toBeGreaterThan(300);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("def main() { print(q7); }");
  await page.setViewportSize({ width: 390, height: 780 });
  await tab(page, /Output.*has an error/).tap();
  await app.output.getByRole("button", { name: "1:20" }).tap();
  await expectInFront(app, "Source");
  await page.keyboard.press("Delete");
  await expect(app.editor).toHaveText(printing(7));
  await tab(page, "Output").tap();
  await expect(app.output).toContainText("7.000000");
});

test("with storage blocked, a lesson makes way for the pane that it is about, and comes back", async ({ page }) => {
  await blockStorage(page);
  const app = new PlaygroundPage(page);
  await app.open("#lesson/values");
  expect((await page.getByRole("complementary", { name: "Tutorial" }).boundingBox())?.width).toBe(390);
  await app.click(page.getByRole("link", { name: "Select s" }));
  await expectInFront(app, "Use-def graph");
  await app.press("Back to the lesson");
  await app.press("Previous lesson");
  await app.press("Start the exercise");
  await expectInFront(app, "Source");
  await app.write("def main() { var a = [1, 2, 3]; var b = [10, 20, 30]; print((a + b) * 2); }");
  await app.press("Back to the lesson: 3 of 3 goals met");
  await expect(page.getByText("Solved. Well done!")).toBeInViewport();
});
