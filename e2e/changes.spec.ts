import { expect, test } from "./fixtures";
import { faultsOnScreen } from "./legibility";
import { linkTo } from "./playground-page";

test.use({ viewport: { width: 1280, height: 720 }, contextOptions: { reducedMotion: "reduce" } });

const chain = (length: number): string => {
  const statements = Array.from({ length }, (_, at) => `  var v${at + 1} = v${at} + v0;`);
  return ["def main() {", "  var v0 = range(2, 2);", ...statements, `  print(v${length});`, "}"].join("\n");
};
const TO_AFFINE = "toy-shape-inference,toy-to-affine";

test("keys go from each old op, with what it became, to the next", async ({ app, page }) => {
  await app.open(linkTo({ source: chain(9), passes: TO_AFFINE }));
  await app.goToStage("toy-to-affine");
  const current = app.ir.locator(".line.current");
  for (const [key, name] of [["n", "%v1"], ["n", "%v2"], ["n", "%v3"], ["p", "%v2"]] as const) {
    await page.keyboard.press(key);
    await expect(current.first()).toContainText(`${name} = toy.add`);
    await expect(current.filter({ hasText: "arith.addf" })).toBeInViewport();
  }
  await app.press("Next change");
  await expect(current.first()).toContainText("%v3 = toy.add");
});

test("after a step every pane shows the change, wherever it was scrolled to", async ({ app, page }) => {
  await app.open(linkTo({ source: chain(40), passes: TO_AFFINE }));
  await app.putCaret(3, 15);
  await app.goToStage("toy-to-affine");
  await page.getByRole("slider", { name: "Scrubber" }).fill("30");
  const demands = { hasChange: true, isRewrite: true };
  for (const move of ["Next rewrite", "Previous rewrite"]) {
    await app.drawn();
    await app.pickOp("arith.addf");
    await page.locator(".listing, .cm-scroller, .graph-scroller").evaluateAll((scrollers) => {
      for (const scroller of scrollers) scroller.scrollTo(0, 0);
    });
    expect(await faultsOnScreen(page, demands)).toContain("Use-def graph shows no change");
    await app.press(move);
    await app.drawn();
    expect(await faultsOnScreen(page, demands)).toEqual([]);
    await expect(app.loops.locator(".line.current").first()).toBeInViewport();
  }
});

test("unchanged lines fold, and open on a click or for the selection", async ({ app, page }) => {
  await app.open(linkTo({ source: chain(60), passes: "toy-shape-inference" }));
  await app.goToStage("toy-shape-inference");
  await page.getByRole("slider", { name: "Scrubber" }).fill("30");
  await app.settled();
  const folds = app.ir.getByText(/^\d+ unchanged lines$/);
  await expect(folds).toHaveCount(2);
  await folds.last().click();
  await expect(app.ir.getByText("%v40", { exact: true }).first()).toBeVisible();
  await app.putCaret(7, 15);
  await expect(app.ir.locator(".line.selected")).toBeInViewport();
  await expect(app.ir.locator(".line.selected")).toContainText("%v5 =");
});

test("a long constant opens on a click, wraps, and is copied as one line", async ({ app, page }) => {
  const numbers = Array.from({ length: 40 }, (_, at) => 100 + at);
  await app.open(linkTo({ source: `def main() { print([${numbers.join(", ")}]); }`, passes: "" }));
  const line = app.ir.locator(".line", { hasText: "toy.constant" });
  await expect(line).not.toContainText("139.0");
  await line.getByTitle("Show all of it").click();
  await expect(line).toContainText("139.0");
  expect((await line.boundingBox())?.height).toBeGreaterThan(80);
  expect(await faultsOnScreen(page, { hasChange: false, isRewrite: false })).toEqual([]);
  await line.selectText();
  expect(await page.evaluate(() => getSelection()?.toString().trim())).toContain(numbers.map((it) => `${it}.0`).join(", "));
});

test("the bars take under a quarter of the height, and what is empty gives up its room", async ({ app }) => {
  await app.open(linkTo({ source: chain(1), passes: "inline,cse,toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=1,1}" }));
  await expect(app.passes.locator(".stage", { hasText: "2 passes" })).toHaveAttribute("title", "inline, cse");
  await app.goToStage("linalg-tile");
  expect((await app.ir.boundingBox())?.y).toBeLessThan(720 / 4);
  await app.open(linkTo({ source: chain(1), passes: "" }));
  expect((await app.loops.boundingBox())?.height).toBeLessThan(100);
});

test("in a maximized pane a grid of 12 by 12 has large cells, and one of 10 by 7 shows its numbers", async ({ app }) => {
  for (const [rows, inner, columns] of [[12, 12, 12], [10, 7, 5]]) {
    const source = `def main() { print(range(${rows}, ${inner}) @ range(${inner}, ${columns})); }`;
    await app.open(linkTo({ source, passes: "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=4,4,4}" }));
    await app.goToStage("linalg-tile");
    await app.press("Iterations");
    await app.press("Maximize Loops");
    await app.drawn();
    await expect(app.loops.locator(".cells")).toHaveCount(3);
    for (const grid of await app.loops.locator(".cells").all()) {
      await expect(grid).toBeInViewport({ ratio: 1 });
      expect(await grid.evaluate((it) => it.clientWidth / Number(it.style.getPropertyValue("--across")))).toBeGreaterThanOrEqual(16);
    }
    await app.press("Restore Loops");
  }
  await app.press("Maximize Loops");
  await expect(app.loops.locator(".numbers").first()).toContainText("0123456789");
});

test("while the compiler is behind, typing goes on and the panes say that they are stale", async ({ app, page }) => {
  await page.evaluate(() => {
    const held: (() => void)[] = [];
    // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its worker below
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (this: Worker, message: unknown) {
      held.push(() => {
        postMessage.call(this, message);
      });
    };
    addEventListener("release", () => {
      Worker.prototype.postMessage = postMessage;
      for (const send of held) send();
    });
  });
  await app.editor.press("ControlOrMeta+a");
  await page.keyboard.insertText("def main() { print(77); }");
  await expect(app.editor).toContainText("print(77)");
  for (const pane of [app.ir, app.loops, app.output, app.region("Use-def graph")]) await expect(pane).toContainText("Stale");
  await page.evaluate(() => dispatchEvent(new Event("release")));
  await expect(app.output).toContainText("77.000000");
  await expect(page.getByText("Stale")).toHaveCount(0);
});
