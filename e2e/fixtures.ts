import { type BrowserContext, test as base, expect } from "@playwright/test";
import { PlaygroundPage, siteUrl } from "./playground-page";

export { expect, siteUrl };

/** Collects what no test may cause: errors in the console, and requests to another origin. */
function watchForFaults(context: BrowserContext, faults: string[]): void {
  context.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(siteUrl()) && !/^(data|blob):/.test(url)) faults.push(`request to ${url}`);
  });
}

interface Fixtures {
  faults: string[];
  /** The page, opened with no link. */
  app: PlaygroundPage;
  /** A blank page in a browser that shares nothing with `app`. */
  stranger: PlaygroundPage;
}

export const test = base.extend<Fixtures>({
  faults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      watchForFaults(context, faults);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  app: async ({ page }, use) => {
    const app = new PlaygroundPage(page);
    await app.open();
    await use(app);
  },
  stranger: async ({ browser, faults }, use) => {
    const context = await browser.newContext();
    watchForFaults(context, faults);
    await use(new PlaygroundPage(await context.newPage()));
    await context.close();
  },
});
