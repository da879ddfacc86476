// Takes each program through every pass and a sample of its rewrites, on a projector's screen.
// `SWEEP_PROGRAMS` names a folder of further programs, and `SWEEP_PICTURES` one to leave screenshots in.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./fixtures";
import { faultsOnScreen } from "./legibility";
import { type PlaygroundPage, linkTo, SLUGS } from "./playground-page";

const { SWEEP_PROGRAMS, SWEEP_PICTURES } = process.env;
const EXAMPLE_COUNT = readdirSync("frontend/examples").length;
const TOY_PASSES = "inline,canonicalize,toy-shape-inference,canonicalize,cse,toy-to-affine,canonicalize,cse,toy-to-llvm";
const MLIR_PASSES = "canonicalize,cse,convert-linalg-to-loops,lower-affine,convert-scf-to-cf,toy-to-llvm";

test.use({ viewport: { width: 1280, height: 720 }, contextOptions: { reducedMotion: "reduce" } });

async function sweep(app: PlaygroundPage, title: string): Promise<void> {
  const { page } = app;
  const faults: string[] = [];
  let screens = 0;
  const look = async (hasChange: boolean, isRewrite: boolean): Promise<void> => {
    await app.drawn();
    const where = `${title} ${String(screens++).padStart(2, "0")} ${(await app.sentence.locator(".step-name").allTextContents()).join()}`;
    faults.push(...(await faultsOnScreen(page, { hasChange, isRewrite })).map((fault) => `${where}: ${fault}`));
    if (SWEEP_PICTURES) await page.screenshot({ path: join(SWEEP_PICTURES, `${where}.png`) });
  };
  // Looking up a role takes longer than the step itself.
  const scrubber = page.locator('input[aria-label="Scrubber"]');
  const nextPass = page.locator('button[aria-label="Next pass"]');
  const first = app.passes.locator(".stage").first();
  if (await first.isVisible()) await app.click(first);
  for (;;) {
    const rewrites = (await scrubber.isVisible()) ? Number(await scrubber.getAttribute("max")) : 0;
    await look(rewrites > 0, false);
    // The last comes before the middle one, so that one of the steps is a step back.
    for (const rewrite of new Set(rewrites > 0 ? [1, rewrites, Math.ceil(rewrites / 2)] : [])) {
      await scrubber.fill(String(rewrite));
      await app.settled();
      // The start of a solver is about no op in particular.
      const isAboutOp = (await app.sentence.locator(".step-name").textContent()) !== "StartSolver";
      await look(isAboutOp, isAboutOp);
    }
    if (await nextPass.isDisabled()) break;
    await nextPass.dispatchEvent("click");
    await app.settled();
  }
  expect(faults).toEqual([]);
}

function sweeps(title: string, open: (app: PlaygroundPage) => Promise<void>): void {
  for (const mode of ["plain", "presented"]) {
    test(`${title}, ${mode}`, async ({ app, page }) => {
      await open(app);
      if (mode === "presented") {
        await page.emulateMedia({ colorScheme: "dark" });
        await app.press("Present");
      }
      await sweep(app, `${title} ${mode}`);
    });
  }
}

for (let index = 0; index < EXAMPLE_COUNT; index++) {
  sweeps(`example ${index + 1}`, async (app) => {
    await app.click((await app.openMenu("Examples")).nth(index));
  });
}

for (const file of SWEEP_PROGRAMS ? readdirSync(SWEEP_PROGRAMS) : []) {
  const source = readFileSync(join(SWEEP_PROGRAMS ?? "", file), "utf8");
  const fields = file.endsWith(".toy") ? { language: "toy", passes: TOY_PASSES } : { language: "mlir", passes: MLIR_PASSES };
  sweeps(file, async (app) => {
    await app.open(linkTo({ source, ...fields }));
  });
}

test("the control flow of a program on its way to LLVM", async ({ app }) => {
  await app.chooseExample("All the way down");
  await app.goToStage("toy-to-affine");
  await app.press("Control flow");
  await sweep(app, "control flow");
});

test("a presentation with the graph", async ({ app }) => {
  await app.press("Present");
  await app.press("Graph");
  await sweep(app, "graph presented");
});

for (const slug of SLUGS) {
  test(`wherever the lesson ${slug} leads`, async ({ app, page }) => {
    await app.open(`#lesson/${slug}`);
    await expect(page.locator("a.cue:visible").first()).toBeVisible();
    for (const [index, cue] of (await page.locator("a.cue:visible").all()).entries()) {
      await app.click(cue);
      // A panel lies over other controls on purpose.
      if (await page.getByRole("dialog").isVisible()) await page.keyboard.press("Escape");
      await app.drawn();
      if (SWEEP_PICTURES) await page.screenshot({ path: join(SWEEP_PICTURES, `lesson ${slug} ${index}.png`) });
      expect.soft(await faultsOnScreen(page, { hasChange: false, isRewrite: false }), `link ${index}`).toEqual([]);
    }
  });
}

test("side by side", async ({ app }) => {
  await app.press("Side by side");
  expect((await app.ir.boundingBox())?.width).toBeGreaterThan(850);
  await sweep(app, "side by side");
});
