import { expect, test } from "./fixtures";
import { PlaygroundPage, blockStorage, linkTo, printing } from "./playground-page";

const [MINE, THEIRS, OTHER] = [printing(11), printing(22), printing(33)];

/** Opens each draft in turn, and checks its text. The newest is first. */
async function expectDrafts(app: PlaygroundPage, texts: string[]): Promise<void> {
  const found: (string | null)[] = [];
  for (const [index] of texts.entries()) {
    const drafts = await app.openMenu("Your drafts");
    await expect(drafts).toHaveCount(texts.length);
    await app.click(drafts.nth(index));
    found.push(await app.editor.textContent());
  }
  expect(found).toEqual(texts);
}

test.beforeEach(async ({ app }) => {
  await app.write(MINE);
});

test("a reload keeps the text and the stage", async ({ app }) => {
  await app.goToStage("toy-to-affine");
  await app.reload();
  await expect(app.editor).toHaveText(MINE);
  await expect(app.currentStage).toHaveText("toy-to-affine");
});

test("the draft outlives an example, a change of language and Edit from here", async ({ app }) => {
  await app.press("Export");
  await app.press(/^Edit from here/);
  await app.chooseExample("Structs");
  await app.press("MLIR");
  await app.reload();
  await expect(app.editor).toContainText("toy.func");
  await expectDrafts(app, [MINE]);
});

test("a link never overwrites the draft, and edits to it survive a reload", async ({ app, page }) => {
  await app.open(linkTo({ source: THEIRS }));
  await expect(app.editor).toHaveText(THEIRS);
  await app.reload();
  await expect(app.editor).toHaveText(THEIRS);
  await app.write(OTHER);
  expect(page.url()).not.toContain("#");
  await app.reload();
  await expect(app.editor).toHaveText(OTHER);
  await expectDrafts(app, [OTHER, MINE]);
});

test("an edit after sharing survives a reload", async ({ app }) => {
  await app.copyWith("Share");
  await app.write(OTHER);
  await app.reload();
  await expect(app.editor).toHaveText(OTHER);
});

test("two tabs keep both their texts", async ({ context, page }) => {
  const second = new PlaygroundPage(await context.newPage());
  await second.open();
  await expect(second.editor).toHaveText(MINE);
  await second.write(OTHER);
  await expect.poll(() => second.page.evaluate(() => localStorage.length)).toBe(2);
  await expect(page.getByRole("alert")).toContainText("Another tab has changed this draft");
  await expectDrafts(second, [MINE, OTHER]);
});

test("deleting a draft can be undone", async ({ app }) => {
  await app.chooseExample("Structs");
  const drafts = await app.openMenu("Your drafts");
  await app.press("Delete this draft");
  await expect(drafts).toHaveCount(0);
  await app.press("Undo");
  await expect(drafts).toHaveCount(1);
});

test("with storage blocked, the page says so and keeps drafts while it is open", async ({ stranger }) => {
  await blockStorage(stranger.page);
  await stranger.open();
  await stranger.write(MINE);
  await expect(stranger.page.getByRole("alert")).toContainText("storage is blocked or full");
  await stranger.chooseExample("Structs");
  await expectDrafts(stranger, [MINE]);
});

test("with storage full, the page says so, and loses neither the new text nor the old", async ({ app, page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(String(size), "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await app.chooseExample("Structs");
  await app.write(OTHER);
  await expect(page.getByRole("alert")).toContainText("storage is blocked or full");
  await app.reload();
  await expect(app.editor).toHaveText(OTHER);
  await expectDrafts(app, [MINE]);
});
