import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";
import { faultsOnScreen } from "./legibility";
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
  await app.press("All");
  await expect(first).toBeInViewport();
  await expect(last).toBeInViewport();

  const fitted = await boxOf(first);
  await app.press("Zoom in");
  expect((await boxOf(first)).width).toBeCloseTo(fitted.width * 1.25, 0);

  await app.press("Fit");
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
  const survivor = node(app, /^toy\.return %x/);
  await app.write(TRANSPOSES);
  await app.stepTo("SimplifyRedundantTranspose");
  await expect(survivor).toHaveCSS("transition-duration", "0s");

  await app.page.emulateMedia({ reducedMotion: "no-preference" });
  await survivor.evaluate((box) => {
    box.addEventListener("transitionrun", () => {
      box.setAttribute("data-glided", "yes");
    });
  });
  await app.press("Next rewrite");
  await expect(survivor).toHaveAttribute("data-glided", "yes");
});

const GCD = `func.func @gcd(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r:2 = scf.while (%x = %a, %y = %b) : (i32, i32) -> (i32, i32) {
    %goes = arith.cmpi ne, %y, %zero : i32
    scf.condition(%goes) %x, %y : i32, i32
  } do {
  ^bb0(%p: i32, %q: i32):
    %less = arith.cmpi slt, %p, %q : i32
    %next = scf.if %less -> i32 {
      %same = arith.addi %p, %zero : i32
      scf.yield %same : i32
    } else {
      %rest = arith.remsi %p, %q : i32
      scf.yield %rest : i32
    }
    scf.yield %q, %next : i32, i32
  }
  return %r#0 : i32
}`;

test.describe("on a projector", () => {
  test.use({ viewport: { width: 1280, height: 720 } });

  test.beforeEach(async ({ app }) => {
    await app.open(linkTo({ source: GCD, language: "mlir", passes: "convert-scf-to-cf" }));
    await app.goToStage("convert-scf-to-cf");
  });

  test("a maximized graph spreads out, and all of it is legible", async ({ app, page }) => {
    await app.press("Maximize Use-def graph");
    for (const tab of ["Use-def", "Control flow"]) {
      await app.press(tab);
      await app.press("Fit");
      await app.drawn();
      expect(await faultsOnScreen(page, { hasChange: false, isRewrite: false })).toEqual([]);
      await expect(graph(app).locator("svg.graph")).toBeInViewport({ ratio: 0.99 });
      const [first, second] = [await boxOf(node(app, /^\^bb3/)), await boxOf(node(app, /^\^bb4/))];
      expect(first.x + first.width).toBeLessThan(second.x);
    }
    // The check can fail.
    await app.press("Zoom out");
    await app.press("Zoom out");
    await app.press("Zoom out");
    expect((await faultsOnScreen(page, { hasChange: false, isRewrite: false })).join()).toContain("the graph has text of");
  });

  test("control flow labels its branches, shares the selection, and goes into links and files", async ({ app, stranger }) => {
    await app.press("Control flow");
    await expect(graph(app).locator(".graph-node.loop")).toHaveCount(1);
    await expect(graph(app).locator(".graph-edge.back")).toHaveCount(1);
    await expect(node(app, "branch if %goes (%x, %y)")).toHaveCount(1);
    await app.click(node(app, /arith\.remsi/));
    await expect(app.ir.locator(".line.selected")).toContainText("arith.remsi");
    await app.pickOp("arith.cmpi");
    await expect(graph(app).locator(".graph-node.subject")).toContainText("%goes");

    await app.press("Export");
    const svg = readFileSync(await (await app.downloadWith(/^Download the graph as SVG/)).path(), "utf8");
    expect(svg).toContain("if %goes (%x, %y)");
    await app.press("Share");
    await stranger.open(new URL(app.page.url()).hash);
    await expect(stranger.button("Control flow")).toHaveAttribute("aria-pressed", "true");
  });

  test("the minimap and the search lead to what is out of view", async ({ app, page }) => {
    const last = node(app, /^return/);
    await expect(last).not.toBeInViewport();
    const map = await boxOf(graph(app).locator(".minimap"));
    await page.mouse.click(map.x + map.width / 2, map.y + map.height - 3);
    await expect(last).toBeInViewport();

    await app.press("Search the graph");
    await page.keyboard.type("cmpi");
    await expect(graph(app).getByRole("search")).toContainText("1 of 2");
    await expect(node(app, /^%goes/)).toBeInViewport();
    await page.keyboard.press("Enter");
    await expect(node(app, /^%less/)).toHaveAttribute("aria-selected", "true");
    await page.keyboard.press("Escape");
    await expect(app.button("Search the graph")).toBeFocused();
  });
});
