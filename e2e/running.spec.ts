import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./fixtures";
import { linkTo } from "./playground-page";

const SHARES = `func.func @share(%total: i32, %n: i32) -> i32 {
  %q = arith.divsi %total, %n : i32
  return %q : i32
}
func.func @main() {
  %two = arith.constant 2 : i32
  %one = arith.constant 1 : i32
  %all = arith.constant 60 : i32
  cf.br ^loop(%two, %all : i32, i32)
^loop(%i: i32, %left: i32):
  %part = func.call @share(%left, %i) : (i32, i32) -> i32
  vector.print %part : i32
  %next = arith.subi %i, %one : i32
  cf.br ^loop(%next, %part : i32, i32)
}`;

test.use({ viewport: { width: 1280, height: 720 }, contextOptions: { reducedMotion: "reduce" } });

test("a run opens at its trap, and is stepped back and forward", async ({ app, page }) => {
  await app.open(linkTo({ source: SHARES, language: "mlir", passes: "" }));
  const running = app.ir.locator(".line.running");
  await app.press("Open the run at the trap");
  await expect(running).toContainText("arith.divsi");
  await expect(app.source.locator(".cm-line.running")).toContainText("arith.divsi");
  await expect(page.getByRole("region", { name: "Use-def graph" }).locator('[aria-selected="true"]')).toHaveText([/arith\.divsi/]);
  await expect(app.ir).toContainText("%n = 0");
  await expect(app.output.getByRole("list", { name: "Calls under way" })).toHaveText("@share, from @main on line 11");
  await expect(app.output.locator(".printed")).toHaveText("30\n30");

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await expect(running.locator(".line-note")).toHaveText(["%next -> %i = 0", "%part -> %left = 30"]);

  await app.pickOp("arith.subi");
  await app.press("Next time");
  await expect(app.output).toContainText("The selected op does not run again");
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().include(".output").include(".listing").analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  await app.press("Previous time");
  await app.press("Previous time");
  await expect(running.locator(".line-note")).toHaveText("%next = 1");
  await expect(app.output.locator(".printed")).toHaveText("30");
  await app.press("Step");
  await expect(app.output).toContainText("cf.br goes to ^loop, with %i = 1 from %next");

  await app.write(SHARES.replace("constant 2", "constant 7"));
  await expect(app.ir.locator(".line-note")).toHaveText(["%two = 7"]);
  await app.press("Stop stepping");
  await expect(app.ir.locator(".line-note")).toHaveCount(0);
});
