import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo } from "./playground-page";

const PROGRAM = `def main() {
  var a = range(16, 16);
  print(sum(a @ a));
}`;

const SCRIPT = `module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [2, 0, 4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}`;

const FILE = `${PROGRAM}\n${SCRIPT}`;
const SCHEDULED = linkTo({ source: FILE, passes: "toy-shape-inference,toy-to-linalg,transform-interpreter" });

/** Both parts, as the tab keeps them. */
const wholeText = ({ page }: PlaygroundPage): Promise<string> =>
  page.evaluate(() => (JSON.parse(sessionStorage.getItem("toyground.tab") ?? "") as { v1: { program: { source: string } } }).v1.program.source);

test("two schedules race, a link holds both, and a sweep is stopped", async ({ app, page, stranger }) => {
  await app.open(SCHEDULED);
  for (const name of ["Measure", "Race", "Pin this schedule", "Script"]) await app.press(name);
  await app.editor.press("Shift+Alt+ArrowUp");
  await app.press("Race them");
  const cells = ({ output }: PlaygroundPage, name: string) => output.getByRole("row", { name }).getByRole("cell");
  await expect(app.output).toContainText(/(as fast as|as slow as|difference from) the pinned schedule\. Same output\./);
  await expect(cells(app, "Loops")).toHaveText([/for 0 to 16 step 2.*linalg.matmul 2×16×4/, /linalg.matmul 4×16×4/]);
  await expect(cells(app, "GFLOP/s")).toHaveText([/^[\d.]+$/, /^[\d.]+$/]);
  await expect(cells(app, "Bytes allocated")).toHaveText([/^4,1\d\d$/, /^4,1\d\d$/]);
  await expect(app.output.locator(".misses")).toHaveCount(2);

  await stranger.open(new URL(await app.copyWith("Share")).hash);
  await expect(cells(stranger, "Sizes")).toHaveText(["2, 4", "4, 4"]);
  await stranger.write(PROGRAM.replace("a @ a", "a @ a + 1"));
  await stranger.press("Race them");
  await expect(stranger.output).toContainText("output differs from the pinned one, so times are not compared");

  await page.keyboard.press("Escape");
  await app.press("Sweep");
  await page.getByRole("textbox", { name: "First size: values" }).fill("8 1 2 3 4 5 6 7 9 10");
  await app.press("Start the sweep");
  const first = app.button(/^8: .* the baseline 4$/);
  await expect(first).toBeVisible();
  await app.press("Stop");
  await expect(app.output).toContainText(/Stopped after \d of 10 points/);
  await app.click(first);
  await expect(app.editor).toContainText("tile_sizes [8, 0, 4]");
  await app.press("Race");
  await expect(app.output).toContainText("The program has changed since this race");
});

test("the script stands apart, is nudged, and stays one text with its program", async ({ app, page }) => {
  await app.write(FILE);
  await expect(app.editor).not.toContainText("module");
  await app.write(FILE.replace("[2,", "[1,"));
  await app.write(PROGRAM.replace("16, 16", "8, 8"));
  await page.keyboard.press("Delete");
  const edited = FILE.replace("[2,", "[1,").replace("16, 16", "8, 8");
  expect(await wholeText(app)).toBe(edited);

  await app.press("Script");
  await expect(app.editor).not.toContainText("def main");
  await expect(app.source.locator(".cm-lineNumbers .cm-gutterElement:visible").first()).toHaveText("5");
  await expect(app.editor.locator(".tok-value").first()).toHaveText("%root");
  await app.editor.getByTitle("One fewer").first().click();
  await app.editor.getByTitle("One more").last().click();
  await page.keyboard.press("Alt+ArrowUp");
  await expect(app.editor).toContainText("tile_sizes [1, 0, 6]");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.editor).toContainText("tile_sizes [1, 0, 5]");

  await app.write(SCRIPT.replace("%op tile", "%nothing tile"));
  await app.press("Program");
  await expect(app.source.locator(".has-errors")).toHaveText("Script");
  await app.press(/^8:\d+$/);
  await expect(app.editor).toContainText("%nothing");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Backspace");
  await app.press("Program");
  await expect(app.button("Script")).toBeHidden();
  expect(await wholeText(app)).toBe(edited.slice(0, edited.indexOf("module")));

  await app.open(SCHEDULED);
  await app.goToStage("transform-interpreter");
  await expect(app.button("Script")).toHaveAttribute("aria-pressed", "true");
});
