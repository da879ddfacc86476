import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";
import type { PlaygroundPage } from "./playground-page";

const sentence = (app: PlaygroundPage): Locator => app.loops.locator(".lane-sentence");
const vector = (app: PlaygroundPage): Locator => app.loops.locator(".in-vector .value");
const temporary = (app: PlaygroundPage): Locator => app.loops.locator(".in-temporary .value");
const running = (app: PlaygroundPage): Locator => app.ir.locator(".line.running");

/** `range(7, 5) @ range(5, 11)`, row by row. */
const product = (): number[] =>
  Array.from({ length: 7 * 11 }, (_, cell) =>
    [0, 1, 2, 3, 4].reduce((sum, k) => sum + (Math.floor(cell / 11) * 5 + k) * (k * 11 + (cell % 11)), 0),
  );

test("a product of odd sizes is tiled, vectorized and lowered, and prints the same throughout", async ({ app }) => {
  await app.chooseExample("From tiles to lanes");
  await expect(app.output).toContainText("Same output at every stage");
  for (const stage of ["MLIRGen", "toy-to-linalg", "linalg-tile", "linalg-vectorize", "lower-vector-transfers"]) {
    await app.goToStage(stage);
    const printed = await app.output.locator("pre").innerText();
    expect(printed.trim().split(/\s+/).map(Number), stage).toEqual(product());
  }

  await app.goToStage("linalg-tile");
  await expect(app.loops).toContainText("There is no vector transfer yet");
  await app.press("Go to linalg-vectorize");
  await app.press("Previous execution");
  await expect(vector(app)).toHaveText(["0", "1", "2", "3"]);
  await app.press("Next partial");
  await expect(vector(app)).toHaveText(["4", "0", "0", "0"]);
  await expect(app.loops.locator(".lane.padded")).toHaveCount(3);
  await app.press("Step");
  await app.press("Step");
  const padded = /Lane 1 is padded: %b\w*\[0, 5\] is out of bounds, so it gets 0\./;
  await expect(sentence(app)).toHaveText(padded);
  await expect(running(app)).toContainText(["vector.transfer_read"]);
  await expect(temporary(app)).toHaveCount(0);

  await app.goToStage("lower-vector-transfers");
  await expect(sentence(app)).toHaveText(padded);
  await expect(temporary(app)).toHaveText(["4", "0"]);
  await expect(running(app)).toContainText(["scf.if", "memref.store"]);
});

test("the vector size changes the IR, the lanes and the link", async ({ app, page, stranger }) => {
  await app.chooseExample("From tiles to lanes");
  await app.goToStage("linalg-vectorize");
  await page.getByLabel("Vector size").fill("6");
  await app.settled();
  await expect(app.ir).toContainText("vector<6xf64>");
  await app.press("Step");

  await stranger.open(new URL(await app.copyWith("Share")).hash);
  for (const reader of [app, stranger]) {
    await expect(vector(reader)).toHaveText(["11", "12", "13", "14", "15", "0"]);
    await expect(sentence(reader)).toContainText("Lane 0 reads 11");
  }
});

test("the keys step through the scalar copies, and then the vector load", async ({ app, page }) => {
  await app.chooseExample("A padded read");
  await expect(sentence(app)).toContainText("4 copied, 3 padded, 1 masked");
  await app.loops.getByRole("group", { name: "Lanes of the transfer" }).focus();
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  await expect(temporary(app)).toHaveText(["5", "-1", "11"]);
  await expect(vector(app)).toHaveCount(0);
  await expect(running(app)).toContainText(["memref.load %row", "memref.store"]);

  await app.loops.getByRole("slider", { name: "Lane" }).press("End");
  await expect(vector(app)).toHaveText(["5", "-1", "11", "13", "17", "-1", "-1", "-1"]);
  await expect(running(app)).toContainText(["memref.load"]);
  await expect(app.currentStage).toHaveText("lower-vector-transfers");
});

test("a transfer is chosen from the list, or by selecting it", async ({ app }) => {
  await app.chooseExample("From tiles to lanes");
  await app.goToStage("linalg-vectorize");
  await app.loops.getByRole("combobox", { name: "Transfer" }).selectOption({ index: 3 });
  await expect(sentence(app)).toContainText("from %a_tile: 1 copied, 3 broadcast");
  await app.click(app.ir.locator('[data-op-name="vector.transfer_write"]').last());
  await expect(sentence(app)).toContainText("One op writes 4 lanes");
});

test("an edit leaves the listing at the op that is at work", async ({ app }) => {
  await app.chooseExample("From tiles to lanes");
  await expect(running(app).first()).toBeInViewport();
  const listing = app.ir.locator(".listing");
  await listing.evaluate((it) => {
    it.addEventListener("scroll", () => {
      it.setAttribute("data-scrolled", "");
    });
  });
  await app.editor.press("ControlOrMeta+Home");
  await app.page.keyboard.press("Space");
  await expect(app.editor).toContainText(" # A tile");
  await app.settled();
  await expect(running(app).first()).toBeInViewport();
  await expect(listing).not.toHaveAttribute("data-scrolled");
});
