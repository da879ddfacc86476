import { expect, test } from "./fixtures";
import { linkTo } from "./playground-page";

test("a stencil refuses an interchange, and forcing it is flagged as wrong", async ({ app, stranger }) => {
  await app.chooseExample("A stencil says no");
  const [hazard, chip] = [app.passes.getByRole("note"), app.passes.locator(".stage[aria-current]")];
  await expect(chip).toContainText("refused");
  await expect(hazard).toContainText(
    "the load of %A[%i - 1, %j + 1] reads what the store to %A[%i, %j] wrote, at distance (1, -1)",
  );
  await expect(app.ir.locator(".line.at-odds")).toHaveText([/%ne = affine\.load/, /affine\.store %sum/]);
  // Each of the 4 × 6 iterations but those of the first row and the last column waits for its north-east neighbour.
  await expect(app.loops.getByRole("img", { name: "24 iterations and 15 arrows, of which 15 broken" })).toBeVisible();
  await expect(app.loops.locator("tr.broken")).toHaveText([/read after write.*\(1, -1\)\(<, >\)/]);
  await expect(app.output).toContainText("Same output at every stage");

  await app.press("Do it anyway");
  await expect(chip).toContainText("wrong");
  await expect(hazard).toContainText("The first difference is element 1 of line 3: 2.000000 in place of 3.000000.");
  await expect(app.output).toContainText("The output changes after affine-loop-interchange");
  await expect(app.output.locator("mark")).toHaveText("2.000000");

  await app.button("Share").click();
  await expect(app.page).toHaveURL(/#v1\//);
  await stranger.open(new URL(app.page.url()).hash);
  await expect(stranger.passes.locator(".stage.wrong")).toHaveCount(1);
  await expect(stranger.loops.locator("tr.broken")).toHaveCount(1);
  await stranger.press("Stop forcing");
  await expect(stranger.output).toContainText("Same output at every stage");
});

test("fusion and scalar replacement leave one nest, and the counts show the gain", async ({ app }) => {
  await app.chooseExample("Fuse five nests into one");
  await app.goToStage("affine-loop-fusion");
  await expect(app.loops.locator(".line", { hasText: "affine.for" })).toHaveCount(2);
  await app.stepTo("ShrinkTemporary");
  await expect(app.sentence).toContainText("shrinks from 12x16 to 1x1");
  await app.goToStage("affine-scalrep");
  // Only the result's 192 elements are still stored, and loaded to be printed.
  await expect(app.passes.getByRole("group", { name: /^Accesses/ })).toContainText(/loads [\d,]+ → 192stores [\d,]+ → 192/);
  await expect(app.output).toContainText("Same output at every stage");
});

test("the loop passes have live controls", async ({ app }) => {
  const passes = "toy-shape-inference,toy-to-affine,affine-loop-interchange,affine-loop-tile,affine-loop-unroll";
  await app.open(linkTo({ source: "def main() { print(range(8, 12)); }", passes }));
  await app.goToStage("affine-loop-interchange");
  await app.press("Swap j and i");
  await expect(app.currentStage).toContainText("permutation=0,1");
  await app.goToStage("affine-loop-tile");
  await app.press("Smaller tiles in j");
  await expect(app.loops).toContainText("affine.for %jj = 0 to 12 step 3");
  await app.goToStage("affine-loop-unroll");
  await app.press("Fewer copies");
  await expect(app.loops.locator(".line", { hasText: "affine.store" })).toHaveCount(3);
  await expect(app.output).toContainText("Same output at every stage");
});
