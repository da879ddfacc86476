import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./fixtures";
import { TRANSPOSES, linkTo } from "./playground-page";

const INCLUDES = `include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
`;

const OP = `${INCLUDES}
def Knit_Dialect : Dialect { let name = "knit"; }
def TwiceOp : Op<Knit_Dialect, "twice", [Pure]> {
  let summary = "Doubles a number";
  let arguments = (ins I32:$x);
  let results = (outs I32:$result);
  let assemblyFormat = "$x attr-dict";
  let description = [{
    \`\`\`mlir
    func.func @meaning(%x: i32) -> i32 {
      %y = arith.addi %x, %x : i32
      return %y : i32
    }
    \`\`\`
  }];
}
defvar NoFlags = ConstantEnumCase<Arith_IntegerOverflowAttr, "none">;
`;

const lowering = (op: string): string => `${OP}def Lower : Pat<(TwiceOp $x), (${op} $x, $x, NoFlags)>;\n`;

const PROGRAM = `func.func @f(%a: i32, %b: i32) -> i32 {
  %0 = knit.twice %a
  %1 = arith.subi %0, %b : i32
  return %1 : i32
}
func.func @main() {
  %a = arith.constant 21 : i32
  %b = arith.constant 5 : i32
  %r = call @f(%a, %b) : (i32, i32) -> i32
  vector.print %r : i32
  return
}`;

test.use({ viewport: { width: 1280, height: 720 } });

test("from an empty tab to an op, a counterexample, a why not, a lowering that runs, and a link", async ({ app, page, stranger }) => {
  await app.open(linkTo({ source: PROGRAM, language: "mlir" }));
  await expect(app.output).toContainText("knit");
  await app.press("TableGen");
  await expect(page.getByRole("group", { name: "Templates" })).toBeVisible();

  await app.writeTableGen(OP);
  await expect(app.ir).toContainText("knit.twice %a");
  await expect(app.region("Use-def graph")).toContainText("knit.twice");
  await expect(app.output).toContainText("37");
  await expect(page.getByRole("group", { name: "Your ops" })).toContainText("Doubles a number");

  await app.writeTableGen(lowering("Arith_MulIOp"));
  await expect(app.own).toContainText("Lower has a counterexample");
  await app.press("Add it to the passes");
  await app.stepTo("Lower");
  await expect(app.sentence).toContainText("$x = %a");
  await expect(app.output).toContainText("436");
  await app.press("Open the counterexample");
  await expect(app.ir).toContainText("@example");
  await expect(app.output.getByText("The output changes after")).toBeInViewport();
  await app.writeTableGen(lowering("Arith_AddIOp"));
  await app.press("Go back");
  await expect(app.ir).toContainText("@f");
  await expect(app.tableGenEditor).toContainText("Arith_AddIOp");
  const idle = "def Undo : Pat<(Arith_SubIOp (Arith_AddIOp $x, $y, $_), $y, $_), (replaceWithValue $x)>;";
  await app.writeTableGen(lowering("Arith_AddIOp") + idle);
  await expect(app.own).toContainText(/Lower has no counterexample in \d+ tries/);
  await app.press("Show why not");
  await expect(page.getByRole("dialog").locator("mark").first()).toHaveText("$y");
  await page.keyboard.press("Escape");
  await expect(app.ir).toContainText("arith.addi %a, %a");
  await expect(app.output).toContainText("37");
  expect((await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze()).violations).toEqual([]);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.press("Share");
  await expect(page).toHaveURL(/#v1\//);
  await stranger.open(new URL(page.url()).hash);
  await expect(stranger.tableGenEditor).toContainText("Knit_Dialect");
  await expect(stranger.own).toContainText("Undo has no counterexample");
  await expect(stranger.ir).toContainText("arith.addi %a, %a");
});

test("a link by hand lowers an op to LLVM, and the next rewrite is the learner's", async ({ app }) => {
  const passes = "apply-patterns{illegal=knit},convert-to-llvm";
  await app.open(linkTo({ source: PROGRAM, language: "mlir", td: lowering("Arith_AddIOp"), passes }));
  await app.press("Next rewrite");
  await expect(app.passes.locator(".step-name")).toHaveText("Lower");
  await app.goToStage("convert-to-llvm");
  await expect(app.ir).toContainText("llvm.add");
  await expect(app.output).toContainText("37");
});

test("an op with no meaning is no error, and runs once it is lowered", async ({ app }) => {
  const td = lowering("Arith_AddIOp").replace("@meaning", "@example");
  await app.open(linkTo({ source: PROGRAM, language: "mlir", td, passes: "apply-patterns{illegal=knit}" }));
  await expect(app.output).toContainText("until a pattern lowers it");
  await expect(app.output.locator(".problem")).toHaveCount(0);
  await app.click(app.output.getByRole("button", { name: "apply-patterns" }));
  await app.press("Run");
  await expect(app.output).toContainText("It ran as WebAssembly");
  await expect(app.output).toContainText("37");
});

test("a mistake is shown at its place, and the text survives a reload and is exported", async ({ app }) => {
  const text = `${INCLUDES}def P : Pat<(Arith_AddIOp $x, $y), (replaceWithValue $x)>;`;
  await app.press("TableGen");
  await app.writeTableGen(text);
  await expect(app.output).toContainText("takes 3 arguments");
  await expect(app.source.locator(".cm-lintRange-error")).toContainText("Arith_AddIOp");
  await app.reload();
  await expect(app.tableGenEditor).toContainText("def P");
  await app.press("Export");
  expect(readFileSync(await (await app.downloadWith(/^Download the TableGen/)).path(), "utf8")).toBe(text);
});

test("an include reads nothing", async ({ app }) => {
  await app.open(linkTo({ source: TRANSPOSES, td: 'include "index.html"' }));
  await expect(app.output).toContainText("index.html");
  await expect(app.output).not.toContainText("doctype");
});

test("one of our patterns is shown, copied, and then fires as the learner's", async ({ app, page }) => {
  await app.open(linkTo({ source: TRANSPOSES, passes: "inline" }));
  await app.stepTo("SimplifyRedundantTranspose");
  await app.press("Show the pattern");
  await expect(page.getByRole("dialog")).toContainText("(replaceWithValue $x)");
  await app.press("Copy to my patterns");
  await expect(app.tableGenEditor).toContainText("def SimplifyRedundantTranspose");
  await expect(app.own).toContainText("It fires once.");
});

test("each template runs", async ({ app, page }) => {
  const templates = page.getByRole("group", { name: "Templates" }).getByRole("button");
  await app.press("TableGen");
  for (let index = 0, count = await templates.count(); index < count; index++) {
    await app.click(templates.nth(index));
    await expect(app.own).toContainText("no counterexample");
    await expect(app.own).toContainText("It fires");
    await app.chooseExample("All the way down");
    await app.press("TableGen");
  }
});
