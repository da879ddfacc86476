import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";
import { type PlaygroundPage, linkTo, printing } from "./playground-page";

async function pressByKeyboard(app: PlaygroundPage, control: Locator): Promise<void> {
  // A key first, so that the browser takes the focus for the keyboard's.
  await app.page.keyboard.press("Shift");
  await control.press("Enter");
  await app.settled();
}

const expectFocusWithin = (area: Locator) => expect(area.and(area.page().locator(":focus-within"))).toHaveCount(1);

test("the focus stays in the bar whose button has become disabled", async ({ app, page }) => {
  await app.open(linkTo({ source: printing(1), passes: "cse" }));
  await pressByKeyboard(app, app.button("Next pass"));
  await expect(app.button("Next pass")).toBeDisabled();
  await expectFocusWithin(app.passes);
  // A second press must not work another control.
  await page.keyboard.press("Enter");
  await expect(app.currentStage).toHaveText("cse");
  await page.keyboard.press("Tab");
  await expect(app.button("Previous pass")).toBeFocused();
  await expect(page.locator("[data-holds-focus]")).toHaveCount(0);
});

test("the focus moves with a pass, and stays in the panel when the pass is removed", async ({ app, page }) => {
  await app.open(linkTo({ source: printing(1), passes: "inline,canonicalize,cse" }));
  await app.press("Edit passes");
  await pressByKeyboard(app, app.button("Move cse up"));
  for (const order of ["inline,cse,canonicalize", "cse,inline,canonicalize", "cse,inline,canonicalize"]) {
    await expect(page.getByLabel("Pipeline text")).toHaveValue(order);
    await expect(app.button("Move cse up")).toBeFocused();
    await page.keyboard.press("Enter");
  }
  await pressByKeyboard(app, app.button("Remove canonicalize"));
  await expectFocusWithin(page.getByRole("dialog", { name: "Pipeline" }));
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Pipeline text")).toHaveValue("cse,inline");
});

test("the focus outlasts deleting a slide or a draft, and Undo", async ({ app, page }) => {
  await app.write(printing(1));
  await app.chooseExample("Two transposes");
  await app.press("Slides");
  await app.press("Add this view");
  for (const open of [() => Promise.resolve(), () => app.openMenu("Your drafts")]) {
    await open();
    const panel = page.getByRole("dialog");
    await pressByKeyboard(app, panel.getByRole("button", { name: /^Delete/ }).first());
    await expectFocusWithin(panel);
    await pressByKeyboard(app, page.locator(".notices").getByRole("button", { name: "Undo" }));
    await expectFocusWithin(panel);
  }
});

test("the focus outlasts a rewrite by hand, its undoing, and clearing the selection", async ({ app, page }) => {
  await app.pickOp("toy.transpose", 1);
  await app.press("Why not here?");
  await pressByKeyboard(app, page.getByRole("button", { name: /^Apply/ }).first());
  await expect(app.passes).toContainText("Off the pipeline");
  await expectFocusWithin(app.passes);
  await pressByKeyboard(app, app.passes.getByRole("button", { name: "Undo" }));
  await expectFocusWithin(app.passes);
  await pressByKeyboard(app, app.button("Clear the selection"));
  await expectFocusWithin(app.output);
});
