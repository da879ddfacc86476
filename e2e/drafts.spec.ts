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
  await expectDrafts(second, [OTHER, MINE]);
});

test("New program leaves the draft, and a draft can be named", async ({ app, page }) => {
  await app.startProgram();
  await expect(app.editor).toBeFocused();
  await page.keyboard.type("print(5);");
  await expect(app.output).toContainText("5.000000");
  const drafts = await app.openMenu("Your drafts");
  const name = page.getByLabel("Name of this program");
  await name.clear();
  await name.pressSequentially("Week 3 <b>");
  await expect(drafts).toHaveText([/^Week 3 <b>/, /^Two transposes/]);
  await name.press("Enter");
  await expect(drafts).toHaveCount(0);
  await app.reload();
  await expect(app.button(/^Examples and drafts/)).toContainText("Week 3 <b>");
});

test("a text that is typed over can be restored after a reload", async ({ app, page }) => {
  await app.editor.press("ControlOrMeta+a");
  await page.keyboard.type("# anew");
  // Keys that come with no pause are all handled together, just after the last.
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain("# anew");
  await app.reload();
  await app.openMenu("Your drafts");
  await app.press(/^Restore Two transposes cancel: Earlier text/);
  await expectDrafts(app, [MINE, "# anew"]);
});

test("a double click deletes one draft, and all that are deleted can be restored after a reload", async ({ app }) => {
  for (const text of [THEIRS, OTHER]) {
    await app.startProgram();
    await app.write(text);
  }
  const drafts = await app.openMenu("Your drafts");
  const remove = app.button(/^Delete the draft/).first();
  await remove.dblclick();
  await expect(drafts).toHaveCount(2);
  await app.press("Undo");
  await expect(drafts).toHaveCount(3);

  await remove.focus();
  for (let repeats = 0; repeats < 3; repeats++) await app.page.keyboard.down("Enter");
  await app.page.keyboard.up("Enter");
  await expect(drafts).toHaveCount(2);
  await app.click(remove);
  await app.reload();
  await expect(await app.openMenu("Your drafts")).toHaveCount(1);
  await app.button(/^Restore Untitled/).first().dblclick();
  await expect(drafts).toHaveCount(2);
  await app.button("Empty…").dblclick();
  await expect(app.button(/^Restore Untitled/)).toHaveCount(1);
  await app.press("Delete for good");
  await expect(app.button(/^Restore Untitled/)).toHaveCount(0);
  await app.page.keyboard.press("Escape");
  await expectDrafts(app, [THEIRS, MINE]);
});

test("after Share and a reload, an exercise is the same draft in the same lesson", async ({ app, page }) => {
  await app.press("Take the tutorial");
  await app.press("Start the exercise");
  await app.write(THEIRS);
  await app.copyWith("Share");
  await app.reload();
  await expect(app.button(/^Examples and drafts/)).toContainText("Exercise: ");
  await expect(app.button("Reset the exercise")).toBeVisible();
  await app.write(OTHER);
  await app.click(page.getByRole("link", { name: "The product" }));
  await app.press("Continue the exercise");
  await expect(app.editor).toHaveText(OTHER);
  await expectDrafts(app, [OTHER, MINE]);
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
  await expectDrafts(app, [OTHER, MINE]);
});
