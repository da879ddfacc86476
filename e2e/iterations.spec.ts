import type { Locator } from "@playwright/test";
import { expect, siteUrl, test } from "./fixtures";
import { type PlaygroundPage, linkTo } from "./playground-page";

const buffer = (app: PlaygroundPage, name: string): Locator =>
  app.loops.getByRole("figure", { name: `Buffer ${name}`, exact: true });

const ivs = (app: PlaygroundPage): Locator => app.loops.getByLabel("Induction variables").getByRole("listitem");

/** Loads, stores, hits and misses. */
async function traffic(app: PlaygroundPage, row: string): Promise<number[]> {
  const cells = await app.loops.getByRole("row", { name: row }).getByRole("cell").allTextContents();
  return cells.slice(0, 4).map((text) => Number(text.replaceAll(",", "")));
}

async function choose(app: PlaygroundPage, control: string, label: string): Promise<void> {
  await app.loops.getByRole("combobox", { name: control, exact: true }).selectOption({ label });
  await app.settled();
}

test("a tile size changes the IR, the grid and the link", async ({ app, page, stranger }) => {
  await app.chooseExample("Partial tiles");
  const borders = (of: PlaygroundPage): Locator => buffer(of, "c").locator(".tile-borders");
  await expect(borders(app)).toHaveAttribute("d", "M0 2H11M0 4H11M0 6H11M4 0V7M8 0V7");

  await app.press("Larger tiles in j");
  await page.getByLabel("Tile size of i").fill("0");
  await app.settled();
  await app.press("Swap j and k");
  await choose(app, "Cache size", "512 B");
  await expect(app.ir.locator(".line", { hasText: "scf.for" }).first()).toContainText("step %c5");
  await expect(borders(app)).toHaveAttribute("d", "M5 0V7M10 0V7");

  await stranger.open((await app.copyWith("Share")).replace(siteUrl(), ""));
  await expect(stranger.currentStage).toHaveText("linalg-tile tile-sizes=0,5,3 interchange=0,2,1");
  await expect(borders(stranger)).toHaveAttribute("d", "M5 0V7M10 0V7");
  await expect(stranger.loops.getByLabel("Cache size")).toHaveValue("512");
  expect(await app.copyWith("Copy as mlir-opt command")).toMatch(/^mlir-opt .*--transform-interpreter[^]*\[0, 5, 3\]/);
});

test("step, next tile, scrub and play move through the iterations", async ({ app, page }) => {
  await app.chooseExample("Partial tiles");
  await expect(app.ir.locator(".running")).toHaveText([/linalg\.matmul/]);
  await app.press("Step");
  await expect(ivs(app)).toHaveText(["i = 0 + 0", "j = 0 + 0", "k = 0 + 1"]);
  await app.press("Next tile");
  await expect(ivs(app)).toHaveText(["i = 0 + 0", "j = 0 + 0", "k = 3 + 0"]);

  await page.getByRole("slider", { name: "Iteration" }).fill("193");
  await page.keyboard.press("ArrowRight");
  await expect(ivs(app)).toHaveText(["i = 2 + 0", "j = 8 + 1", "k = 0 + 1"]);
  await expect(buffer(app, "c")).toContainText("min(4, 11 − 8) = 3");

  await choose(app, "Iterations a second", "2/s");
  await app.button("Play").click();
  await expect(app.loops).not.toContainText("195 of 385");
  await app.press("Pause");
  await choose(app, "Iterations a second", "1024/s");
  await app.button("Play").click();
  await expect(app.loops).toContainText("385 of 385");
  await expect(app.button("Play")).toBeVisible();
});

test("a cell lists its iterations, by pointer and by keyboard", async ({ app, page }) => {
  await app.chooseExample("Partial tiles");
  const history = app.loops.getByRole("group", { name: "Iterations of the cell" });
  await app.click(buffer(app, "a").locator(".cells"));
  await expect(history).toContainText("a[3, 2] is touched by 11 iterations");
  await page.keyboard.press("ArrowRight");
  await expect(history).toContainText("a[3, 3]");
  await app.click(history.getByRole("listitem").last().getByRole("button"));
  await expect(ivs(app)).toHaveText(["i = 2 + 1", "j = 8 + 2", "k = 3 + 0"]);
});

test("the cache shows what tiling gains, until everything fits", async ({ app }) => {
  await app.chooseExample("Tile a matrix product");
  const [[loads, stores, , untiled = 0], [tiledLoads, tiledStores, , tiled = 0]] = [
    await traffic(app, "before"),
    await traffic(app, "this stage"),
  ];
  expect([tiledLoads, tiledStores]).toEqual([loads, stores]);
  expect(loads).toBe(3 * 24 ** 3 + 24 ** 2);
  expect(untiled).toBeGreaterThan(6 * tiled);

  await choose(app, "Cache size", "32 KiB");
  // Each line misses once: there are three matrices.
  expect((await traffic(app, "before"))[3]).toBe((3 * 24 * 24 * 8) / 32);
  await expect(app.loops).toContainText("as many misses");
});

test("the nest follows the selection, and the graph returns with the Code tab", async ({ app }) => {
  await app.chooseExample("Partial tiles");
  await app.putCaret(5, 12);
  await expect(app.loops.getByLabel("Loop nest").locator(":checked")).toContainText("line 5");
  await expect(buffer(app, "a")).toBeHidden();
  await app.press("Code");
  await expect(app.region("Use-def graph")).toBeVisible();
});

test("a reordered sum is compared up to rounding, and the page says so", async ({ stranger }) => {
  const source = "def main() { print(sum(range(9, 9) * 100000000000 / 7)); }";
  await stranger.open(linkTo({ source, passes: "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=2,2}" }));
  await expect(stranger.output).toContainText("at every stage, compared up to rounding from linalg-tile on");
});
