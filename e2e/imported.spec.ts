// MLIR from elsewhere: other compilers' dialects, their logs, and text as people paste it.

import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo } from "./playground-page";

const FOREIGN = `func.func @twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %sum = stablehlo.add %x, %x : tensor<2xf32>
  %abs = tosa.abs %sum : (tensor<2xf32>) -> tensor<2xf32>
  return %abs : tensor<2xf32>
}`;

async function paste(app: PlaygroundPage, text: string): Promise<void> {
  await app.editor.press("ControlOrMeta+a");
  await app.editor.evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
  await app.settled();
}

/** Each pass gives the ops of all the functions a new name. */
function logOf(passes: number, functions: number): string {
  const dump = (pass: number) => {
    const body = Array.from({ length: 20 }, (_, at) => `    %${at} = level${pass}.op %arg0 {at = ${at} : i32} : i32\n`).join("");
    const all = Array.from({ length: functions }, (_, at) => `  func.func @f${at}(%arg0: i32) {\n${body}    return\n  }\n`);
    return `// -----// IR Dump After Pass${pass} (pass-${pass}) //----- //\nmodule {\n${all.join("")}}\n\n`;
  };
  return Array.from({ length: passes }, (_, pass) => dump(pass)).join("");
}

test("a link with another compiler's ops draws their graph, and says what is inferred", async ({ app, page }) => {
  await app.open(linkTo({ source: FOREIGN, language: "mlir" }));
  await app.drawn();
  await expect(page.locator(".graph-room")).toContainText("stablehlo.add");
  await expect(page.locator(".problem")).toHaveCount(0);
  await app.pickOp("tosa.abs");
  await expect(app.selection).toContainText("inferred from its text");
  await expect(app.selection.getByRole("link")).toHaveAttribute("href", "https://mlir.llvm.org/docs/Dialects/TOSA/");
  await app.press("Outline");
  await expect(page.getByRole("group", { name: "Functions" })).toContainText("@twice");
  await expect(page.getByRole("group", { name: "Ops by dialect" })).toContainText(/stablehlo\s*not known\s*1/);
});

test("a log shows its failed pass, finds the pass that made an op, and goes into a link", async ({ app, page, stranger }) => {
  await app.chooseExample("A log of passes");
  await expect(app.output).toContainText("nothing leaves it");
  await app.click(app.output.getByRole("button", { name: /lower/ }));
  await expect(app.output.locator(".log-error")).toContainText("error:");
  await app.press("Find an op");
  await page.getByRole("textbox", { name: "Op to find" }).fill("audio.gain");
  await expect(page.getByText("It is there from the start.")).toBeVisible();
  await page.keyboard.press("Escape");
  await app.goToStage("cse");
  await expect(app.ir.locator(".line.removed", { hasText: "audio.sum" })).toHaveCount(1);
  await stranger.open(new URL(await app.copyWith("Share")).hash);
  await expect(stranger.currentStage).toHaveText("cse");
});

test("a pasted log keeps the program that it replaces", async ({ app }) => {
  await app.write("def main() { print(41); }");
  await paste(app, logOf(3, 1));
  await expect(app.passes).toContainText("pass-2");
  await app.click((await app.openMenu("Your drafts")).filter({ hasNotText: /log/i }).first());
  await expect(app.editor).toContainText("print(41)");
});

test("a large log can be cancelled, and a part of it shared", async ({ app, page, stranger }) => {
  const log = Buffer.from(logOf(100, 200));
  await app.write("def main() { print(41); }");
  // A fast machine would be done before a click arrives.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const cancel = document.querySelector<HTMLElement>(".log-loading:has(progress) button");
      if (cancel) observer.disconnect();
      cancel?.click();
    }).observe(document.body, { subtree: true, childList: true });
  });
  await app.openFile("big.log", log);
  await expect(page.locator(".log-loading")).toHaveCount(0);
  await expect(app.output).toContainText("41.000000");

  await app.openFile("big.log", log);
  await expect(app.output).toContainText("100 stages", { timeout: 30_000 });
  await app.settled();
  await app.press("Dismiss");
  await app.pickOp("level0.op");
  await app.press("Share");
  await expect(page.getByRole("dialog", { name: "Share a part" })).toContainText("too large for a link");
  await stranger.open(new URL(await app.copyWith(/^Share the function in view/)).hash);
  await expect(stranger.editor).toContainText("@f0");
  await expect(stranger.editor).not.toContainText("@f1");
  await app.reload();
  await expect(page.getByRole("alert")).toContainText("big.log was too large");
});

test("a test file offers its chunks and the passes of its RUN line", async ({ app, page }) => {
  const chunk = (name: string) => `func.func @${name}() {\n  return\n}\n`;
  await paste(app, `// RUN: mlir-opt %s -split-input-file -cse | FileCheck %s\n${chunk("one")}// -----\n${chunk("two")}`);
  await app.press("Read it as MLIR");
  await page.getByRole("combobox", { name: "Chunk to compile" }).selectOption({ label: "Chunk 2 of 2 @two" });
  await expect(app.ir).toContainText("@two");
  await expect(app.ir).not.toContainText("@one");
  await app.press("Run cse");
  await expect(app.passes.locator(".stage")).toHaveText([/Input|Parse/, /cse/]);
});

test("a pasted command fills the pipeline, and names the passes that are lacking", async ({ app, page }) => {
  await app.open(linkTo({ source: FOREIGN, language: "mlir" }));
  await paste(app, "$ mlir-opt in.mlir --tosa-to-arith --canonicalize");
  await expect(app.passes).toContainText("canonicalize");
  await expect(page.getByText("tosa-to-arith")).toBeVisible();
  await expect(app.editor).toContainText("stablehlo.add");
});

test("one click mends old spellings, curly quotes and a shape in brackets", async ({ app }) => {
  for (const [language, source, mended] of [
    ["mlir", "func @f() -> f32 {\n  %0 = constant 1.0 : f32\n  %1 = std.addf %0, %0 : f32\n  return %1 : f32\n}", "arith.addf"],
    ["mlir", "“my.op”() : () -> ()", "my.op"],
    ["mlir", "def main() { print(1); }", "toy.print"],
    ["toy", "def main() { var a[2][2] = [1, 2, 3, 4]; print(a); }", "tensor<2x2xf64>"],
  ] as const) {
    await app.open(linkTo({ source, language }));
    await app.click(app.output.locator(".problem").getByRole("button", { name: /^(Use|Read|Write)/ }));
    await expect(app.output.locator(".problem.error")).toHaveCount(0);
    await expect(app.ir).toContainText(mended);
  }
  await app.page.keyboard.press("ControlOrMeta+z");
  await expect(app.editor).toContainText("a[2][2]");
});
