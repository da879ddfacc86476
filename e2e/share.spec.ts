import { createHash } from "node:crypto";
import jsQR from "jsqr";
import { expect, siteUrl, test } from "./fixtures";
import { PlaygroundPage, printing } from "./playground-page";

test("the QR code scans in the dark theme, and a link too long for one says so", async ({ app, page }) => {
  await app.press("Switch theme");
  await app.press("Share");
  const code = page.getByRole("img", { name: "QR code of the link" });
  const { data, width, height } = await app.pixelsOf(await code.screenshot());
  expect(jsQR(data, width, height, { inversionAttempts: "dontInvert" })?.data).toBe(page.url());

  const noise = createHash("shake256", { outputLength: 3000 }).digest("hex");
  await app.write(`# ${noise}\n${printing(1)}`);
  await app.press("Share");
  await expect(page.getByRole("dialog")).toContainText("too long for a QR code");
  await expect(code).toHaveCount(0);
});

test("the snippet embeds a page that is a good guest, and hands its edits on", async ({ app, page, context }) => {
  await app.write(printing(5));
  await app.pickOp("toy.print");
  await app.press("Share");
  const snippet = (await page.getByLabel("HTML to embed").inputValue()).replace(` loading="lazy"`, "");
  const stored = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  const before = await stored();
  const body = `<link rel="icon" href="data:,"><input autofocus><div style="height: 2000px"></div>${snippet}${snippet}`;
  await page.route(`${siteUrl()}notes.html`, (route) => route.fulfill({ body, contentType: "text/html" }));
  // The second frame is treated as browsers treat another site's when cookies are blocked.
  await page.addInitScript(() => {
    if (window !== parent.frames[1]) return;
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await page.goto(`${siteUrl()}notes.html`);

  const frames = [0, 1].map((index) => page.locator("iframe").nth(index).contentFrame());
  for (const frame of frames) await expect(frame.getByRole("region", { name: "Output" })).toContainText("Selected");
  await expect(page.locator("input")).toBeFocused();
  expect(await page.evaluate(() => scrollY)).toBe(0);

  for (const frame of frames) {
    await frame.getByRole("textbox", { name: "Program text" }).fill(printing(6));
    await expect(frame.getByRole("region", { name: "Output" })).toContainText("6.000000");
    await expect(frame.getByRole("alert")).toHaveCount(0);
  }
  expect(await stored()).toBe(before);

  const opened = context.waitForEvent("page");
  await frames[1]?.getByRole("link", { name: "Open in Toyground" }).click();
  const whole = new PlaygroundPage(await opened);
  await expect(whole.editor).toHaveText(printing(6));
  await expect(whole.page.getByRole("region")).toHaveCount(6);
});
