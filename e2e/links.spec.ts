import { expect, siteUrl, test } from "./fixtures";
import { TRANSPOSES, linkTo, printing } from "./playground-page";

test("a link restores source, passes, step, selection and view in a fresh browser", async ({ app, page, stranger }) => {
  await app.write(TRANSPOSES);
  await app.press("Edit passes");
  await app.press("Move inline down");
  await app.press("Close");
  await app.goToStage("MLIRGen");
  await app.stepTo("SimplifyRedundantTranspose");
  await app.pickOp("toy.mul");
  await app.press("Exact");
  const link = await app.copyWith("Share");
  expect(link).toBe(page.url());

  await stranger.open(link.replace(siteUrl(), ""));
  await expect(stranger.editor).toContainText("[4, 5, 7]");
  await expect(stranger.passes.locator(".stage-name")).toHaveText(
    await app.passes.locator(".stage-name").allTextContents(),
  );
  await expect(stranger.currentStage).toHaveText("canonicalize");
  await expect(stranger.sentence).toContainText("SimplifyRedundantTranspose");
  await expect(stranger.ir.locator(".line")).toHaveText(await app.ir.locator(".line").allTextContents());
  await expect(stranger.ir.locator(".selected")).toHaveText([/toy\.mul/]);
  await expect(stranger.source.locator(".source-selected")).toHaveText("a * b");
});

test("a link written by hand opens, with any line ending", async ({ stranger }) => {
  await stranger.open(linkTo({ source: "def main() {\r\n\r\nprint([1] + [2]);\r\n}", passes: "cse" }));
  await expect(stranger.passes.locator(".stage-name")).toHaveText(["AST", "MLIRGen", "cse"]);
  await stranger.pickOp("toy.add");
  await expect(stranger.source.locator(".source-selected")).toHaveText("[1] + [2]");
});

test("a damaged link says so, and the page still works", async ({ app, stranger }) => {
  const link = await app.copyWith("Share");
  await stranger.open(link.replace(siteUrl(), "").slice(0, -25));
  await expect(stranger.page.getByRole("alert")).toContainText("This link is damaged");
  await stranger.write(printing(8));
  await expect(stranger.output).toContainText("8.000000");
});

test("with no clipboard, the link is shown to copy by hand", async ({ app, page }) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await app.press("Share");
  await expect(page.getByRole("textbox", { name: "Text to copy" })).toHaveValue(/#v1\//);
});
