import { readFile } from "node:fs/promises";
import { expect, siteUrl, test } from "./fixtures";
import { PlaygroundPage, linkTo, printing } from "./playground-page";

async function documentedFlags(): Promise<string> {
  const flags = /`(allow-scripts [^`]+)`/.exec(await readFile("docs/teachers.md", "utf8"))?.[1];
  if (!flags) throw new Error("docs/teachers.md names no sandbox flags");
  return flags;
}

for (const file of ["", "toyground.html"]) {
  test(`the documented sandbox lets ${file || "the site"} run, download and open a tab`, async ({ page, context }) => {
    const flags = await documentedFlags();
    // The single file is for platforms that refuse this one.
    const sandbox = file ? flags.replace("allow-same-origin", "") : flags;
    const address = `${siteUrl()}${file}?embed${linkTo({ source: printing(5) })}`;
    const body = `<link rel="icon" href="data:,"><iframe sandbox="${sandbox}" src="${address}" width="1200" height="600">`;
    await page.route(`${siteUrl()}notes.html`, (route) => route.fulfill({ body, contentType: "text/html" }));
    await page.goto(`${siteUrl()}notes.html`);
    const frame = page.locator("iframe").contentFrame();
    await expect(frame.getByRole("region", { name: "Output" })).toContainText("5.000000");

    await frame.getByRole("button", { name: "Run", exact: true }).click();
    const download = page.waitForEvent("download");
    await frame.getByRole("button", { name: "Download the module" }).click();
    expect(WebAssembly.validate(await readFile(await (await download).path()))).toBe(true);

    const opened = context.waitForEvent("page");
    await frame.getByRole("link", { name: "Open in Toyground" }).click();
    const whole = new PlaygroundPage(await opened);
    await expect(whole.output).toContainText("5.000000");
    await whole.press("Export");
    expect((await whole.downloadWith(/^Download this stage/)).suggestedFilename()).toMatch(/\.mlir$/);
  });
}
