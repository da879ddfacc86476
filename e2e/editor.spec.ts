import { expect, test } from "@playwright/test";
import { PlaygroundPage, linkTo } from "./playground-page";

test("the editor completes names, and leaves Enter and Tab alone otherwise", async ({ page }) => {
  const app = new PlaygroundPage(page);
  await app.open(linkTo({ source: "def main() {\n  var matrix = [[1, 2]];" }));
  const options = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  // The list takes no key in its first moments, so as not to catch one that was meant for the text.
  const choose = async (typed: string, offered: RegExp[], key: string) => {
    await page.keyboard.type(typed);
    await expect(options).toHaveText(offered);
    await page.waitForTimeout(200);
    await page.keyboard.press(key);
  };
  await app.editor.press("ControlOrMeta+End");
  await choose("\npr", [/^print/], "Tab");
  await choose("(ma", [/^matrix/, /^matmul/], "Enter");
  await choose(");\nreturn", [], "Enter");
  await choose(";", [], "Tab");
  await expect(app.editor.locator(".cm-line")).toHaveText([/main/, /var/, /^ {2}print\(matrix\);$/, /return$/, /^ {4};$/]);
});

test("the editor explains a variable, on hover and by keyboard", async ({ page }) => {
  const app = new PlaygroundPage(page);
  await app.open(linkTo({ source: "def main() {\n  var t = transpose(range(2, 3));\n  print(t);\n}" }));
  await app.editor.getByText("range").hover();
  await expect(page.getByRole("tooltip")).toContainText(/toy\.range.*2x3/s);
  await page.mouse.move(0, 0);
  await app.putCaret(3, 9);
  await page.keyboard.press("ControlOrMeta+i");
  await expect(page.getByRole("tooltip")).toContainText("It is a 3x2 tensor.");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tooltip")).toHaveCount(0);
});

test("a closing brace lines up with the line that opened it", async ({ page }) => {
  const app = new PlaygroundPage(page);
  await app.open(linkTo({ source: "func.func @f(%c: i1) {", language: "mlir" }));
  const lines = () => app.editor.locator(".cm-line").allTextContents();
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("\nscf.if %c {\n// a\n} else {\n// {b}\n}\n}");
  const expected = ["func.func @f(%c: i1) {", "  scf.if %c {", "    // a", "  } else {", "    // {b}", "  }", "}"];
  await expect.poll(lines).toEqual(expected);

  await app.write("module {}");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("\n// c");
  await expect.poll(lines).toEqual(["module {", "  // c", "}"]);
});
