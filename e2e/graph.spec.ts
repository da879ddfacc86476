import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";
import { type PlaygroundPage, TRANSPOSES, linkTo } from "./playground-page";

const graph = (app: PlaygroundPage): Locator => app.region("Use-def graph");
const node = (app: PlaygroundPage, name: string | RegExp): Locator => graph(app).getByRole("treeitem", { name });

async function boxOf(target: Locator): Promise<{ x: number; y: number; width: number; height: number }> {
  const box = await target.boundingBox();
  if (!box) throw new Error("the element is not on show");
  return box;
}

test.use({ contextOptions: { reducedMotion: "reduce" } });

test("a node selects its op in every pane, and shows its slices", async ({ app }) => {
  await app.write(TRANSPOSES);
  await app.click(node(app, /toy\.mul/));

  await expect(app.selection).toContainText("a * b");
  await expect(node(app, /toy\.mul/)).toHaveAttribute("aria-selected", "true");
  await expect(graph(app).locator(".graph-node.upstream")).toHaveText([/toy\.constant/, /toy\.generic_call/]);
  await expect(graph(app).locator(".graph-node.downstream")).toHaveText([/toy\.transpose/, /toy\.print/]);

  await node(app, /toy\.print/).hover();
  await expect(app.page.getByRole("tooltip")).toContainText("toy.print");
});

test("a rewrite marks what it erased and rewired", async ({ app }) => {
  await app.write(TRANSPOSES);
  await app.stepTo("SimplifyRedundantTranspose");

  await expect(node(app, /\(erased\)/)).toContainText("replaced by %x");
  await expect(node(app, /\(erased\)/).locator(".badge")).toBeVisible();
  await expect(node(app, /toy\.return %x.*\(changed\)/)).toBeVisible();
  await expect(graph(app).locator(".graph-edge.new")).toHaveCount(1);
  await expect(graph(app).locator(".graph-edge.erased")).toHaveCount(2);
});

test("lowered code shows loops as boxes and stores as one node, which fold and open", async ({ app }) => {
  await app.write(TRANSPOSES);
  await app.goToStage("toy-to-affine");
  const stores = node(app, /6 × affine\.store/);
  await expect(stores).toHaveAttribute("aria-expanded", "false");
  await app.click(stores.locator(".graph-toggle"));
  await expect(node(app, /arith\.constant 7/)).toHaveCount(1);

  const loop = node(app, /^affine\.for/).first();
  const [outer, inner] = [await boxOf(loop), await boxOf(node(app, /arith\.mulf/))];
  expect(inner.y).toBeGreaterThan(outer.y);
  expect(inner.y + inner.height).toBeLessThan(outer.y + outer.height);
  await app.click(loop.locator(".graph-toggle"));
  await expect(node(app, /arith\.mulf/)).toHaveCount(0);
});

test("the keyboard selects arguments and folds boxes", async ({ app }) => {
  await app.write(TRANSPOSES);
  const press = async (key: string): Promise<void> => {
    await graph(app).getByRole("tree").press(key);
    await app.settled();
  };
  await press("Home");
  await press("ArrowDown");
  await expect(node(app, /^argument %x/)).toHaveAttribute("aria-selected", "true");
  await expect(app.selection).toContainText("%x");

  await press("ArrowUp");
  await press("Enter");
  await expect(node(app, /func.*@flip_twice/)).toHaveAttribute("aria-expanded", "false");
});

test("the graph fits, zooms, pans, and scrolls to the selection", async ({ app }) => {
  await app.write(TRANSPOSES);
  await app.goToStage("toy-to-affine");
  const [first, last] = [node(app, /memref\.alloc/).first(), node(app, /^return/)];
  await expect(last).not.toBeInViewport();
  await app.press("Fit");
  await expect(first).toBeInViewport();
  await expect(last).toBeInViewport();

  const fitted = await boxOf(first);
  await app.press("Zoom in");
  expect((await boxOf(first)).width).toBeCloseTo(fitted.width * 1.25, 0);

  await app.press("Reset");
  await first.scrollIntoViewIfNeeded();
  const [before, pane] = [await boxOf(first), await boxOf(graph(app))];
  await app.page.mouse.move(pane.x + 100, pane.y + 400);
  await app.page.mouse.down();
  await app.page.mouse.move(pane.x + 100, pane.y + 250, { steps: 3 });
  await app.page.mouse.up();
  expect((await boxOf(first)).y).toBeCloseTo(before.y - 150, 0);
  await expect(graph(app).getByRole("treeitem", { selected: true })).toHaveCount(0);

  await app.putCaret(8, 4);
  await expect(node(app, /toy\.print/)).toBeInViewport();
});

test("a large program shows a neighbourhood, and says so", async ({ app }) => {
  const statements = Array.from({ length: 500 }, (_, at) => `var v${at + 1} = v${at} + v${at};`);
  const source = ["def main() {", "var v0 = [0];", ...statements, "print(v500);", "}"].join("\n");
  await app.open(linkTo({ source, passes: "" }));
  await expect(graph(app).getByRole("note")).toContainText("over 300 nodes");
  await expect(node(app, /%v150 =/)).toHaveCount(0);

  await app.click(graph(app).locator(".graph-node.gap .face"));
  await expect(node(app, /%v150 =/)).toHaveCount(1);
  expect(await graph(app).getByRole("treeitem").count()).toBeLessThan(300);
});

test("nodes glide between steps, unless motion is reduced", async ({ app }) => {
  const main = graph(app).locator(".graph-node.open", { hasText: "@main" });
  await app.write(TRANSPOSES);
  await app.stepTo("SimplifyRedundantTranspose");
  await expect(main).toHaveCSS("transition-duration", "0s");

  await app.page.emulateMedia({ reducedMotion: "no-preference" });
  await main.evaluate((box) => {
    box.addEventListener("transitionrun", () => {
      box.setAttribute("data-glided", "yes");
    });
  });
  await app.press("Next rewrite");
  await expect(main).toHaveAttribute("data-glided", "yes");
});
