import { pathToFileURL } from "node:url";
import { type BrowserContext, test as base, expect } from "@playwright/test";
import { PlaygroundPage, siteUrl } from "./playground-page";

export { expect, siteUrl };

/** Collects what no test may cause: errors in the console, breaches of the policy, and requests to another origin. */
export async function watchForFaults(context: BrowserContext, faults: string[], home = siteUrl()): Promise<void> {
  await context.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) => {
      console.error(`breach of ${event.effectiveDirective} by ${event.blockedURI}`);
    });
  });
  context.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(home) && !/^(data|blob):/.test(url)) faults.push(`request to ${url}`);
  });
}

/** Takes out the faults that a test has caused on purpose. */
export function excuse(faults: string[], expected: RegExp): void {
  faults.splice(0, faults.length, ...faults.filter((fault) => !expected.test(fault)));
}

interface Fixtures {
  faults: string[];
  /** The page, opened with no link. */
  app: PlaygroundPage;
  /** A blank page in a browser that shares nothing with `app`. */
  stranger: PlaygroundPage;
}

export interface Options {
  /** The tests open `toyground.html` from the disk, in place of the hosted site. */
  isSingleFile: boolean;
}

export const test = base.extend<Fixtures, Options & { site: undefined }>({
  isSingleFile: [false, { option: true, scope: "worker" }],
  site: [
    async ({ isSingleFile }, use) => {
      if (isSingleFile) process.env.SITE_URL = pathToFileURL("dist/toyground.html").href;
      await use(undefined);
    },
    { auto: true, scope: "worker" },
  ],
  faults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      await watchForFaults(context, faults);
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
    await watchForFaults(context, faults);
    await use(new PlaygroundPage(await context.newPage()));
    await context.close();
  },
});
