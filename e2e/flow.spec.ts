import { expect, test } from "./fixtures";
import { linkTo } from "./playground-page";

test.use({ viewport: { width: 1280, height: 720 } });

const diamond = (toJoin: string, toJoinElse: string, join: string): string => `func.func @f(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^yes, ^no
^yes:
  %x = arith.muli %a, %a : i32
  cf.br ^join${toJoin}
^no:
  cf.br ^join${toJoinElse}
^join${join} : i32
}`;

test("an error of dominance is drawn, and once it is mended the tree shows", async ({ app }) => {
  await app.open(linkTo({ source: diamond("", "", ":\n  return %x"), language: "mlir", passes: "cse" }));
  const graph = app.region("Use-def graph");
  await expect(app.output).toContainText("uses %x where its definition does not dominate it");
  await expect(app.ir).toContainText("%x = arith.muli");
  await expect(graph.locator(".block.faulty")).toHaveText([/\^bb0/, /\^no/, /\^join/]);
  await expect(graph.locator(".graph-edge.faulty")).toHaveCount(2);
  await expect(graph.locator(".note.proposed")).toHaveText("+ an argument: i32");
  await expect(graph.locator(".note.proposed")).toBeInViewport();

  await app.write(diamond("(%x : i32)", "(%a : i32)", "(%y: i32):\n  return %y"));
  await app.press("Control flow");
  await expect(graph.locator(".faulty")).toHaveCount(0);
  await app.click(graph.getByRole("treeitem", { name: "^yes", exact: true }).locator(".face"));
  await expect(graph.getByRole("note")).toHaveText("^yes dominates only itself. Its frontier is ^join.");
  await app.press("Dominators");
  await expect(graph.locator(".graph-edge title")).toHaveText(["yes", "no", "join"].map((it) => `^bb0 is the immediate dominator of ^${it}`));
  await expect(graph.locator(".graph-node.frontier")).toContainText("^join");
});

test("sccp is stepped round a loop, and liveness has bars", async ({ app, page }) => {
  await app.open("#lesson/constants");
  await app.press("Close the tutorial");
  const graph = app.region("Use-def graph");
  const worklist = page.getByRole("group", { name: "Worklist" });
  const notes = app.ir.locator(".line-note");
  await app.stepTo("StartSolver");
  await expect(worklist).toContainText("@f");
  await expect(graph.locator(".block.idle")).toHaveCount(4);

  await app.stepTo("VisitBranch");
  await expect(app.sentence).toContainText("The edge from ^bb0 to ^head runs");
  await expect(notes.and(page.locator(".new"))).toHaveText(["%i = 0", "%x = 1"]);
  await expect(worklist).toContainText("%go = arith.cmpi");
  await expect(graph.locator(".block.idle")).toHaveText([/\^body/, /\^exit/]);

  await app.stepTo("VisitBranch");
  await app.stepTo("VisitBranch");
  await expect(app.sentence).toContainText(/%x meets 1.* from \^body and stays 1/);
  await expect(notes.and(page.locator(".new"))).toHaveText(["%i overdefined", "%x = 1"]);
  await expect(graph.locator(".row", { hasText: "%square" }).locator(".tag")).toHaveText("= 1");
  await app.press("Previous rewrite");
  await expect(notes.filter({ hasText: "%i " })).toHaveText("%i = 0");

  await app.open(linkTo({ source: diamond("(%x : i32)", "(%a : i32)", "(%y: i32):\n  return %y"), language: "mlir", passes: "liveness" }));
  await app.goToStage("liveness");
  const linesOf = (value: string) => app.ir.locator(".line", { has: page.locator(`.live-bar[title="${value}"]`) });
  await expect(linesOf("%x")).toHaveText([/%x = arith.muli/, /cf.br \^join\(%x/]);
  await expect(linesOf("%a")).toHaveText([/func.func/, /cond_br/, /\^yes:/, /muli/, /\^no:/, /cf.br \^join\(%a/]);
});
