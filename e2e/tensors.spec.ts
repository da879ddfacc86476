import { expect, test } from "./fixtures";
import { linkTo } from "./playground-page";

const WRITE = "  %b = tensor.insert %nine into %a[%i] : tensor<64xi32>\n";
const READ = "  %old = tensor.extract %a[%i] : tensor<64xi32>\n";
const program = (middle: string): string => `func.func @main() {
  %i = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %nine = arith.constant 9 : i32
  %a = tensor.splat %two : tensor<64xi32>
${middle}  %new = tensor.extract %b[%i] : tensor<64xi32>
  vector.print %old : i32
  vector.print %new : i32
  return
}`;
const CONFLICT = linkTo({
  source: program(WRITE + READ),
  language: "mlir",
  passes: "one-shot-bufferize,buffer-deallocation-pipeline",
});

test("a copy leads to its conflict, and the memory falls when an edit ends that", async ({ app }) => {
  await app.open(CONFLICT);
  await app.goToStage("buffer-deallocation-pipeline");
  await app.ir.locator(".line", { hasText: "memref.copy" }).getByText("memref.copy").click();
  await expect(app.button("Show the conflict")).toBeInViewport();
  await app.press("Show the conflict");
  await expect(app.ir.locator(".line.defines")).toContainText("tensor.splat");
  await expect(app.ir.locator(".line.writes").last()).toContainText("tensor.insert");
  await expect(app.ir.locator(".line.reads")).toContainText("%old = tensor.extract");
  await expect(app.region("Use-def graph").locator(".graph-node:is(.defines, .writes, .reads)")).toHaveCount(3);
  await expect(app.source.locator(".source-part")).toHaveText([/tensor.splat/, /tensor.insert/, /%old/]);
  await expect(app.passes.locator(".part")).toHaveText([/line 5/, /line 6/, /line 7/]);

  await app.goToStage("buffer-deallocation-pipeline");
  await app.press("Show memory");
  await expect(app.loops.getByRole("status")).toHaveText("Peak 512 bytes. Copied 256 bytes. Allocated 2 buffers.");
  await app.write(program(READ + WRITE));
  await expect(app.loops.getByRole("status")).toHaveText("Peak 256 bytes. Copied 0 bytes. Allocated 1 buffer.");
  await app.goToStage("one-shot-bufferize");
  await expect(app.passes).toContainText("No copy");
  await expect(app.loops.locator(".leak")).toHaveText(/line 5.*256 bytes is never freed/);
});

test("a write that is forced in place makes the later read wrong", async ({ app }) => {
  await app.open(CONFLICT);
  await app.goToStage("one-shot-bufferize");
  await app.press("Force it in place");
  await expect(app.passes.getByRole("note")).toContainText("element 1 of line 1: 9 in place of 2");
  await expect(app.output.locator("mark")).toHaveText("9");
  await app.press("Stop forcing");
  await expect(app.output).toContainText("Same output at every stage");
});

test("fusion's gain is a number, and the Memory tab is there only for tensors", async ({ app }) => {
  await app.chooseExample("From a sum to loops");
  await expect(app.loops.getByRole("button", { name: "Memory" })).toHaveCount(0);
  await app.chooseExample("By way of tensors");
  await app.goToStage("linalg-fuse-elementwise-ops");
  await expect(app.passes.getByRole("group", { name: /^The heap/ })).toContainText(/peak bytes [\d,]+ → 192/);
});

test("the guide explains leftover casts, and finishes the lowering", async ({ app }) => {
  const source = "func.func @main() {\n  affine.for %i = 0 to 2 {\n    vector.print %i : index\n  }\n  return\n}";
  await app.open(linkTo({ source, language: "mlir", passes: "lower-affine,convert-arith-to-llvm" }));
  await app.goToStage("convert-arith-to-llvm");
  await app.passes.getByText("Lowering", { exact: true }).click();
  await expect(app.page.getByRole("list", { name: "Why casts are left" })).toContainText("scf.for");
  await app.press("Finish the lowering");
  await expect(app.currentStage).toContainText("reconcile-unrealized-casts");
  await expect(app.output).toContainText("Same output at every stage");
});
