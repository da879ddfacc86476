import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo } from "./playground-page";

const SOURCE = "def main() {\n  var a = range(4, 4);\n  print(a * a);\n}";
/** The second pass changes nothing, and the last one fails. */
const PASSES =
  "toy-shape-inference,symbol-dce,toy-to-affine,affine-super-vectorize{virtual-vector-size=2},convert-vector-to-scf," +
  "affine-loop-unroll{unroll-factor=0}";

/** Every text of the page, in sight or not, with every tooltip, accessible name and announcement. */
const allWords = (app: PlaygroundPage): Promise<string> =>
  app.page.evaluate(() => {
    const words = [document.title];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node instanceof Element) {
        const attributes = [...node.attributes].filter(({ name }) => /^(aria-|title|alt|placeholder|value)/.test(name));
        words.push(...attributes.map(({ value }) => value));
        if (node.matches("p, li, button, label, option, .line")) words.push(node.textContent);
      } else {
        words.push(node.textContent ?? "");
      }
    }
    return words.join("\n");
  });

/** Opens every tab of every pane, and the pipeline, and gives all that they say. */
async function tour(app: PlaygroundPage, furtherTabs: string[] = []): Promise<string> {
  const words = [];
  const stops = ["Iterations", "Dependences", ...furtherTabs, "Code", /^Problems/, "Measure", "Printed", "Side by side"];
  for (const name of [...stops, "Changes", "Edit passes"]) {
    await app.press(name);
    words.push(await allWords(app));
  }
  await app.press("Close");
  return words.join("\n");
}

const SPOILERS = {
  "an idle pass": /no change/,
  "the size of a later stage": /^[1-9]\d ops/m,
  "a later op": /arith\.mulf|memref\.alloc\b/,
  "later loops": /(affine|scf)\.for %|last stage that has loops/,
  "later dependences": /last stage that has affine loops/,
  "the pass that makes lanes": /makes one|Go to affine-super-vectorize/,
  "a failure": /^failed|a number of at least/m,
  "the stage that WebAssembly is from": /^after convert-vector-to-scf/m,
  "a stage to compare with": /After toy-to-affine/,
  "a time": /middle half [\d.]+ /,
  "a verdict": /Same output/,
};

test("under Predict, no text or name in any view tells what is to come", async ({ app }) => {
  test.setTimeout(300_000);
  await app.open(linkTo({ source: SOURCE, passes: PASSES }));
  await app.goToStage("toy-shape-inference");
  await app.pickOp("toy.mul");
  await app.press("Measure");
  await app.press("Time the stages");
  await expect(app.button("Run")).toBeVisible({ timeout: 120_000 });
  await app.press("Present");
  for (const name of ["Graph", "Loops", "Output"]) await app.press(name);
  const told = async () => {
    const words = await tour(app, ["Lanes"]);
    return Object.entries(SPOILERS).flatMap(([name, spoiler]) => (spoiler.test(words) ? [name] : []));
  };
  expect(await told()).toEqual(Object.keys(SPOILERS));

  await app.press("Predict");
  expect(await told()).toEqual([]);
  await app.press("Next pass");
  await expect(app.sentence).toHaveText("What does symbol-dce do to this program?");
  expect(await told()).toEqual([]);

  await app.press("Measure");
  await expect(app.output.locator(".measure-choice")).toHaveText(["MLIRGen", "toy-shape-inference"]);
  await app.press("Reveal");
  await expect(app.passes).toContainText("no change");
  await app.press("Predict");
  await expect(app.output.locator(".time")).not.toHaveCount(0);
});

test("in the middle of a pass, Predict hides how the pass ends", async ({ app }) => {
  await app.chooseExample("A stencil says no");
  await app.press("Do it anyway");
  await app.press("Present");
  await app.press("Output");
  await app.press("Next rewrite");
  const ending = /^wrong$|prints something else|Broken|output changes|Rewrite 1 of/m;
  expect(await allWords(app)).toMatch(ending);
  await app.press("Predict");
  await expect(app.button("Lanes")).toHaveCount(0);
  expect(await tour(app)).not.toMatch(ending);
});

test("at the syntax tree, Predict hides the ops that an expression becomes", async ({ app }) => {
  await app.pickOp("toy.mul");
  await app.goToStage("AST");
  await app.press("Present");
  for (const name of ["Graph", "Output"]) await app.press(name);
  expect(await allWords(app)).toContain("toy.mul");
  await app.press("Predict");
  await expect(app.selection).toContainText("a * b");
  expect(await allWords(app)).not.toContain("toy.mul");
});
