import { type BrowserContext, test as base, expect } from "@playwright/test";

export { expect };

export const siteUrl = (): string => process.env.SITE_URL ?? "";

/** Collects what no test may cause: errors in the console, and requests to another origin. */
export function watchForFaults(context: BrowserContext): string[] {
  const faults: string[] = [];
  context.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(siteUrl()) && !url.startsWith("data:")) faults.push(`request to ${url}`);
  });
  return faults;
}

export const test = base.extend<{ faults: string[] }>({
  faults: [
    async ({ context }, use) => {
      const faults = watchForFaults(context);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});
