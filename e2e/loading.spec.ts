import { excuse, expect, test } from "./fixtures";
import { printing } from "./playground-page";

const FAILED = /Failed to load|Failed to fetch|NetworkError|is not defined/;

test("whichever file of the page fails to download, it says so and loses nothing", async ({ app, page, faults }) => {
  await app.write(printing(7));
  for (const file of [/page-\w+_bg\.wasm/, /page-\w+\.js/, /editor-\w+\.js/, /page-\w+\.css/]) {
    await page.route(file, (route) => route.abort());
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("Toyground could not be loaded");
    await page.unrouteAll();
  }
  await Promise.all([page.waitForEvent("load"), app.button("Reload").click()]);
  await expect(app.output).toContainText("7.000000");
  await expect(page.getByRole("alert")).toHaveCount(0);
  excuse(faults, FAILED);
});

test("if the compiler fails to download, typing goes on and it can be tried again", async ({ app, page, faults }) => {
  for (const file of [/start-worker\.js/, /(worker|starter)\w*\.wasm/]) {
    await page.context().route(file, (route) => route.abort());
    await app.open("#lesson/ast");
    await app.reload();
    await expect(page.getByRole("alert")).toContainText("The compiler could not be loaded");
    await app.write(printing(7));
    await page.context().unrouteAll();
    await app.press("Try again");
    await expect(app.output).toContainText("7.000000");
    await expect(page.locator(".excerpt").first()).toContainText("8.000000");
  }
  excuse(faults, FAILED);
});
