import { readFile } from "node:fs/promises";
import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo, printing } from "./playground-page";

const TEXT = `# café\n${printing(3)}\n`;

async function download(app: PlaygroundPage, item: string): Promise<[string, Buffer]> {
  await app.press("Export");
  const file = await app.downloadWith(new RegExp(`^Download ${item}`));
  return [file.suggestedFilename(), await readFile(await file.path())];
}

test("a file opens however an editor saved it, and what it replaces is kept", async ({ app, page }) => {
  await app.open(linkTo({ source: printing(1) }));
  const windows = TEXT.replaceAll("\n", "\r\n");
  const variants = [
    Buffer.from(`\ufeff${windows}`),
    Buffer.from(`\ufeff${windows}`, "utf16le"),
    Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16(),
    Buffer.from(TEXT, "latin1"),
    Buffer.from(TEXT.replaceAll("\n", "\r"), "utf16le"),
  ];
  for (const [index, bytes] of variants.entries()) {
    await app.openFile(`Saved_${index}.toy`, bytes);
    await expect(page.getByRole("status")).toContainText(`Saved_${index}.toy`);
    expect(await download(app, "the source")).toEqual([`Saved_${index}.toy`, Buffer.from(TEXT)]);
  }
  await expect(app.output).toContainText("3.000000");

  await app.openFile("a.out", Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 0]));
  await expect(page.getByRole("alert")).toContainText("a.out was not opened: it is not text");
  await app.openFile("wide.toy", Buffer.from([0xff, 0xfe, 0, 0, 0x23, 0, 0, 0]));
  await expect(page.getByRole("alert")).toContainText("wide.toy was not opened: it is in UTF-32");
  await app.openFile("huge.toy", Buffer.alloc(17 << 20, " "));
  await expect(page.getByRole("alert")).toContainText("limit of 16 MB");
  await expect(app.editor).toContainText("café");

  await app.click((await app.openMenu("Your drafts")).filter({ hasText: "From a link" }));
  await expect(app.editor).toHaveText(printing(1));
});

test("a dropped file replaces the text, and its stage and graph download whole", async ({ app, page }) => {
  const constants = Array.from({ length: 40 }, (_, index) => `%${index + 1} = arith.addi %${index}, %${index} : i32`);
  const source = `func.func @"<b>&"(%0: i32) -> i32 {\n${constants.join("\n")}\nreturn %40 : i32\n}`;
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "chain.mlir"));
    return data;
  }, source);
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.ir).toContainText("arith.addi");
  expect(await download(app, "the source")).toEqual(["chain.mlir", Buffer.from(source)]);
  const [name, stage] = await download(app, "this stage");
  expect(name).toMatch(/^chain-0-.*\.mlir$/);
  expect(String(stage)).toMatch(/^module \{\n[^]*return %39 : i32/);

  // The graph need not be on show.
  await app.press("Iterations");
  const [[, svg], [, png]] = [await download(app, "the graph as SVG"), await download(app, "the graph as PNG")];
  const { data, width, height } = await app.pixelsOf(png);
  const inkAtFoot = data.slice(-4 * width * 200).filter((channel) => channel < 80);
  expect(inkAtFoot.length).toBeGreaterThan(500);

  expect(String(svg)).not.toMatch(/var\(--|url\("?http/);
  await page.goto(`data:image/svg+xml;base64,${svg.toString("base64")}`);
  await expect(page.locator("svg")).toHaveAttribute("height", String(height / 3));
  await expect(page.locator("text", { hasText: "arith.addi" })).toHaveCount(40);
  await expect(page.locator("text", { hasText: "<b>&" })).toHaveCSS("fill", "rgb(27, 34, 51)");
  expect(await page.evaluate(async () => (await document.fonts.load("12px 'JetBrains Mono'")).length)).toBe(1);
});

test("a download that the browser refuses gets a message", async ({ app, page }) => {
  await page.evaluate(() => {
    URL.createObjectURL = () => {
      throw new DOMException("no room", "QuotaExceededError");
    };
  });
  await app.press("Export");
  await app.press(/^Download the source/);
  await expect(page.getByRole("alert")).toContainText("would not save two-transposes-cancel.toy");
  await app.press("Export");
  await app.press(/^Download the graph as PNG/);
  await expect(page.getByRole("alert")).toContainText("could not make the picture");
});
