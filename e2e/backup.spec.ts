import { readFile } from "node:fs/promises";
import { expect, test } from "./fixtures";
import { PlaygroundPage, printing } from "./playground-page";

const TEXT = `${printing(11)} # café`;

test("a backup restores drafts, decks and progress once, however it was saved", async ({ app, page, stranger }) => {
  await page.evaluate(() => {
    localStorage.setItem("toyground.tutorial", `{"v1":{"solved":["ast"],"last":"ast"}}`);
  });
  await app.write(TEXT);
  await app.press("Slides");
  await app.press("Add this view");
  await app.openMenu("Your drafts");
  const file = await app.downloadWith("Back up to a file");
  expect(file.suggestedFilename()).toMatch(/^toyground-backup-\d{4}-\d\d-\d\d\.json$/);
  const text = await readFile(await file.path(), "utf8");

  await stranger.open();
  await stranger.write(printing(22));
  const restore = async (buffer: Buffer, answer: string): Promise<void> => {
    if (await stranger.button("Dismiss").isVisible()) await stranger.press("Dismiss");
    if (!(await stranger.button("Restore a backup…").isVisible())) await stranger.openMenu("Your drafts");
    const chooser = stranger.page.waitForEvent("filechooser");
    await stranger.press("Restore a backup…");
    await (await chooser).setFiles({ name: "b.json", buffer, mimeType: "application/json" });
    await expect(stranger.page.locator(".notice")).toContainText(answer);
  };
  await restore(Buffer.from(text), "added 1 draft, 1 deck and 1 solved lesson");
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const variant of [Buffer.from(windows), Buffer.from(windows, "utf16le"), Buffer.from(text, "latin1")]) {
    await restore(variant, "holds nothing new");
  }
  for (const other of [text.slice(0, 200), '{"a": 1}', printing(3)]) {
    await restore(Buffer.from(other), "b.json was not opened: it is no Toyground backup, or only part of one");
  }
  await restore(Buffer.alloc(0), "b.json was not opened: it is empty");

  await stranger.reload();
  await expect(stranger.editor).toHaveText(printing(22));
  const drafts = await stranger.openMenu("Your drafts");
  await expect(drafts).toHaveCount(2);
  await stranger.click(drafts.last());
  await expect(stranger.editor).toHaveText(TEXT);
  await stranger.open("#lessons");
  await expect(stranger.page.getByRole("link", { name: /^Solved/ })).toHaveCount(1);
});

test("persistent storage is asked for once, when there is work to keep and no lecture", async ({ page }) => {
  let requests = 0;
  await page.exposeFunction("persist", () => ++requests > 0);
  await page.addInitScript(() => Object.assign(navigator.storage, { persist: Reflect.get(window, "persist") as unknown }));
  await page.clock.install();
  const app = new PlaygroundPage(page);
  const requestsAfterPause = async (): Promise<number> => {
    await page.clock.runFor(5000);
    await app.press("Switch theme");
    return requests;
  };
  await app.open();
  await app.press("Next rewrite");
  expect(await requestsAfterPause()).toBe(0);
  await app.press("Present");
  await app.write(printing(1));
  expect(await requestsAfterPause()).toBe(0);
  await app.press("Stop presenting");
  await expect.poll(requestsAfterPause).toBe(1);
  await app.write(printing(2));
  expect(await requestsAfterPause()).toBe(1);
});
