import { readFile } from "node:fs/promises";
import type { Download } from "@playwright/test";
import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo } from "./playground-page";

test.use({ viewport: { width: 1280, height: 720 } });

const doubling = (body: string): string => `def main() { var a = [1, 2]; ${body} }`;
const FENCE = "```";
const LESSON = `# Doubling <img src=x>

> One sum in place of a product

## Exercise

Double it with no product.

${FENCE}goals
No product runs | executions toy.mul at input = 0
It prints 2 4 | same output; same output if [1, 2] becomes [5, 7]
${FENCE}

${FENCE}tests
It is right for a matrix | same output if [1, 2] becomes [[9, 8], [6, 3]]
${FENCE}

## Solution

The secret is a sum.
`;

const panelOf = ({ page }: PlaygroundPage) => page.getByRole("complementary", { name: "Tutorial" });
const textOf = async (download: Download) => readFile(await download.path(), "utf8");

async function handIn(student: PlaygroundPage, source: string): Promise<string> {
  await student.write(source);
  await student.press("Hand in");
  return panelOf(student).getByRole("textbox", { name: "Link to your answer" }).inputValue();
}

test("a lesson is written, solved, handed in and graded", async ({ app, page, stranger: student }) => {
  test.slow();
  const panel = panelOf(app);
  const editor = page.getByRole("textbox", { name: "Lesson text" });
  const checks = panel.getByRole("group", { name: "Checks" });
  const forStudents = panel.getByRole("group", { name: "For students" });
  const insert = (name: string) => app.click(panel.getByRole("button", { name, exact: true }));
  await app.open("#lessons");
  await app.press("Write a lesson");
  await expect(checks).toContainText("No mistakes");
  await app.write(LESSON, editor);
  await expect(app.region("Preview").getByRole("heading", { level: 2 })).toHaveText("Doubling <img src=x>");
  await expect(checks).toContainText("Line 5: there is no program exercise");
  await expect(forStudents.getByRole("button", { name: "Download" })).toBeDisabled();

  await app.press("Playground");
  await app.write(doubling("print(a * 2);"));
  await insert("Start");
  await insert("Solution");
  await expect(checks).toContainText("Line 10: the solution misses this goal");
  await app.pickOp("toy.mul");
  await insert("Link");
  await page.keyboard.insertText("The product");
  await insert("Listing");
  await app.write(doubling("print(a + a);"));
  await insert("Solution");
  await expect(checks).toContainText("No mistakes");
  await app.reload();
  await expect(app.region("Preview").locator(".excerpt")).toContainText("toy.mul");

  const download = page.waitForEvent("download");
  await forStudents.getByRole("button", { name: "Download" }).click();
  const copy = await textOf(await download);
  expect(copy).not.toMatch(/secret|a \+ a|matrix/);

  await student.open();
  await student.openFile("doubling.md", Buffer.from(`\ufeff${copy.replaceAll("\n", "\r\n")}`));
  await student.click(panelOf(student).getByRole("link", { name: "The product" }));
  await expect(student.selection).toContainText("toy.mul");
  await student.press("Start the exercise");
  await expect(panelOf(student).getByText("Solution")).toHaveCount(0);
  const wrong = await handIn(student, doubling("print(a + a + a);"));
  await expect(panelOf(student)).toContainText("does not meet all the goals yet");
  const cheating = await handIn(student, doubling("var dead = a + a; print([2, 4]);"));
  const right = await handIn(student, doubling("var b = a; print(b + a);"));
  await expect(panelOf(student)).toContainText("Solved. Well done!");

  const noise = Array.from({ length: 900 }, (_, index) => Math.sin(index + 1)).join("\n# ");
  await student.write(`# ${noise}\n${doubling("print(a + a);")}`);
  await student.press("Hand in");
  await student.page.getByRole("textbox", { name: "Your name" }).fill("Zoë");
  const file = await textOf(await student.downloadWith("Download"));

  const endless = linkTo({ source: doubling("while (0 < 1) {} print(a + a);") });
  const rows = [["Ada", right], ["Bo", wrong], ["=Cy", cheating], ["Di", right.slice(0, -40)], [], ["Ed", endless]];
  const table = ["Time;NAME;Link", ...rows.map((row) => `;${row.map((cell) => `"${cell}"`).join(";")}`)].join("\r\n");
  await app.click(panel.getByRole("link", { name: "Grade answers" }));
  const chooser = page.waitForEvent("filechooser");
  await app.press("Add answers…");
  const files = Object.entries({ "class.csv": table, "zoe.csv": file });
  await (await chooser).setFiles(files.map(([name, text]) => ({ name, buffer: Buffer.from(text), mimeType: "text/csv" })));
  await expect(panel.getByRole("status")).toHaveText("2 of 6 solved", { timeout: 120_000 });
  await expect(panel.locator("tbody tr")).toHaveText([
    "Adametmetmet",
    /^Bometnot metnot metNumber 1 of the output is 3, and should be 2/,
    /^=Cymetnot metnot metIt is not right for other inputs/,
    /^Dinot metnot metnot met.*(cut|damaged)/,
    // On a slow machine, the time runs out before the steps do.
    /^Ed.*(does not come to an end|limit of 30 seconds)/,
    "Zoëmetmetmet",
  ]);
  await expect(panel.getByRole("list", { name: /commonest/ })).toContainText("Met by 2 of 6");

  const marks = (await textOf(await app.downloadWith("Export CSV"))).split("\n");
  const starts = ["\ufeffname,solved", "Ada,yes", "Bo,no", "'=Cy,no", "Di,no", "Ed,no", "Zoë,yes", ""];
  expect(marks.map((row) => row.split(",").slice(0, 2).join())).toEqual(starts);
  await app.press("=Cy");
  await expect(app.editor).toContainText("print([2, 4])");
  await expect(app.region("Open answer")).toContainText("not right for other inputs");
});

test("a lesson's link plays it, and its progress is apart from that of the course", async ({ app, page, stranger }) => {
  await app.open("#lesson/ast");
  await panelOf(app).getByText("For teachers").click();
  await app.press("Write a variant");
  await expect(app.button("Copy a link")).toBeEnabled();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.press("Copy a link");
  await expect(page.getByText("Link for students copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  await stranger.open();
  await stranger.open(link.slice(link.indexOf("#")));
  await expect(stranger.page).toHaveURL(/#lesson\/~\d+$/);
  await stranger.press("Start the exercise");
  await stranger.write("def main() { var a = [1, 2, 3]; var b = [10, 20, 30]; print(2 * (b + a)); }");
  await expect(panelOf(stranger)).toContainText("Solved. Well done!");
  await stranger.page.goBack();
  await expect(panelOf(stranger)).toHaveCount(0);
  await stranger.open("#lessons");
  await expect(panelOf(stranger)).toContainText(/0 of \d+ solved/);
  await expect(stranger.region("Your lessons").getByRole("link")).toHaveText([/^Solved:Toy and its syntax tree/]);
});
