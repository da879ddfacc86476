import { readFileSync } from "node:fs";
import { type Download, type Locator, type Page, expect } from "@playwright/test";

export const siteUrl = (): string => process.env.SITE_URL ?? "";

/** Those of the built-in lessons, in their order. */
export const SLUGS = readFileSync("course/course.md", "utf8").match(/(?<=^- ).*(?=\.md$)/gm) ?? [];

export const TRANSPOSES = `def flip_twice(x) {
  return transpose(transpose(x));
}

def main() {
  var a = [[1, 2, 3], [4, 5, 7]];
  var b = flip_twice(a);
  print(transpose(a * b));
}`;

/** A whole program that prints one number. */
export const printing = (number: number): string => `def main() { print(${number}); }`;

/** A link as one writes it by hand. */
export const linkTo = (fields: Record<string, string>): string =>
  `#${Object.entries(fields)
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
    .join("&")}`;

/** As a browser does that blocks cookies. */
export async function blockStorage(page: Page): Promise<void> {
  await page.addInitScript(() => {
    const get = (): never => {
      throw new DOMException("blocked", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
}

/** The page, as a learner uses it. Each action returns once the compiler has nothing left to do. */
export class PlaygroundPage {
  readonly source: Locator;
  readonly passes: Locator;
  readonly ir: Locator;
  readonly loops: Locator;
  readonly output: Locator;
  readonly editor: Locator;
  readonly tableGenEditor: Locator;
  /** What the Output pane says of the learner's patterns. */
  readonly own: Locator;
  readonly currentStage: Locator;
  readonly sentence: Locator;
  readonly selection: Locator;

  constructor(readonly page: Page) {
    this.source = this.region("Source");
    this.passes = this.region("Passes");
    this.ir = this.region("IR");
    this.loops = this.region("Loops");
    this.output = this.region("Output");
    this.editor = page.getByRole("textbox", { name: "Program text" });
    this.tableGenEditor = page.getByRole("textbox", { name: "TableGen text" });
    this.own = page.getByRole("group", { name: "Your patterns" });
    this.currentStage = page.locator(".stage[aria-current] .stage-name");
    this.sentence = page.locator(".sentence");
    this.selection = page.getByRole("group", { name: "Selection" });
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async open(fragment = ""): Promise<void> {
    await this.page.goto(siteUrl() + fragment);
    await this.settled();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settled();
  }

  async settled(): Promise<void> {
    // An assertion would look again only after 100, 250 and 500 ms, and most answers take 20.
    await this.page.waitForFunction(() => document.querySelector('main[data-busy="false"]') !== null, undefined, { polling: 10, timeout: 15_000 });
  }

  /** Also waits for what follows from the panes' sizes, and for a graph that comes in batches. */
  async drawn(): Promise<void> {
    await this.page.evaluate(async () => {
      const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
      for (let quiet = 0; quiet < 3; quiet++) {
        await frame();
        if (document.querySelector('main[data-busy="true"], .graph-room[aria-busy="true"], .graph-scroller[aria-busy="true"]')) quiet = 0;
      }
    });
  }

  async click(target: Locator): Promise<void> {
    await target.click();
    await this.settled();
  }

  async press(name: string | RegExp): Promise<void> {
    await this.click(this.button(name));
  }

  /** Replaces the editor's text. */
  async write(text: string, editor = this.editor): Promise<void> {
    await editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  async writeTableGen(text: string): Promise<void> {
    await this.write(text, this.tableGenEditor);
  }

  /** Moves the caret there by keyboard. Both numbers count from 1. */
  async putCaret(line: number, column: number): Promise<void> {
    await this.editor.press("ControlOrMeta+Home");
    // The arrow down goes by rows, and a long line has several.
    for (let at = 1; at < line; at++) {
      await this.page.keyboard.press("Alt+l");
      await this.page.keyboard.press("ArrowRight");
    }
    for (let at = 1; at < column; at++) await this.page.keyboard.press("ArrowRight");
    await this.settled();
  }

  async goToStage(name: string): Promise<void> {
    const chip = this.passes.locator(".stage", { hasText: name }).first();
    if (await chip.and(this.page.locator(".idle-run")).isVisible()) await this.click(chip);
    await this.click(chip);
  }

  async stepTo(rewrite: string): Promise<void> {
    do await this.press("Next rewrite");
    while ((await this.sentence.locator(".step-name").textContent()) !== rewrite);
  }

  /** Clicks the name of an op in the IR. */
  async pickOp(name: string, nth = 0): Promise<void> {
    await this.click(this.ir.locator(`.line:not(.removed) [data-op-name="${name}"]`).nth(nth));
  }

  async openMenu(group: "Examples" | "Your drafts"): Promise<Locator> {
    await this.press(/^Examples and drafts/);
    return this.page.getByRole("group", { name: group, exact: true }).locator(".menu-item");
  }

  async startProgram(): Promise<void> {
    await this.press(/^Examples and drafts/);
    await this.press(/^New program/);
  }

  async chooseExample(title: string): Promise<void> {
    await this.click((await this.openMenu("Examples")).filter({ hasText: title }));
  }

  async openFile(name: string, buffer: Buffer): Promise<void> {
    // The browser takes a moment to start handing choosers over.
    const chooser = this.page.waitForEvent("filechooser");
    await this.press(/^Examples and drafts/);
    await this.press(/^Open a file/);
    await (await chooser).setFiles({ name, buffer, mimeType: "application/octet-stream" });
  }

  async downloadWith(name: string | RegExp): Promise<Download> {
    const download = this.page.waitForEvent("download");
    await this.press(name);
    return download;
  }

  /** Has the browser decode a picture. */
  async pixelsOf(png: Buffer): Promise<{ data: Uint8ClampedArray; width: number; height: number }> {
    const { text, ...size } = await this.page.evaluate(async (base64) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]));
      const { width, height } = image;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context?.drawImage(image, 0, 0);
      const reader = new FileReader();
      reader.readAsDataURL(new Blob([context?.getImageData(0, 0, width, height).data ?? ""]));
      await new Promise((resolve) => (reader.onload = resolve));
      return { text: reader.result as string, width, height };
    }, png.toString("base64"));
    return { data: new Uint8ClampedArray(Buffer.from(text.slice(text.indexOf(",") + 1), "base64")), ...size };
  }

  /** Presses a button that copies, and gives what it copied. */
  async copyWith(name: string | RegExp): Promise<string> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.press(name);
    await expect(this.page.getByRole("status")).toContainText("copied");
    await this.press("Dismiss");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
