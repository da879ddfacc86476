import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { test as base } from "@playwright/test";
import { expect, siteUrl, test } from "./fixtures";
import { PlaygroundPage, linkTo } from "./playground-page";

const MARKUP = "<img src=x onerror=alert(1)></text><script>alert(2)</script>]]>&lt;";

test("markup in source, names, passes and files stays text, in the exported SVG too", async ({ app, page }) => {
  const planted = page.locator("body :is(img, script)");
  const source = `// ${MARKUP}\nfunc.func @"${MARKUP}"(%a: i32) -> i32 {\n  return %a : i32 loc("${MARKUP}")\n}`;
  await app.open(linkTo({ source, language: "mlir", passes: "cse" }));
  await app.press("Locations");
  await app.pickOp("func.func");
  for (const place of [app.editor, app.ir, app.selection]) await expect(place).toContainText(MARKUP);
  await expect(app.region("Use-def graph")).toContainText("<img src=x");
  await expect(planted).toHaveCount(0);

  await app.press("Export");
  const svg = await readFile(await (await app.downloadWith(/^Download the graph as SVG/)).path(), "utf8");
  const picture = await page.evaluate((text) => {
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return { text: root.textContent, strays: root.querySelectorAll("img, script, parsererror").length };
  }, svg);
  expect(picture).toEqual({ text: expect.stringContaining("<img src=x"), strays: 0 });

  await app.openFile("<img src=x>.mlir", Buffer.from(`func.func @f() { call @"${MARKUP}"() : () -> () return }`));
  await expect(app.output.locator(".problem").first()).toContainText(MARKUP);
  await app.editor.press("End");
  await app.editor.press("Space");
  await expect(await app.openMenu("Your drafts")).toContainText(["<img src=x>.mlir"]);
  await expect(planted).toHaveCount(0);

  await app.open(linkTo({ source: "def main() {}", passes: "<img>" }));
  await expect(page.locator("body")).toContainText("<img>");
  await expect(planted).toHaveCount(0);
});

for (const [name, address] of [
  ["the site", siteUrl],
  ["the embedded page", () => `${siteUrl()}?embed`],
  ["the single file", () => pathToFileURL("dist/toyground.html").href],
] as const) {
  base(`${name} has a policy that runs no script but its own`, async ({ page }) => {
    await page.goto(address());
    await new PlaygroundPage(page).settled();
    const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
    expect(policy).toContain("default-src 'none'");
    expect(/script-src[^;]*/.exec(policy ?? "")?.[0]).not.toMatch(/'unsafe-|data:|\*/);
    const breach = await page.evaluate(() => {
      document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'run'" }));
      return new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => {
          resolve(event.blockedURI);
        });
      });
    });
    expect([breach, await page.title()]).toEqual(["inline", "Toyground"]);
  });
}
