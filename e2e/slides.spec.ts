import { readFile } from "node:fs/promises";
import { deflateRawSync } from "node:zlib";
import { expect, siteUrl, test } from "./fixtures";
import { PlaygroundPage, printing } from "./playground-page";

const deckLink = (deck: object): string =>
  `#v1/${deflateRawSync(JSON.stringify({ source: printing(1), deck })).toString("base64url")}`;

const slidesOf = (app: PlaygroundPage) =>
  app.page.getByRole("list", { name: "Slides of the deck" }).getByRole("button");

async function addSlide(app: PlaygroundPage, title: string, notes = ""): Promise<void> {
  await app.press("Add this view");
  await app.page.getByLabel("Title of the slide").fill(title);
  await app.page.getByLabel("Notes").fill(notes);
}

test("slides are made, kept, and played from a link and from a file", async ({ app, page, stranger }) => {
  await app.press("Slides");
  await addSlide(app, "Start", "Find the **two** transposes.");
  await addSlide(app, "Spare");
  await app.press("Next rewrite");
  await addSlide(app, "Cancel");
  await page.getByLabel("Ask first").check();
  await app.press("Move the slide up");
  await app.click(slidesOf(app).filter({ hasText: "Spare" }));
  await app.press("Delete the slide");
  await app.reload();
  await app.press("Slides");
  await expect(slidesOf(app)).toHaveText([/Start/, /Cancel/]);
  const file = await app.downloadWith("Download");

  await stranger.open((await app.copyWith("Copy link")).replace(siteUrl(), ""));
  const slide = stranger.region("Slide");
  await expect(slide.locator("strong")).toHaveText("two");
  await stranger.page.keyboard.press("PageDown");
  await expect(slide).toContainText("2 of 2");
  await expect(stranger.sentence).toHaveText("What does inline rewrite first?");
  await stranger.page.keyboard.press("ArrowRight");
  await expect(stranger.sentence).toContainText("SimplifyRedundantTranspose");
  await stranger.reload();
  await expect(slide.getByRole("heading")).toHaveText("Cancel");

  await stranger.press("Stop presenting");
  await stranger.press("Slides");
  await stranger.press("New deck");
  await stranger.openFile(file.suggestedFilename(), await readFile(await file.path()));
  await expect(slidesOf(stranger)).toHaveText([/Start/, /Cancel/]);
});

async function makeDeck(app: PlaygroundPage): Promise<void> {
  await app.press("Slides");
  for (const title of ["A", "B", "C"]) await addSlide(app, title);
  await app.click(slidesOf(app).nth(1));
}

test("Undo gives a moved slide its view back, and leaves the notes typed since", async ({ app, page }) => {
  await makeDeck(app);
  await app.goToStage("inline");
  await app.press("Replace with this view");
  await app.press("Move the slide up");
  await page.getByLabel("Notes").fill("typed since");
  await app.press("Undo");
  await expect(slidesOf(app)).toHaveText(["1 B", "2 A", "3 C"]);
  await app.click(slidesOf(app).first());
  await expect(page.getByLabel("Notes")).toHaveValue("typed since");
  await expect(app.currentStage).toHaveText("MLIRGen");
});

test("a double click deletes one slide, and slides and decks can be restored after a reload", async ({ app }) => {
  await makeDeck(app);
  await app.button("Delete the slide").dblclick();
  await expect(slidesOf(app)).toHaveText(["1 A", "2 C"]);
  await app.button(/^Delete the deck/).dblclick();
  await expect(slidesOf(app)).toHaveCount(0);
  await app.reload();
  await app.press("Slides");
  await app.press(/^Restore B/);
  await expect(slidesOf(app)).toHaveText(["1 A", "2 B", "3 C"]);
});

test("notes that are typed over keep the focus, and can be restored", async ({ app, page }) => {
  await app.press("Slides");
  await addSlide(app, "A", "Find the two transposes.");
  const notes = page.getByLabel("Notes", { exact: true });
  await notes.press("ControlOrMeta+a");
  await page.keyboard.type("Anew");
  await expect(notes).toHaveValue("Anew");
  await app.press(/^Restore A/);
  await expect(notes).toHaveValue("Find the two transposes.");
});

test("two tabs edit one deck, and each sees what the other does", async ({ app, context, page }) => {
  await makeDeck(app);
  const second = new PlaygroundPage(await context.newPage());
  await second.open();
  await second.press("Slides");
  await app.press("Delete the slide");
  await expect(slidesOf(second)).toHaveText(["1 A", "2 C"]);
  await addSlide(second, "D");
  await app.press(/^Restore B/);
  await page.getByLabel("Notes").fill("from the first");
  await app.press("Delete the slide");
  await app.press("Undo");
  for (const tab of [app, second]) {
    await expect(slidesOf(tab)).toHaveText(["1 A", "2 B", "3 C", "4 D"]);
    await expect(tab.page.getByRole("group", { name: "Your decks" }).locator(".menu-item")).toHaveCount(1);
  }
  await second.click(slidesOf(second).nth(1));
  await expect(second.page.getByLabel("Notes")).toHaveValue("from the first");
});

test("a reload leaves Predict on", async ({ app }) => {
  await app.press("Present");
  await app.press("Predict");
  await app.reload();
  await expect(app.button("Predict")).toHaveAttribute("aria-pressed", "true");
});

test("a stranger's deck runs nothing, fetches nothing, and leaves one's own alone", async ({ app, page }) => {
  await app.press("Slides");
  await page.getByLabel("Title of the deck").fill("Mine");
  await addSlide(app, "My slide");

  const markup = `<img src="https://example.invalid/a.png" onerror="document.title='run'">`;
  const notes = [
    `<script>document.title = "run"</script>`,
    markup,
    "![a picture](https://example.invalid/b.png)",
    "[press](javascript:document.title='run') [read](https://example.invalid/)",
  ].join("\n\n");
  await app.open(
    deckLink({ toyground_slides: 1, title: markup, slides: [{ source: printing(7), title: markup, notes }] }),
  );
  const slide = app.region("Slide");
  await expect(slide.getByRole("heading")).toHaveText(markup);
  await expect(slide).toContainText("<script>");
  await expect(page.locator("body :is(script, img)")).toHaveCount(0);
  await expect(slide.locator("a")).toHaveText(["read"]);
  await expect(page).toHaveTitle("Toyground");

  await app.press("Slides");
  await page.getByLabel("Title of the deck").fill("Theirs, edited");
  await app.reload();
  await app.press("Slides");
  await expect(page.getByRole("group", { name: "Your decks" }).locator(".menu-item")).toHaveText([/Theirs/, /Mine/]);
  await app.press(/^Mine/);
  await expect(slidesOf(app)).toHaveText([/My slide/]);

  await app.open(deckLink({ toyground_slides: 2, slides: [] }));
  await expect(page.getByRole("alert")).toContainText("format 2");
  await expect(app.editor).toHaveText(printing(1));
});
